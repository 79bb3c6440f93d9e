#include "run/core.h"
#include "tests/support/kernels.h"

typedef struct {
    uint64_t value;
    Taint marks;
} Result;

static bool keep_x1(void *user, Core *core, const Instruction *instruction) {
    if (instruction->operation == OP_END)
        *(Result *)user = (Result){core->x[1], taint_of_registers(core, 1U << 1) & TAINT_MARKS};
    return true;
}

// X1 at the end. X20 points to a tensor, X21 to tiling data (7, 9), X22 to UB and X23 to the stack.
static Result result_of(Arena *arena, const char *body) {
    const char *text =
        format_string(arena,
                      ".arg x; .arg tiling, hex=\"0700000009000000\"; .blocks 1;"
                      "MOV X19, PARA_BASE; LDP.b64 X20, X21, [X19, 0]; MOV X22, 0; MOVK X22, 8, lane=1;"
                      "MOV X23, 0x4000; MOVK X23, 0x20, lane=1; %s; END",
                      body);
    const KernelModel *model = model_of_text(arena, text, NULL);
    CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
    Result result = {0};
    RunHooks hooks = {.user = &result, .step = keep_x1};
    run_launch(arena, model->program, model->kernel, model->chip, model->launch,
               &(RunOptions){.hooks = &hooks});
    return result;
}

#define CHECK_X1(body, expected) CHECK_EQUAL(result_of(arena, body).value, expected)
#define CHECK_MARKS(body, expected) CHECK_EQUAL(result_of(arena, body).marks, expected)

TEST(integer_arithmetic) {
    CHECK_X1("MOV X2, 7; NEG X2, X2; MOV X3, 2; DIV.s64 X1, X2, X3", -3);
    CHECK_X1("MOV X2, 7; NEG X2, X2; MOV X3, 2; REM.s64 X1, X2, X3", -1);
    CHECK_X1("MOV X2, 7; MOV X3, 0; DIV.u64 X1, X2, X3", UINT64_MAX);
    CHECK_X1("MOV X2, 7; NEG X2, X2; MOV X3, 0; DIV.s64 X1, X2, X3", INT64_MIN);
    CHECK_X1("MOV X2, 7; MOV X3, 0; REM.u64 X1, X2, X3", 7);
    CHECK_X1("MOV X1, 5; MOV X2, 3; MADD X1, X2, X2", 14);
    CHECK_X1("MOV X2, 1; NEG X3, X2; MIN.u64 X1, X2, X3", 1);
    CHECK_X1("MOV X2, 1; NEG X3, X2; MIN.s64 X1, X2, X3", -1);
    CHECK_X1("MOV X2, 1; MOV X3, 2; CMP.LT.s64 X2, X3; SEL X1, X3, X2", 2);
}

TEST(bits_and_shifts) {
    CHECK_X1("MOV X1, 16; NEG X1, X1; SHR.s64 X1, 2", -4);
    CHECK_X1("MOV X1, 1; NEG X1, X1; SHR.u64 X1, 60", 15);
    CHECK_X1("MOV X2, 0x80; SIGNEXT.s8 X1, X2", -128);
    CHECK_X1("MOV X1, 1; MOVK X1, 0xabcd, lane=3", 0xabcd000000000001);
    CHECK_X1("MOV X2, 7; SFF0 X1, X2", 3);
    CHECK_X1("MOV X2, 0; SFF1 X1, X2", -1);
    CHECK_X1("MOV X2, 0xf0; SBCNT1 X1, X2", 4);
    CHECK_X1("MOV X2, 0x100; CLZ X1, X2", 55);
}

TEST(floats_and_conversions) {
    const char *three_halves =
        "MOV X2, 3; CONV.s322f32 X2, X2; MOV X3, 2; CONV.s322f32 X3, X3; DIV.f32 X2, X2, X3";
    CHECK_X1(format_string(arena, "%s; MOV X1, X2", three_halves), 0x3fc00000);
    CHECK_X1(format_string(arena, "%s; CONV.f322s32f X1, X2", three_halves), 1);
    CHECK_X1(format_string(arena, "%s; CONV.f322s32c X1, X2", three_halves), 2);
    CHECK_X1(format_string(arena, "%s; CONV.f322f16 X1, X2", three_halves), 0x3e00);
    CHECK_X1("MOV X2, 0xbe00; CONV.f162f32 X1, X2", 0xbfc00000);
    CHECK_X1("MOV X2, 1; CONV.f162f32 X2, X2; CONV.f322f16 X1, X2", 1);
}

TEST(memory_and_flow) {
    CHECK_X1("MOV X2, 0x1234; ST.b16 X2, [X23, 6]; LD.b8 X1, [X23, 7]", 0x12);
    CHECK_X1("MOV X2, 5; MOV X3, X23; ST.b64 X2, [X3], 8; SUB X1, X3, X23", 8);
    CHECK_X1("MOV X2, 1; LD.b32 X1, [X21, X2]", 9);
    CHECK_X1("MOV X1, 0; MOV X2, 5; MOV LPCNT, X2; LOOP; ADD X1, X1, 3; ENDLOOP", 15);
    CHECK_X1("MOV X1, 1; CALL more; JUMP done; more: ADD X1, X1, 41; RET; done: NOP", 42);
}

