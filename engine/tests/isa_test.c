#include "base/map.h"
#include "isa/assemble.h"
#include "isa/decode.h"
#include "isa/simd.h"
#include "tests/support/check.h"

static const Program *program_of(Arena *arena, const char *text) {
    const KernelFile *file = assemble(arena, "test.s", text)->file;
    return program_decode(arena, file, file->family);
}

static Instruction only(Arena *arena, const char *line) {
    const Program *program = program_of(arena, line);
    CHECK_EQUAL(program->instructions, 1);
    return program->code[0];
}

// Every row, with random bits wherever its mask leaves them free.
static void check_round_trips(Arena *arena, Family family, CodeContext context) {
    enum { WORDS_PER_ROW = 24 };
    const Decoder *decoder = decoder_new(arena, family, context);
    Text text = text_new(arena), bytes = text_new(arena);
    text_printf(&text, ".chip %s\n.function f\n.context %s\n", chip_default(family)->name,
                context_name(context));
    uint64_t random = 1;
    for (uint16_t number = 0; (number = row_next(family, context, number));) {
        const Row *row = row_by_number(number);
        for (uint64_t i = 0; i < WORDS_PER_ROW; i++) {
            random = hash_mix(random, i + 1);
            uint64_t word = i == 0 ? row->value : (row->value & row->mask) | (random & ~row->mask);
            Instruction indexed, scanned = decode_in_context(family, context, word);
            decoder_decode(decoder, word, &indexed);
            CHECK_EQUAL(indexed.row, scanned.row);
            Encoded encoded = {scanned.length == 4 ? (uint32_t)word : word,
                               scanned.length == 16 ? ~random : 0, scanned.length,
                               row_by_number(scanned.row)};
            print_instruction(&text, &encoded, bytes.count, NULL);
            text_add_char(&text, '\n');
            uint8_t stored[16];
            store_little_endian(stored, encoded.low, 8);
            store_little_endian(stored + 8, encoded.high, 8);
            text_add_bytes(&bytes, stored, encoded.length);
        }
    }
    Bytes code = elf_section(assemble(arena, "test.s", text_string(&text))->file, ".text")->bytes;
    CHECK(bytes.count > 0);
    CHECK_EQUAL(code.size, bytes.count);
    for (size_t at = 0; at < code.size; at += WORD_BYTES)
        CHECK_EQUAL(load_little_endian(code.data + at, 4),
                    load_little_endian((uint8_t *)bytes.items + at, 4));
}

TEST(whatever_is_printed_assembles_to_the_same_bits) {
    check_round_trips(arena, FAMILY_A2, CONTEXT_MAIN);
    check_round_trips(arena, FAMILY_310B, CONTEXT_MAIN);
    for (CodeContext context = CONTEXT_MAIN; context < CONTEXT_COUNT; context++)
        check_round_trips(arena, FAMILY_A5, context);
}

TEST(fields_overlap_neither_their_mask_nor_each_other) {
    for (Family family = FAMILY_A2; family <= FAMILY_A5; family++)
        for (CodeContext context = CONTEXT_MAIN; context < CONTEXT_COUNT; context++)
            for (uint16_t number = 0; (number = row_next(family, context, number));) {
                const Row *row = row_by_number(number);
                uint64_t taken = row->mask;
                for (const Field *const *field = row->fields; *field; field++) {
                    if (taken & field_bits(*field))
                        test_stop(__FILE__, __LINE__, "%s of %s overlaps", (*field)->name, row->name);
                    taken |= field_bits(*field);
                }
                CHECK(row_summary(arena, row) != NULL);
            }
}

TEST(implied_registers_are_read_and_written) {
    CHECK_EQUAL(only(arena, "MADD X1, X2, X3").reads, 0xe);
    CHECK_EQUAL(only(arena, "SHL X4, 3").reads, 1 << 4);
    CHECK_EQUAL(only(arena, "CALL 0").writes, 1U << LINK_REGISTER);
    CHECK_EQUAL(only(arena, "RET").reads, 1U << LINK_REGISTER);
    CHECK_EQUAL(only(arena, "LD.b32 X1, [X2], 4").writes, 0x6);
    CHECK_EQUAL(only(arena, "LDP X1, X3, [X2, 8]").writes, 0xa);
    CHECK_EQUAL(only(arena, "MOV_OUT_TO_UB X1, X2, X3").writes, 0);
}

