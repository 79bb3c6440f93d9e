// One test for each rule by which the scalar unit issues, to the cycle.
#include "tests/support/kernels.h"

enum { MAX_ISSUES = 256 };

// X23 points to the stack, and X22 to UB. The barrier leaves a fresh cycle, with nothing under way.
#define PROLOGUE                                                                                             \
    ".arg x; .blocks 1; MOV X22, 0; MOVK X22, 8, lane=1; MOV X23, COREID; SHL X23, 15; MOV X25, 0x7000;"     \
    "MOVK X25, 0x10, lane=1; ADD X23, X23, X25; MOV X20, x; LD.b64 X21, [X23, 0]; barrier ALL;"

typedef struct {
    const KernelModel *model;
    const Constants *constants;
    bool has_begun;
    unsigned count;
    int64_t first;
    int64_t at[MAX_ISSUES]; // for each instruction after the prologue, cycles after the first of them
    Operation operations[MAX_ISSUES];
} Issues;

static void note_issue(void *user, uint32_t code_index, int64_t time) {
    Issues *issues = user;
    Operation operation = issues->model->program->code[code_index].operation;
    if (!issues->has_begun) {
        issues->has_begun = operation == OP_BARRIER;
        return;
    }
    CHECK(issues->count < MAX_ISSUES);
    if (issues->count == 0)
        issues->first = time;
    issues->operations[issues->count] = operation;
    issues->at[issues->count++] = time - issues->first;
}

// A miss takes 220 cycles, whatever the fit gives.
static const Issues *issued_with(Arena *arena, const char *constants, const char *body) {
    constants = format_string(arena, "{\"data_miss\": 220%s%s", constants ? ", " : "",
                              constants ? constants + 1 : "}");
    Issues *issues = NEW(arena, Issues);
    issues->model = model_of_text(arena, format_string(arena, PROLOGUE "%s; END", body), constants);
    CHECK_EQUAL(issues->model->outcome, OUTCOME_ENDS);
    TimingOptions options = issues->model->options;
    issues->constants = options.constants;
    options.on_issue = (IssueListener){note_issue, issues};
    timing_run(arena, issues->model->run, &options);
    return issues;
}

static const Issues *issued(Arena *arena, const char *body) {
    return issued_with(arena, NULL, body);
}

static int64_t last_issue(const Issues *issues) {
    return issues->at[issues->count - 1];
}

static const char *listed(Arena *arena, const Issues *issues) {
    Text text = text_new(arena);
    for (unsigned i = 0; i + 1 < issues->count; i++)
        text_printf(&text, i ? " %d" : "%d", (int)issues->at[i]);
    return text_string(&text);
}

static const char *repeated(Arena *arena, const char *line, unsigned count, unsigned step) {
    Text text = text_new(arena);
    for (unsigned i = 1; i <= count; i++)
        text_printf(&text, line, i * step);
    return text_string(&text);
}

TEST(a_cycle_issues_as_many_instructions_as_the_width) {
    const char *body = "MOV X1, 1; MOV X2, 1; MOV X3, 1; MOV X4, 1; MOV X5, 1";
    CHECK_STRING(listed(arena, issued(arena, body)), "0 0 1 1 2");
    CHECK_STRING(listed(arena, issued_with(arena, "{\"issue_width\": 3}", body)), "0 0 0 1 1");
}

TEST(an_instruction_waits_for_each_of_its_operands_and_holds_those_after_it) {
    CHECK_STRING(listed(arena, issued(arena, "MUL.s64 X1, X22, X22; ADD X2, X1, 1; MOV X3, 1; MOV X4, 1")),
                 "0 2 2 3");
    for (unsigned late = 1; late <= 4; late++) {
        const char *body = format_string(arena, "DIV.s64 X%u, X5, X22; VADD.f32 X1, X2, X3, X4", late);
        CHECK_STRING(listed(arena, issued(arena, body)), "0 20");
    }
}

TEST(a_load_or_a_store_is_the_last_of_its_cycle) {
    CHECK_STRING(listed(arena, issued(arena, "LD.b64 X1, [X23, 0]; ST.b64 X2, [X23, 0]; MOV X3, 1")),
                 "0 1 2");
}

