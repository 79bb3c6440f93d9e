#include "isa/decode.h"
#include "isa/description.h"
#include "tests/support/check.h"
#include "trace/footprint.h"

#include <string.h>

enum { UB_BYTES = 1 << 16 };
static const uint32_t VADD_F16 = 0x84400000, VADD_F32 = 0x84c00000;
static const uint64_t ALL = UINT64_MAX;

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 29;
}

static DecodedOp decoded_on(Family family, uint32_t word, Op op) {
    Instruction instruction = instruction_decode(family, word);
    static OpExtra extra = {{UINT32_MAX}};
    Run run = {&(Program){.family = family, .code = &instruction, .code_words = 1}, .extras = {&extra, 1}};
    DecodedOp decoded;
    op_decode(&run, &op, &decoded);
    return decoded;
}

static DecodedOp decoded(uint32_t word, Op op) {
    return decoded_on(FAMILY_A2, word, op);
}

// Such as "r UB 0x20+64 x2*128; w GM 0x0+64", with a question mark after an inexact region.
static const char *shown(Arena *arena, DecodedOp op) {
    Footprint footprint;
    decoded_footprint(&op, &footprint);
    Text text = text_new(arena);
    for (const Region *region = footprint.regions; region < footprint.regions + footprint.count; region++) {
        text_printf(&text, "%s%c %s 0x%llx+%llu", text.count ? "; " : "", region->writes ? 'w' : 'r',
                    space_name(region->space), (unsigned long long)region->base,
                    (unsigned long long)region->length);
        for (unsigned i = 0; i < REGION_DIMENSIONS; i++)
            if (region->counts[i] > 1)
                text_printf(&text, " x%u*%lld", region->counts[i], (long long)region->strides[i]);
        text_add(&text, region->is_exact ? "" : "?");
    }
    text_add(&text, footprint.is_complete ? "" : "; more");
    return text_string(&text);
}

TEST(copies_step_over_their_gaps) {
    Op op = {.xd = 0x100, .xn = 0x9000, .xm = 3 << 4 | 2 << 16 | 1ULL << 32 | 4ULL << 48};
    CHECK_STRING(shown(arena, decoded(0x71000008, op)), "r GM 0x9000+64 x3*96; w UB 0x100+64 x3*192");
}

TEST(an_aligned_load_writes_its_padding_and_a_store_does_not_read_it) {
    Op op = {.xm = 2 << 4 | 30 << 16 | 1ULL << 48, .xt = 6 | 1ULL << 32};
    CHECK_STRING(shown(arena, decoded(0x6b800002, op)), "r GM 0x0+30 x2*36; w UB 0x0+64 x2*96");
    CHECK_STRING(shown(arena, decoded(0x6bc00002, op)), "r UB 0x0+30 x2*224; w GM 0x0+30 x2*31");
}

TEST(the_950_gives_strides_in_place_of_gaps) {
    Op op = {.xm = 4 << 4 | 100ULL << 25, .xt = 400 | 128ULL << 40};
    CHECK_STRING(shown(arena, decoded_on(FAMILY_A5, 0x74800000, op)),
                 "r GM 0x0+100 x4*400; w UB 0x0+128 x4*128");
}

TEST(nd2nz_writes_columns_of_blocks) {
    Op op = {.xm = 1 << 4 | 16 << 16 | 40ULL << 32, .xt = 64 | 32 << 16 | 1ULL << 32};
    CHECK_STRING(shown(arena, decoded(0x6b000001, op)), "r GM 0x0+80 x16*128; w L1 0x0+32 x16*32 x3*1024");
}

TEST(load_2d_can_count_down) {
    Op op = {.xm = 8 | 3 << 16 | 2 << 24};
    CHECK_STRING(shown(arena, decoded(0x60000020, op)), "r L1 0x1000+512 x3*-1024; w L0A 0x0+512 x3*512");
    Region down = {.base = 0x1000, .length = 512, .counts = {3, 1, 1}, .strides = {-1024}};
    CHECK_EQUAL(region_extent(&down).start, 0x800);
    CHECK_EQUAL(region_extent(&down).end, 0x1200);
}