TEST(constants_are_put_in_one_form) {
    CHECK_EQUAL(only(arena, "MOVX8 X1, 3").immediate, 24);
    CHECK_EQUAL(only(arena, "STI.b8 -1, [X1, -5]").immediate, -1);
    CHECK_EQUAL(only(arena, "STI.b8 -1, [X1, -5]").offset, -5);
    CHECK_EQUAL(only(arena, "MOVK X1, 7, lane=2").offset, 32);
    CHECK_EQUAL(only(arena, "MOVK X1, 7, lane=2").variant, 16);
    CHECK_EQUAL(only(arena, "INSERT X1, 5, at=40").variant, 3);
    CHECK_EQUAL(only(arena, "INSERT X1, 5, at=40, byte=1").variant, 8);
    CHECK_EQUAL(only(arena, "WAIT_FLAG.M.F 6").immediate, 6);
    CHECK_EQUAL(only(arena, "WAIT_FLAG.M.F 6").pipe, PIPE_FIXP);
    CHECK_EQUAL(only(arena, "MOV FMATRIX, X1").pipe, PIPE_MTE1);
}

TEST(filler_is_not_counted_but_an_unknown_word_in_a_function_is) {
    const Program *program =
        program_of(arena, ".kernel a\n.word 0xffffffff\nEND\n.end\nNOP\n.word 0\n.kernel b\nEND");
    CHECK_EQUAL(program->instructions, 3);
    CHECK_EQUAL(program->unknown, 1);
    CHECK_EQUAL(program->code[2].length, 0);
}

TEST(a_body_with_no_symbol_is_found_from_its_launch) {
    const Program *program =
        program_of(arena, ".chip 310B1\n.kernel k\n"
                          "here: MOV X1, PC\nMOV X2, (body - here) / 4\nSHL X2, 2\nADD X1, X1, X2\n"
                          "VF X1, 2\nEND\n.end\nNOP\n"
                          "body: .word 0x00280008, 0xc0000017");
    CHECK_EQUAL(program->unknown, 0);
    CHECK_EQUAL(program->instructions, 8);
    CHECK_STRING(instruction_name(arena, FAMILY_310B, &program->code[8]), "VLD?");
    CHECK_STRING(instruction_name(arena, FAMILY_310B, &program->code[3]), "ADD.s64");
}

TEST(the_310b_pushes_parameters_with_a_word_that_is_a_load_elsewhere) {
    CHECK_EQUAL(instruction_decode(FAMILY_310B, 0x1c1cd5ac).operation, OP_PUSH_PARAMETERS);
    CHECK_EQUAL(instruction_decode(FAMILY_A5, 0x1c1cd5ac).operation, OP_LOAD);
}

TEST(a_long_instruction_that_is_cut_off_is_unknown) {
    const Program *program = program_of(arena, ".chip 950PR_9589\n.kernel k\nEND\n.word 0x15400000");
    CHECK_EQUAL(program->unknown, 1);
    CHECK_EQUAL(program->code[1].length, WORD_BYTES);
}

TEST(the_950_samples_loop_is_decoded_with_its_registers) {
    const Program *program = program_of(arena, (const char *)project_file(arena, "samples/add-950.s").data);
    const Instruction *body =
        &program->code[program_index(program, LIST_LAST(program->file->functions).address)];
    SimdInstruction copy = simd_decode(body), loop = simd_decode(body + 4), add = simd_decode(body + 7),
                    store = simd_decode(body + 8);
    CHECK(copy.kind == SIMD_COPY_SCALAR && copy.scalar == 2 && copy.scalar_written == 64);
    CHECK(loop.kind == SIMD_LOOP && loop.scalar == 8 && loop.body_words == 4);
    CHECK(add.unit == SIMD_CLASS_COMPUTE && add.vectors_read == 3 && add.vectors_written == 1 &&
          add.predicates_read == 2);
    CHECK_STRING(add.type, "f32");
    CHECK(store.kind == SIMD_STORE && store.scalar == 66 && store.immediate == 8 && store.is_post_indexed);
    CHECK(simd_decode(body + 9).kind == SIMD_END);
}