TEST(a_load_gives_its_results_after_its_latency_and_a_stepped_base_at_once) {
    CHECK_STRING(listed(arena, issued(arena, "LDP.b64 X1, X2, [X23, 0]; MOV X3, X1")), "0 6");
    CHECK_STRING(listed(arena, issued(arena, "LDP.b64 X1, X2, [X23, 0]; MOV X3, X2")), "0 6");
    CHECK_STRING(listed(arena, issued(arena, "LD.b64 X1, [X22, 0]; MOV X3, X1")), "0 13");
    CHECK_STRING(listed(arena, issued(arena, "LD.b64 X1, [X23], 8; MOV X3, X23; MOV X3, X1")), "0 1 6");
}

TEST(a_miss_holds_only_what_needs_its_result_and_is_no_busy_time) {
    const Issues *issues = issued(arena, "LD.b64 X1, [X23, 64]; MOV X2, 1; MOV X3, X1; MOV X4, 1");
    CHECK_STRING(listed(arena, issues), "0 1 220 220");
    const Issues *hit = issued(arena, "LD.b64 X1, [X23, 0]; MOV X2, 1; MOV X3, X1; MOV X4, 1");
    CHECK_EQUAL(issues->model->timing->traces[0].busy[PIPE_SCALAR],
                hit->model->timing->traces[0].busy[PIPE_SCALAR] - 5);
}

TEST(code_that_was_not_fetched_ahead_is_missed_once_for_each_batch) {
    const char *constants = "{\"code_prefetch_bytes\": 128, \"code_batch_bytes\": %u, \"code_miss\": 1000}";
    const char *body = repeated(arena, "MOV X1, %u;", 80, 1);
    CHECK_EQUAL(last_issue(issued_with(arena, format_string(arena, constants, 128), body)) / 1000, 2);
    CHECK_EQUAL(last_issue(issued_with(arena, format_string(arena, constants, 256), body)) / 1000, 1);
}

// The cycles that each branch of the program takes.
static const char *branch_cycles(Arena *arena, const char *body) {
    const Issues *issues = issued_with(arena, "{\"issue_width\": 8}", body);
    Text text = text_new(arena);
    for (unsigned i = 0; i + 1 < issues->count; i++)
        if (issues->operations[i] == OP_JUMP || issues->operations[i] == OP_JUMPC)
            text_printf(&text, "%d ", (int)(issues->at[i + 1] - issues->at[i]));
    return text_string(&text);
}

TEST(a_branch_takes_a_cycle_once_it_has_gone_the_same_way_twice_and_one_exit_does_not_undo_that) {
    const char *loops = "MOV X2, 2; outer: MOV X1, 5; inner: SUB X1, X1, 1; CMP.NE.s64 X1, 0; JUMPC inner;"
                        "SUB X2, X2, 1; JUMPCMP.NE.s64 X2, 0, outer";
    CHECK_STRING(branch_cycles(arena, loops), "6 6 1 1 6 1 1 1 1 6 ");
}

TEST(a_jump_takes_a_cycle_at_every_other_address) {
    const char *cycles = branch_cycles(arena, "JUMP . + 4; JUMP . + 4; JUMP . + 4; JUMP . + 4");
    CHECK_CONTAINS(cycles, "1 6 1 ");
}

TEST(a_store_waits_for_a_place_in_a_full_store_buffer) {
    const Issues *issues = issued(arena, repeated(arena, "ST.b64 X1, [X23, %u];", 9, 64));
    CHECK_STRING(listed(arena, issues), "0 1 2 3 4 5 6 7 220");
    const Event *stall = event_named(issues->model, "core exit", 0) - 2;
    CHECK(stall->kind == EVENT_STALL && stall->end == (double)issues->first + 220);
}

TEST(a_store_to_ub_needs_no_place_in_the_store_buffer_and_holds_only_the_next_access_to_ub) {
    const char *stores = repeated(arena, "ST.b64 X1, [X22, %u];", 9, 64);
    CHECK_STRING(listed(arena, issued_with(arena, "{\"ub_store_latency\": 0}", stores)), "0 1 2 3 4 5 6 7 8");
    CHECK_STRING(
        listed(arena, issued(arena, "ST.b64 X1, [X22, 0]; LD.b64 X2, [X23, 0]; LD.b64 X3, [X22, 64]")),
        "0 1 13");
}

TEST(a_miss_that_evicts_a_changed_line_first_writes_it_back) {
    const char *body = "X1, [X20, 0]; ADD X20, X20, X2; endfor; barrier ALL;"
                       "LD.b64 X3, [X20, 0]; ADD X3, X3, X3";
    const char *const ACCESSES[] = {"LD.b64", "ST.b64"};
    int64_t waits[2];
    for (size_t i = 0; i < COUNT_OF(ACCESSES); i++) {
        const Issues *issues =
            issued_with(arena, "{\"cache_write_back\": 100}",
                        format_string(arena, "MOV X2, 8192; for i in 0..4; %s %s", ACCESSES[i], body));
        waits[i] = issues->at[issues->count - 2] - issues->at[issues->count - 3];
    }
    CHECK_EQUAL(waits[1] - waits[0], 100);
}