TEST(load_3d_is_exact_only_for_a_plain_matrix) {
    const uint32_t load = 0x65400000;
    Op op = {.xm = 32 | 16 << 16 | 16ULL << 32,
             .xt = 1 | 1 << 6 | 1 << 12 | 1 << 20 | 64ULL << 48,
             .captured = {64 | 1 << 16}};
    CHECK_STRING(shown(arena, decoded(load, op)), "r L1 0x800+512 x2*2048; w L0A 0x0+1024");
    op.xt += 2 << 12;
    CHECK_STRING(shown(arena, decoded(load, op)), "r L1 0x0+8192?; w L0A 0x0+1024?");
}

TEST(mmad_reads_its_result_unless_it_starts_from_zero) {
    const uint32_t mmad = 0xf0c00000;
    Op op = {.xt = 16 | 48 << 12 | 20 << 24};
    CHECK_STRING(shown(arena, decoded(mmad, op)),
                 "r L0A 0x0+1536; r L0B 0x0+3072; r L0C 0x0+2048; w L0C 0x0+2048");
    op.xt |= 1ULL << 63;
    CHECK_STRING(shown(arena, decoded(mmad, op)), "r L0A 0x0+1536; r L0B 0x0+3072; w L0C 0x0+2048");
}

TEST(fixpipe_reads_only_the_columns_of_a_last_group) {
    Op op = {.xm = 20 << 4 | 16 << 16 | 100ULL << 32, .xt = 16 | 1ULL << 34 | 1ULL << 43, .captured = {1}};
    CHECK_STRING(shown(arena, decoded(0xc2000000, op)),
                 "r L0C 0x0+1024; r L0C 0x400+16 x16*64; w GM 0x0+40 x16*200");
}

TEST(count_mode_ends_in_a_partial_repeat) {
    Op op = {
        .xd = 0x1000, .xt = 1 | 1 << 16 | 8ULL << 32 | 8ULL << 40, .captured = {140}, .modes = MODE_COUNT};
    CHECK_STRING(shown(arena, decoded(0x82800000, op)), "w UB 0x1000+512; w UB 0x1200+32; w UB 0x1220+16");
}

TEST(a_conversion_uses_half_the_blocks_on_its_narrow_side) {
    Op op = {.xd = 0x1000, .xt = 1 | 1 << 16 | 4ULL << 32 | 8ULL << 40 | 2ULL << 56, .captured = {ALL, ALL}};
    CHECK_STRING(shown(arena, decoded(0x8c000008, op)), "r UB 0x0+512; w UB 0x1000+256");
}

TEST(a_reduction_writes_one_result_for_each_repeat) {
    Op op = {.xd = 0x1004, .xt = 2 | 1 << 16 | 8ULL << 32 | 3ULL << 56, .captured = {ALL}};
    CHECK_STRING(shown(arena, decoded(0x82c00380, op)), "r UB 0x0+768; w UB 0x1004+4 x3*8");
    CHECK_STRING(shown(arena, decoded(0x82c00382, op)), "r UB 0x0+768");
}