TEST(a_small_copy_carries_tiling_data) {
    CHECK_X1("copy UB(64), tiling, 32; LD.b32 X1, [X22, 68]", 9);
    CHECK_MARKS("copy UB(64), tiling, 32; LD.b32 X1, [X22, 68]", 0);
    CHECK_MARKS("copy UB(64), tiling, 32; vec_abs.f32 UB(0), UB(0), 64; LD.b32 X1, [X22, 68]", MARK_DATA);
    CHECK_MARKS("copy UB(64), tiling, 32; copy UB(64), x, 32; LD.b32 X1, [X22, 68]", MARK_DATA);
    CHECK_X1("vec_fill.s32 UB(0), 6, 64; copy x, UB(0), 256; LD.b32 X1, [X20, 252]", 6);
}

TEST(marks_follow_single_bytes) {
    const char *mixed_word = "LD.b32 X2, [X20, 0]; ST.b32 X2, [X23, 4]; LD.b64 X2, [X23, 0]";
    CHECK_MARKS(format_string(arena, "%s; ZEROEXT.u32 X1, X2", mixed_word), 0);
    CHECK_MARKS(format_string(arena, "%s; MOV X1, X2; SHR.u64 X1, 32", mixed_word), MARK_DATA);
    CHECK_MARKS(format_string(arena, "%s; ADD X2, X2, 1; ZEROEXT.u32 X1, X2", mixed_word), 0);
    CHECK_MARKS("LD.b32 X2, [X20, 0]; MOV X3, 0; AND X1, X2, X3", 0);
    CHECK_MARKS("LD.b32 X2, [X20, 0]; LD.b32 X1, [X21, X2]", MARK_DATA);
}

TEST(a_branch_on_tensor_data_is_counted_and_can_be_chosen) {
    const char *text =
        ".arg x; .blocks 2; let at = x; MOV X2, at; LD.b32 X1, [X2, 0]; if X1; copy x, UB(0), 64; endif; END";
    const KernelModel *model = model_of_text(arena, text, NULL);
    CHECK_EQUAL(model->run->data_branches.count, 1);
    DataBranch branch = model->run->data_branches.items[0];
    CHECK_EQUAL(branch.executions, 2);
    CHECK_EQUAL(model->run->work.gm_write_bytes, 0);
    Launch launch = *model->launch;
    LIST_ADD(arena, launch.branches,
             (BranchChoice){program_address(model->program, branch.code_index), !branch.taken});
    CHECK_EQUAL(
        kernel_model(arena, model->file, &(KernelRequest){.launch = &launch})->run->work.gm_write_bytes, 128);
}

static void check_stop(Arena *arena, const char *body, Outcome outcome, const char *cause) {
    const KernelModel *model = model_of_text(
        arena, format_string(arena, ".arg x; .blocks 1; copy UB(0), x, 256; %s; END", body), NULL);
    CHECK_EQUAL(model->outcome, outcome);
    CHECK_CONTAINS(model->run->stop_cause, cause);
    CHECK(event_named(model, "MOV_OUT_TO_UB", 0)->end > 0);
}

TEST(a_run_that_stops_keeps_its_timeline) {
    check_stop(arena, "TRAP", OUTCOME_FAULT, "TRAP");
    check_stop(arena, "MOV X1, 0; LD.b8 X1, [X1, 0]", OUTCOME_FAULT, "null");
    check_stop(arena, "MOV X1, 0; MOV LPCNT, X1; LOOP; ENDLOOP", OUTCOME_FAULT, "count of 0");
    check_stop(arena, "ENDLOOP", OUTCOME_FAULT, "no LOOP");
    check_stop(arena, "MOV X1, 4; JUMPR X1", OUTCOME_FAULT, "outside the code");
    check_stop(arena, "again: JUMP again", OUTCOME_LIMIT, "300,000");
    check_stop(arena, ".word 0x2fffffff", OUTCOME_UNSUPPORTED, "0x2fffffff");
    check_stop(arena, "LD_DEV.s64 word=0x1a021000", OUTCOME_UNSUPPORTED, "LD_DEV");
    check_stop(arena, "cross_wait 3", OUTCOME_DEADLOCK, "no other core");
}

#define POLL "let at = box; MOV X2, at; poll: DCCI X2; LD.b32 X1, [X2, 0]; JUMPCMP.EQ.s64 X1, 0, poll;"

TEST(a_core_that_polls_yields_to_the_one_that_writes) {
    const KernelModel *model =
        model_of_text(arena,
                      ".arg box; .arg y; .blocks 1; .kernel k, cube; " POLL "copy L1(0), y, X1; END;"
                      ".kernel k, vector; if SUBBLOCKID; copy UB(1024), y, 65536; sync MTE2, MTE3;"
                      "vec_fill.s32 UB(0), 96, 64; copy box, UB(0), 32; endif; END",
                      NULL);
    CHECK_EQUAL(model->outcome, OUTCOME_ENDS);
    CHECK_EQUAL(model->run->work.gm_read_bytes, 65536 + 96);
    CHECK(event_named(model, "MOV_OUT_TO_L1", 0)->start > event_named(model, "MOV_UB_TO_OUT", 0)->end);
}

TEST(a_poll_that_nobody_answers_is_a_hang_that_rests_on_data) {
    const KernelModel *model = model_of_text(arena, ".arg box; .blocks 1; " POLL "END", NULL);
    CHECK_EQUAL(model->outcome, OUTCOME_DEADLOCK);
    CHECK_EQUAL(model->stop_marks, MARK_DATA);
}

TEST(blocks_that_differ_only_in_global_addresses_are_alike) {
    const Run *run =
        model_of_text(
            arena,
            ".arg x; .blocks 3; copy UB(0), x + BLOCKID * 256, 256; if BLOCKID == 2; barrier ALL; endif; END",
            NULL)
            ->run;
    CHECK_EQUAL(run->traces.items[1].alike, 0);
    CHECK_EQUAL(run->traces.items[2].alike, 2);
}
