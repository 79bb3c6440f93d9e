#include "arguments/matmul_tiling.h"
#include "arguments/signature.h"
#include "tests/support/kernels.h"
#include "trace/decoded_op.h"
#include "trace/places.h"

// As operators are built: the tiling data (length, tiles) goes to UB and is read there in one word.
static const char OPERATOR[] =
    ".kernel k, vector; MOV X1, PARA_BASE; LDP.b64 X2, X3, [X1, 0]; LD.b64 X4, [X1, 16]; JUMPCMP.EQ.s64 X2, "
    "0, done;"
    "copy UB(0), GM(X4), 32; sync MTE2, SCALAR; MOV X5, 0; MOVK X5, 8, lane=1; LD.b64 X5, [X5, 0];"
    "ZEROEXT.u32 X6, X5; SHR.u64 X5, 32; MOV X7, BLOCKDIM; DIV.u64 X6, X6, X7; DIV.u64 X7, X6, X5; let bytes "
    "= X7 / 8 * 32;"
    "for i in 0..X5; let at = BLOCKID * X6 * 4 + i * bytes;"
    "copy UB(0), GM(X2 + at), bytes; sync MTE2, MTE3; copy GM(X3 + at), UB(0), bytes; sync MTE3, MTE2; "
    "endfor; done: END";

static const KernelModel *bare(Arena *arena, const char *text) {
    const Launch *none;
    const KernelFile *file = kernel_of_text(arena, text, &none);
    CHECK(none == NULL);
    return kernel_model(arena, file, &(KernelRequest){0});
}

static const char *assumptions_of(Arena *arena, const KernelModel *model) {
    Text text = text_new(arena);
    LIST_EACH (assumption, model->assumptions)
        text_printf(&text, "%s\n", *assumption);
    return text_string(&text);
}

TEST(an_operator_gets_tiling_data_with_which_it_loops_and_fits) {
    const KernelModel *model = bare(arena, OPERATOR);
    CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
    uint64_t copies = 0;
    LIST_EACH (op, model->run->ops) {
        DecodedOp decoded;
        op_decode(model->run, op, &decoded);
        CHECK(decoded.kind != DECODED_COPY || decoded.copy.bytes <= model->chip->ub_bytes);
        copies +=
            decoded.kind == DECODED_COPY && decoded.copy.to.space == SPACE_GM && decoded.copy.bytes >= 1024;
    }
    CHECK(copies >= 4 * (uint64_t)model->launch->blocks);
    CHECK_CONTAINS(assumptions_of(arena, model), "tiling+0 = ");
    CHECK_CONTAINS(assumptions_of(arena, model), "trip count of the loop at 0x");
    CHECK_CONTAINS(assumptions_of(arena, model), "blocks = 8");
    CHECK_STRING(assumptions_of(arena, bare(arena, OPERATOR)), assumptions_of(arena, model));
}

TEST(the_signature_tells_pointers_widths_and_directions) {
    const KernelModel *model = bare(arena, OPERATOR);
    Signature signature =
        signature_observe(arena, model->program, model->kernel, model->chip, model->launch, 1, 100000);
    CHECK_EQUAL(signature.fields.count, 5);
    const LaunchField *fields = signature.fields.items, *length = &fields[3], *tiles = &fields[4];
    CHECK(signature.areas[fields[0].points_to].is_read && !signature.areas[fields[0].points_to].is_written);
    CHECK(signature.areas[fields[1].points_to].is_written);
    CHECK(length->area == fields[2].points_to && length->width == 4 && tiles->offset == 4 &&
          tiles->width == 4);
    CHECK(field_decides(length, DECIDES_COPY_LENGTH) && !field_decides(length, DECIDES_TRIP_COUNT));
    CHECK(field_decides(tiles, DECIDES_TRIP_COUNT) && field_decides(tiles, DECIDES_DIVISOR));
}