TEST(each_vector_instruction_has_its_element_width) {
    static const struct {
        const char *name;
        uint32_t word, bytes;
    } WIDTHS[] = {
        {"VADD.s32", 0x85000000, 4},    {"VADD.f16", 0x85400000, 2},   {"VADD.s16", 0x85800000, 2},
        {"VADD.f32", 0x85c00000, 4},    {"VREDUCEV2", 0x9d000002, 2},  {"VREDUCEV2", 0x9d400002, 4},
        {"VCMPV", 0x98000001, 2},       {"VCMPV", 0x98c00001, 2},      {"VCMPV", 0x98000003, 4},
        {"VCMPV", 0x98400003, 4},       {"VCMPVEQ", 0x98000002, 4},    {"VCMPVS.f16", 0x9a000002, 2},
        {"VCMPVS.f16", 0x9ac00002, 2},  {"VCMPVS.f32", 0x9a800003, 4}, {"VCMPVS.f32", 0x9b400003, 4},
        {"VCMPVS.s32", 0x99000002, 4},  {"VCMP", 0x99400000, 2},       {"VCMP", 0x99c00000, 4},
        {"VSHL", 0x9c800003, 2},        {"VSHL", 0x9cc00003, 4},       {"VSHR.b16", 0x9b000000, 2},
        {"VSHR.b16", 0x9b400000, 2},    {"VSHR.b32", 0x9b800000, 4},   {"VAND", 0x9ac00001, 2},
        {"VNOT", 0x82c00800, 2},        {"MOVEV.b16", 0x82000000, 2},  {"MOVEV.b32", 0x82800000, 4},
        {"VCOPY.b32", 0x82800700, 4},   {"VBRCB.b16", 0x80000004, 2},  {"VBRCB.b32", 0x8000000c, 4},
        {"VGATHER.b32", 0x8000004a, 4}, {"VMLA.fmix", 0x89800001, 4},  {"VAXPY.f16", 0x95400000, 2},
        {"VSEL.f16", 0x9d400000, 2},    {"VBS32.f32", 0x85c00002, 4},  {"VCONV.f16.f32.even", 0x8c400000, 4},
    };
    for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
        Instruction instruction = instruction_decode(FAMILY_A2, WIDTHS[i].word);
        CHECK_STRING(instruction_name(arena, FAMILY_A2, &instruction), WIDTHS[i].name);
        CHECK_EQUAL(decoded(WIDTHS[i].word, (Op){0}).vector.element_bytes, WIDTHS[i].bytes);
    }
}

TEST(vreducev2_packs_what_its_pattern_keeps) {
    const uint32_t b16 = 0x9d000002, b32 = 0x9d400002;
    Op op = {.xd = 0x1000, .xm = 0x2000, .xt = 1 | 1 << 8 | 1 << 16, .captured = {129}, .modes = MODE_COUNT};
    CHECK_STRING(shown(arena, decoded(b32, op)), "r UB 0x0+32 x16*32; r UB 0x200+4; w UB 0x1000+260");
    CHECK_STRING(shown(arena, decoded(b16, op)), "r UB 0x0+32 x8*32; r UB 0x100+2; w UB 0x1000+130");
    CHECK_EQUAL(decoded(b32, op).vector.repeats, 3);
    const char *written[] = {"+516?", "+260", "+256", "+132", "+128", "+128", "+128", "+516"};
    for (uint64_t pattern = 0; pattern < COUNT_OF(written); pattern++) {
        op.xt = 1 | 1 << 8 | pattern << 16;
        CHECK_STRING(strrchr(shown(arena, decoded(b32, op)), '+'), written[pattern]);
    }
    op = (Op){.xd = 0x1000, .xm = 0x2000, .xt = 1 | 1 << 8};
    CHECK_STRING(shown(arena, decoded(b32, op)), "r UB 0x0+256; r UB 0x2000+8; w UB 0x1000+256?");
}

TEST(a_comparison_writes_a_bit_for_each_element) {
    Op op = {.xd = 0x1000, .xt = 1 << 8 | 1 << 16 | 8ULL << 32 | 8ULL << 40 | 2ULL << 56};
    CHECK_STRING(shown(arena, decoded(0x98c00001, op)), "r UB 0x0+512; r UB 0x0+512; w UB 0x1000+32");
    CHECK_STRING(shown(arena, decoded(0x98c00003, op)), "r UB 0x0+512; r UB 0x0+512; w UB 0x1000+16");
    op.xt = 1 << 8 | 1 << 16 | 1ULL << 56;
    op.captured[0] = 0xffff;
    CHECK_STRING(shown(arena, decoded(0x99c00000, op)), "r UB 0x0+64; r UB 0x0+64");
}