TEST(the_arguments_come_from_main_memory) {
    const Issues *issues =
        issued(arena, "DCCI X20, all=1; MOV X1, PARA_BASE; LD.b64 X1, [X1, 0]; MOV X2, X1");
    CHECK_EQUAL(issues->at[3] - issues->at[2], issues->constants->read_latency);
}

TEST(once_the_store_buffer_has_been_full_only_so_many_stores_wait_for_their_lines) {
    const char *body =
        "ST.b64 X1, [X23, 64]; ST.b64 X1, [X23, 128]; ST.b64 X1, [X23, 136]; ST.b64 X1, [X23, 144]";
    const char *constants = "{\"store_buffer_lines\": %u, \"store_backlog_queue\": 2}";
    CHECK_STRING(listed(arena, issued_with(arena, format_string(arena, constants, 1), body)),
                 "0 220 221 440");
    CHECK_STRING(listed(arena, issued_with(arena, format_string(arena, constants, 2), body)), "0 1 2 3");
}

TEST(stores_merge_freely_again_once_the_store_buffer_is_empty) {
    const Issues *issues = issued_with(arena, "{\"store_buffer_lines\": 1, \"store_backlog_queue\": 2}",
                                       "ST.b64 X1, [X23, 64]; ST.b64 X1, [X23, 128]; barrier ALL; ST.b64 X1, "
                                       "[X23, 192]; ST.b64 X1, [X23, 200]; ST.b64 X1, [X23, 208]");
    CHECK_STRING(listed(arena, issues), "0 220 221 440 441 442");
}

TEST(a_flush_writes_a_changed_line_back_once_its_store_is_done) {
    const Issues *clean = issued(arena, "MOV X1, 1; DCCI X20");
    CHECK_EQUAL(clean->at[1], clean->constants->cache_flush);
    const Issues *changed = issued(arena, "ST.b64 X1, [X20, 0]; DCCI X20");
    const Constants *constants = changed->constants;
    CHECK_EQUAL(changed->at[1],
                constants->read_latency + constants->cache_write_back + constants->cache_flush);
}

TEST(a_set_by_the_scalar_unit_fires_when_its_loads_are_done_and_does_not_hold_it) {
    const Issues *issues = issued(arena, "LD.b64 X1, [X23, 64]; set_flag SCALAR, VECTOR; MOV X2, 1");
    CHECK_STRING(listed(arena, issues), "0 1 1");
    CHECK_EQUAL(event_named(issues->model, "SET_FLAG", 0)->start, issues->first + 220);
    CHECK_EQUAL(event_named(issues->model, "core exit", 0)->start, issues->first + 220);
}

TEST(a_barrier_on_all_pipes_has_a_least_time_and_waits_for_loads_and_stores) {
    CHECK_STRING(listed(arena, issued(arena, "barrier ALL; MOV X1, 1; MOV X2, 1; MOV X3, 1")), "0 23 23 24");
    CHECK_STRING(listed(arena, issued(arena, "LD.b64 X1, [X23, 64]; barrier ALL; MOV X2, 1")), "0 1 220");
    CHECK_STRING(listed(arena, issued(arena, "ST.b64 X1, [X23, 64]; barrier ALL; MOV X2, 1")), "0 1 220");
}

TEST(a_core_is_not_done_before_its_stores) {
    const Issues *issues = issued_with(arena, "{\"vector_exit\": 0}", "ST.b64 X1, [X23, 64]");
    CHECK_EQUAL(issues->model->timing->schedule->cycles, issues->first + 220);
}

TEST(an_operation_enters_a_full_queue_when_the_oldest_starts_and_is_not_charged_for_that) {
    const char *body = "LD.b64 X1, [X23, 64]; sync SCALAR, MTE3; barrier MTE3; barrier MTE3";
    const Issues *issues = issued_with(arena, "{\"vector_core_queue\": 2}", body);
    CHECK_STRING(listed(arena, issues), "0 1 1 2 221");
    const KernelModel *model = issues->model;
    uint32_t last = program_index(model->program, event_named(model, "BAR.MTE3", 1)->address);
    CHECK_EQUAL(model->timing->instruction_cycles[last], 0);
}