TEST(a_comparison_leads_to_the_one_value_that_does_work) {
    const KernelModel *model =
        bare(arena, ".kernel k, vector; MOV X1, PARA_BASE; LD.b64 X2, [X1, 0]; LD.b32 X3, [X1, 8];"
                    "if X3 == 1237; copy GM(X2), UB(0), 64; endif; END");
    CHECK_CONTAINS(assumptions_of(arena, model), "arguments+8 = 1237");
    CHECK_EQUAL(model->run->work.gm_write_bytes, 64);
}

TEST(a_called_task_gets_descriptors_that_point_to_its_tensors) {
    const KernelModel *model = bare(
        arena,
        ".function kernel_entry, global; LD.b64 X1, [X0, 8]; LD.b64 X2, [X1, 0]; LD.b64 X3, [X1, 24];"
        "SHL X3, 2; ADD X2, X2, X3; copy UB(0), GM(X2), 256; sync MTE2, MTE3; copy GM(X2), UB(0), 256; RET");
    CHECK(model->launch->is_call);
    CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
    CHECK_STRING(run_describe_address(arena, model->run, SPACE_GM, LIST_LAST(model->run->ops).xd),
                 "arg1.data+0x0");
}

TEST(a_poll_for_another_device_is_left_by_a_listed_choice) {
    const KernelModel *model =
        bare(arena, ".kernel k, vector; MOV X1, PARA_BASE; LD.b64 X2, [X1, 0]; copy GM(X2), UB(0), 64;"
                    "poll: DCCI X2; LD.b32 X1, [X2, 512]; JUMPCMP.EQ.s64 X1, 0, poll; END");
    CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
    CHECK_CONTAINS(assumptions_of(arena, model), "is never taken");
}

TEST(a_hang_behind_an_assumed_value_says_what_it_rests_on) {
    const KernelModel *model = bare(arena, ".kernel k, vector; MOV X1, PARA_BASE; LD.b32 X3, [X1, 0];"
                                           "if X3; barrier VECTOR; endif; wait_flag MTE2, VECTOR; END");
    CHECK_EQUAL(model->outcome, OUTCOME_DEADLOCK);
    CHECK_EQUAL(model->stop_marks, MARK_ASSUMED);
}

TEST(matmul_tiling_splits_m_between_two_cores) {
    uint8_t bytes[MATMUL_TILING_BYTES] = {0};
    const uint32_t expected[] = {2, 100, 40, 300, 300, 64, 40, 300, 64, 48, 64};
    matmul_tiling_fill(bytes, matmul_shares((uint32_t[]){100, 40, 300}, 1, 2));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_EQUAL(load_little_endian(bytes + 4 * i, 4), expected[i]);
}

TEST(matmul_shares_are_the_smallest_that_the_cores_cover_the_result_with) {
    const uint32_t sizes[] = {1, 100, 128, 640, 1000, 4096, 8192, 1 << 24};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        const uint32_t shape[] = {sizes[i / COUNT_OF(sizes)], sizes[i % COUNT_OF(sizes)], 64};
        uint64_t tiles = divide_up(shape[0], 128) * divide_up(shape[1], 128), last = UINT64_MAX;
        for (uint32_t blocks = 2; blocks <= 48; blocks++) {
            MatmulShares shares = matmul_shares(shape, blocks, 2);
            uint64_t size = round_up(shares.core_m, 128) * round_up(shares.core_n, 128);
            CHECK(matmul_used_cores(shares) <= 2 * blocks && size <= last);
            CHECK(matmul_used_cores(shares) * size >= (uint64_t)shape[0] * shape[1]);
            CHECK(size <= 2 * divide_up(tiles, 2 * blocks) * 128 * 128);
            last = size;
        }
    }
    MatmulShares shares = matmul_shares((uint32_t[]){8192, 8192, 8192}, 16, 2);
    CHECK_EQUAL(shares.core_m, 1024);
    CHECK_EQUAL(shares.core_n, 2048);
    CHECK_EQUAL(matmul_shares((uint32_t[]){300, 40, 8}, 1, 1).core_m, 300);
}