TEST(an_extreme_is_written_in_each_of_its_four_orders) {
    Op op = {.xd = 0x1000, .xt = 1 | 1 << 16 | 1ULL << 56, .captured = {ALL, ALL}};
    const char *written[] = {"+4", "+4", "+2", "+4"};
    for (uint32_t order = 0; order < COUNT_OF(written); order++) {
        CHECK_STRING(strrchr(shown(arena, decoded(0x83400400 | order, op)), '+'), written[order]);
        CHECK_STRING(strrchr(shown(arena, decoded(0x83400480 | order, op)), '+'), written[order]);
    }
}

TEST(vcopy_with_no_block_stride_reads_one_block_for_each_repeat) {
    Op op = {
        .xd = 0x1000, .xt = 1 | 8ULL << 32 | 1ULL << 40 | 2ULL << 56, .captured = {16}, .modes = MODE_COUNT};
    CHECK_STRING(shown(arena, decoded(0x82800700, op)),
                 "r UB 0x0+32 x2*0 x2*32; w UB 0x1000+32 x2*32 x2*256");
}

TEST(what_is_not_established_is_incomplete) {
    const uint32_t vci = 0x82000001, load_va = 0x80800000;
    CHECK_STRING(shown(arena, decoded(vci, (Op){0})), "; more");
    CHECK_STRING(shown(arena, decoded(load_va, (Op){0})), "; more");
}

TEST(every_vector_row_has_an_opcode_of_its_own_and_a_type) {
    unsigned seen[VECTOR_OPCODE_COUNT] = {0};
    for (const Row *row = VECTOR_A2_ROWS; row->name; row++) {
        Instruction instruction = instruction_decode(FAMILY_A2, (uint32_t)row->value);
        if (row->operation != OP_VECTOR)
            continue;
        seen[row->variant]++;
        CHECK(instruction.source_type != TYPE_NONE && instruction.result_type != TYPE_NONE);
    }
    for (size_t opcode = 0; opcode < VECTOR_OPCODE_COUNT; opcode++)
        CHECK_EQUAL(seen[opcode], 1);
}

TEST(an_operation_names_its_opcode_types_and_mode) {
    static const struct {
        uint32_t word;
        VectorOpcode opcode;
        DataType from, to;
        uint8_t mode;
    } CASES[] = {
        {0x85400000, VECTOR_VADD, TYPE_HALF, TYPE_HALF},
        {0x89c00000, VECTOR_VMUL, TYPE_FLOAT, TYPE_FLOAT},
        {0x89800001, VECTOR_VMLA, TYPE_HALF, TYPE_FLOAT},
        {0x8c000011, VECTOR_VCONV, TYPE_FLOAT, TYPE_BF16, 1},
        {0x9b400000, VECTOR_VSHR, TYPE_INT16, TYPE_INT16},
        {0x98c00003, VECTOR_VCMPV, TYPE_FLOAT, TYPE_FLOAT, CONDITION_GT},
        {0x9b400002, VECTOR_VCMPVS, TYPE_HALF, TYPE_HALF, CONDITION_LE},
        {0x99000002, VECTOR_VCMPVS_S32, TYPE_INT32, TYPE_INT32, CONDITION_EQ},
        {0x82800680, VECTOR_VNCHWCONV, TYPE_UINT32, TYPE_UINT32},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        VectorOp vector = decoded(CASES[i].word, (Op){0}).vector;
        CHECK_EQUAL(vector.opcode, CASES[i].opcode);
        CHECK(vector.from[0].type == CASES[i].from && vector.to.type == CASES[i].to);
        CHECK_EQUAL(vector.mode, CASES[i].mode);
    }
    const uint32_t vmuls_f16 = 0x97400001;
    CHECK_EQUAL(decoded(vmuls_f16, (Op){.xm = 0xffff3c00}).vector.scalar, 0x3c00);
}

TEST(a_step_of_mmad_takes_32_bytes_along_k) {
    const uint32_t f16 = 0xf0c00000, f32 = 0xf0800001, e4m3 = 0xf1000001;
    Op op = {.xt = 16 | 64 << 12 | 16 << 24};
    CHECK_EQUAL(decoded(f16, op).matmul.steps, 4);
    CHECK_EQUAL(decoded(f32, op).matmul.steps, 8);
    CHECK_EQUAL(decoded_on(FAMILY_A5, e4m3, op).matmul.steps, 2);
}

static uint64_t random_mask(uint64_t *random, unsigned style) {
    static const uint64_t PATTERNS[] = {0x5555555555555555, 0x0f0f0f0f0f0f0f0f, 0x00f000f000f000f0, ALL};
    uint64_t bits = next_random(random);
    return style == 0 ? bits : style == 1 ? ALL >> bits % 64 << (bits >> 8) % 64 : PATTERNS[style - 2];
}

// Returns whether every region was exact.
static bool mark_writes(const Footprint *footprint, uint8_t *bytes) {
    bool is_exact = true;
    for (const Region *region = footprint->regions; region < footprint->regions + footprint->count;
         region++) {
        for (uint64_t i = 0; region->writes && i < region_pieces(region); i++)
            memset(bytes + region_piece(region, i), 1, region->length);
        is_exact = is_exact && region->is_exact;
    }
    return is_exact;
}

TEST(masked_operands_agree_with_element_by_element) {
    uint8_t *found = NEW_ARRAY(arena, uint8_t, UB_BYTES), *expected = NEW_ARRAY(arena, uint8_t, UB_BYTES);
    uint64_t random = 1, exact = 0;
    for (unsigned round = 0; round < 600; round++) {
        uint64_t size = round % 2 ? 2 : 4, block_stride = next_random(&random) % 4,
                 repeat_stride = next_random(&random) % 20;
        uint64_t repeats = next_random(&random) % 5;
        unsigned style = round / 2 % 6;
        Op op = {.xt = block_stride | repeat_stride << 24 | repeats << 56};
        op.captured[0] = random_mask(&random, style);
        op.captured[1] = random_mask(&random, style);
        DecodedOp add = decoded(size == 2 ? VADD_F16 : VADD_F32, op);
        Footprint footprint;
        decoded_footprint(&add, &footprint);
        memset(found, 0, UB_BYTES);
        memset(expected, 0, UB_BYTES);
        bool is_exact = mark_writes(&footprint, found);
        for (uint64_t repeat = 0; repeat < repeats; repeat++)
            for (uint64_t at = 0; at < 256; at += size)
                if (op.captured[at / size / 64] >> at / size % 64 & 1)
                    memset(expected + 32 * (repeat * repeat_stride + at / 32 * block_stride) + at % 32, 1,
                           size);
        for (unsigned at = 0; at < 4096; at++)
            CHECK(is_exact ? found[at] == expected[at] : found[at] >= expected[at]);
        CHECK(footprint.is_complete && (is_exact || style == 0));
        exact += is_exact;
    }
    CHECK(exact >= 500);
}

TEST(any_register_values_give_well_formed_regions) {
    uint64_t random = 2;
    for (unsigned round = 0; round < 30000; round++) {
        static const uint8_t TOP_BYTES[] = {0x60, 0x70, 0x80, 0x90, 0xc0, 0xf0}; // of all that moves data
        uint32_t word =
            (uint32_t)TOP_BYTES[round % COUNT_OF(TOP_BYTES)] << 24 | (uint32_t)next_random(&random) >> 4;
        Op op = {.modes = next_random(&random) % 2};
        uint64_t *values[] = {&op.xd, &op.xn, &op.xm, &op.xt, &op.captured[0], &op.captured[1]};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            *values[i] = next_random(&random) % 4 ? next_random(&random) : ALL;
        Footprint footprint;
        DecodedOp any = decoded_on(round % 7 ? FAMILY_A2 : FAMILY_A5, word, op);
        decoded_footprint(&any, &footprint);
        for (const Region *region = footprint.regions; region < footprint.regions + footprint.count;
             region++) {
            Region merged = region_merged(*region);
            CHECK(region->length > 0 && region->alignment > 0 && region_pieces(region) > 0);
            CHECK(region_extent(region).start <= region->base && region_extent(region).end >= region->base);
            CHECK_EQUAL(region_extent(&merged).end, region_extent(region).end);
        }
    }
}
