// One test for each rule by which an operation leaves its queue, to the cycle.
#include "tests/support/kernels.h"

// LONG keeps the vector pipe busy for hundreds of cycles. HELD keeps it from starting until all is issued.
#define LONG "vec_exp.f32 UB(0), UB(0), 16320;"
#define SHORT "vec_abs.f32 UB(0), UB(0), 64;"
#define HELD "copy UB(0), x, 65536; sync MTE2, VECTOR;"

static const KernelModel *timed_with(Arena *arena, const char *constants, const char *body) {
    return model_of_text(arena, format_string(arena, ".arg x; .blocks 1; %s; END", body), constants);
}

static const KernelModel *timed(Arena *arena, const char *body) {
    return timed_with(arena, NULL, body);
}

static double start_of(const KernelModel *model, const char *label, unsigned occurrence) {
    return event_named(model, label, occurrence)->start;
}

static double end_of(const KernelModel *model, const char *label, unsigned occurrence) {
    return event_named(model, label, occurrence)->end;
}

static const Event *cause_of(const KernelModel *model, const char *label, unsigned occurrence) {
    return &model->timing->schedule->events.items[event_named(model, label, occurrence)->cause];
}

TEST(an_operation_starts_a_cycle_after_its_issue) {
    const KernelModel *model = timed(arena, "copy UB(0), x, 32");
    CHECK_EQUAL(event_named(model, "MOV_OUT", 0)->reason, REASON_ISSUE);
    CHECK_EQUAL(start_of(model, "MOV_OUT", 0), cause_of(model, "MOV_OUT", 0)->end + 1);
}

TEST(the_lead_of_work_overlaps_earlier_work_and_its_occupancy_does_not) {
    const KernelModel *model = timed(arena, ".kernel k, cube; matmul.f16 L0C(0), L0A(0), L0B(0), 64, 64, 64;"
                                            "matmul.f16 L0C(0), L0A(0), L0B(0), 64, 64, 64");
    CHECK_EQUAL(end_of(model, "MMAD", 1), end_of(model, "MMAD", 0) + 64);
    CHECK(cause_of(model, "MMAD", 1) == event_named(model, "MMAD", 0));
    CHECK_EQUAL(model->timing->traces[0].busy[PIPE_CUBE], model->options.constants->mmad_lead + 2 * 64);
}

// The wait shows when the pipe could start something after `ops`: its flag was set long before.
static double next_start_after(Arena *arena, const char *ops) {
    const KernelModel *model =
        timed(arena, format_string(arena, "set_flag MTE3, VECTOR;" HELD "%s; wait_flag MTE3, VECTOR", ops));
    return start_of(model, "WAIT_FLAG", 1) - start_of(model, "WAIT_FLAG", 0);
}

TEST(a_wait_work_and_a_setting_each_take_a_cycle_to_start_and_a_set_takes_none) {
    CHECK_EQUAL(next_start_after(arena, ""), 1);
    CHECK_EQUAL(next_start_after(arena, "MOVEMASK X1"), 2);
    CHECK_EQUAL(next_start_after(arena, SHORT SHORT), next_start_after(arena, SHORT) + 1);
    CHECK_EQUAL(next_start_after(arena, LONG "set_flag VECTOR, MTE3"), next_start_after(arena, LONG));
}

TEST(work_is_shown_from_its_own_start_if_its_lead_outlasts_earlier_work) {
    const KernelModel *model = timed(arena, HELD SHORT "vec_exp.f32 UB(0), UB(0), 64");
    CHECK(start_of(model, "VEXP", 0) < end_of(model, "VABS", 0));
}

TEST(work_is_counted_with_the_time_for_which_it_held_its_pipe) {
    const KernelModel *model = timed(arena, ".kernel k, cube; matmul.f16 L0C(0), L0A(0), L0B(0), 64, 64, 64");
    const Event *product = event_named(model, "MMAD", 0);
    CHECK_EQUAL(model->timing->work.macs, 64 * 64 * 64);
    CHECK(model->timing->instruction_cycles[program_index(model->program, product->address)] >=
          product->end - product->start);
    // Ten repeats, in each of which all eight blocks lie in one bank group.
    model = timed(arena, "MOV X1, 0; let control = 10 << 56 | 16 << 16 | 16; VABS.f32 X1, X1, control");
    CHECK_EQUAL(model->timing->instruction_conflict_cycles[program_index(
                    model->program, event_named(model, "VABS", 0)->address)],
                10 * 7);
}

// Whether a wait is held by a transfer, with so many sets before that and between the two.
static bool is_held(Arena *arena, unsigned before, unsigned between) {
    const char *body =
        "set_flag VECTOR, MTE2; for i in 0..%u; set_flag MTE2, MTE3; endfor; copy UB(0), x, 65536;"
        "for j in 0..%u; set_flag MTE2, MTE3; endfor; wait_flag VECTOR, MTE2";
    const KernelModel *model = timed(arena, format_string(arena, body, before, between));
    return start_of(model, "WAIT_FLAG", 0) >= end_of(model, "MOV_OUT", 0);
}

TEST(at_most_31_operations_of_a_pipe_are_unfinished) {
    for (unsigned before = 0; before < 2; before++)
        CHECK(!is_held(arena, before, 29) && is_held(arena, before, 30));
}

TEST(a_set_fires_when_earlier_work_is_done_and_its_wait_ends_a_cycle_later) {
    const KernelModel *model = timed(arena, LONG "sync VECTOR, MTE3");
    CHECK_EQUAL(start_of(model, "SET_FLAG", 0), end_of(model, "VEXP", 0));
    CHECK_EQUAL(start_of(model, "WAIT_FLAG", 0), end_of(model, "VEXP", 0) + 1);
}

TEST(a_set_or_a_barrier_on_an_idle_pipe_is_the_last_thing_that_it_finishes) {
    const char *const LAST[] = {"set_flag VECTOR, MTE3", "barrier VECTOR"};
    for (size_t i = 0; i < COUNT_OF(LAST); i++) {
        const KernelModel *model = timed(arena, format_string(arena, HELD "%s", LAST[i]));
        CHECK_EQUAL(start_of(model, "core exit", 0), start_of(model, "WAIT_FLAG", 0) + 1);
        CHECK(cause_of(model, "core exit", 0) == event_named(model, "WAIT_FLAG", 0) + 1);
    }
}

TEST(a_wait_is_the_last_thing_that_an_idle_pipe_finishes) {
    const KernelModel *model = timed(arena, LONG "sync VECTOR, MTE3");
    CHECK(cause_of(model, "core exit", 0) == event_named(model, "WAIT_FLAG", 0));
}

TEST(a_barrier_holds_its_pipe_until_it_has_drained_and_some_cycles_more) {
    const KernelModel *model = timed_with(arena, "{\"pipe_barrier\": 7}", LONG "barrier VECTOR;" SHORT);
    CHECK_EQUAL(start_of(model, "BAR", 0), end_of(model, "VEXP", 0));
    CHECK_EQUAL(event_named(model, "BAR", 0)->reason, REASON_BARRIER);
    CHECK(start_of(model, "VABS", 0) >= end_of(model, "VEXP", 0) + 7);
    const KernelModel *usual = timed(arena, LONG "barrier VECTOR;" SHORT);
    CHECK_EQUAL(end_of(model, "VABS", 0) - end_of(usual, "VABS", 0),
                7 - usual->options.constants->pipe_barrier);
}

TEST(a_second_barrier_adds_no_delay) {
    const KernelModel *once = timed(arena, HELD LONG "barrier VECTOR;" SHORT);
    const KernelModel *twice = timed(arena, HELD LONG "barrier VECTOR; barrier VECTOR;" SHORT);
    CHECK_EQUAL(end_of(twice, "VABS", 0), end_of(once, "VABS", 0) + 1);
}

TEST(a_setting_finishes_after_its_lead) {
    const KernelModel *model = timed(arena, HELD "MOVEMASK X1; set_flag VECTOR, MTE3");
    const Event *set = event_named(model, "SET_FLAG", 1);
    CHECK_EQUAL(set->start, start_of(model, "WAIT_FLAG", 0) + 1 + model->options.constants->vector_lead + 2);
    CHECK(&model->timing->schedule->events.items[set->cause] == event_named(model, "WAIT_FLAG", 0));
}

TEST(a_setting_on_an_idle_pipe_passes_its_own_cause_on) {
    const KernelModel *model = timed(arena, "MOVEMASK X1; set_flag VECTOR, MTE3");
    CHECK(event_named(model, "SET_FLAG", 0)->cause != NONE);
}

TEST(a_flag_reaches_another_core_after_a_delay) {
    const KernelModel *model =
        timed(arena, ".kernel k, cube; cross_set MTE2, 1; END; .kernel k, vector; cross_wait 1");
    CHECK_EQUAL(start_of(model, "WAIT_FLAG_DEV", 0),
                start_of(model, "SET_CROSS_CORE", 0) + model->options.constants->cross_core_delay);
}

TEST(a_store_by_unit_flag_starts_with_the_first_step_of_its_product_and_ends_no_sooner) {
    const KernelModel *model = timed(arena, ".kernel k, cube; copy L1(0), x, 65536; sync MTE2, CUBE;"
                                            "matmul.f16 L0C(0), L0A(0), L0B(0), 16, 4080, 256, unit_flag=3;"
                                            "store_matrix.f32 x, L0C(0), 16, 256, unit_flag=3");
    CHECK_EQUAL(start_of(model, "FIX", 0), start_of(model, "MMAD", 0) + model->options.constants->mmad_lead);
    CHECK_EQUAL(end_of(model, "FIX", 0), end_of(model, "MMAD", 0));
}

TEST(a_store_by_unit_flag_does_not_follow_a_product_into_other_blocks) {
    const KernelModel *model =
        timed(arena, ".kernel k, cube; matmul.f16 L0C(0), L0A(0), L0B(0), 16, 4080, 256, unit_flag=3;"
                     "store_matrix.f32 x, L0C(32768), 16, 256, unit_flag=3");
    CHECK(end_of(model, "FIX", 0) < end_of(model, "MMAD", 0));
}

TEST(a_buffer_lock_waits_for_the_work_before_its_last_release) {
    const KernelModel *model =
        model_of_text(arena,
                      ".chip Ascend950PR_9589; .arg x; .blocks 1; GET_BUFI.MTE3 3; copy x, UB(0), 4096;"
                      "RLS_BUFI.MTE3 3; GET_BUFI.MTE2 3; END",
                      NULL);
    const Event *lock = event_named(model, "GET_BUFI.MTE2", 0);
    CHECK_EQUAL(lock->start, end_of(model, "MOV_UB", 0));
    CHECK_EQUAL(lock->reason, REASON_BUFFER_LOCK);
    CHECK(cause_of(model, "GET_BUFI.MTE2", 0) == event_named(model, "RLS_BUFI", 0));
}

static const KernelModel *edited(Arena *arena, const KernelModel *model, Edit edit) {
    KernelModel *copy = NEW(arena, KernelModel);
    *copy = *model;
    LIST_ADD(arena, copy->options.edits, edit);
    copy->timing = timing_run(arena, copy->run, &copy->options);
    return copy;
}

TEST(a_narrowed_barrier_makes_its_consumer_wait_for_only_its_producer) {
    const KernelModel *wide = timed(arena, "copy UB(0), x, 65536;" LONG "barrier ALL; copy x, UB(0), 32");
    uint32_t barrier = program_index(wide->program, event_named(wide, "BAR", 0)->address);
    const Pipe consumers[] = {PIPE_MTE3, PIPE_SCALAR};
    for (size_t i = 0; i < COUNT_OF(consumers); i++) {
        const KernelModel *model =
            edited(arena, wide,
                   (Edit){EDIT_NARROW_BARRIER, barrier, .producer = PIPE_VECTOR, .consumer = consumers[i]});
        CHECK_EQUAL(start_of(model, "BAR", 0), end_of(model, "VEXP", 0));
        CHECK(start_of(model, "MOV_UB", 0) < end_of(model, "MOV_OUT", 0));
    }
}

TEST(free_scalar_work_hands_every_operation_over_at_once) {
    const KernelModel *model = timed(arena, "copy UB(0), x, 32;" SHORT);
    model = edited(arena, model, (Edit){EDIT_FREE_SCALAR, NONE});
    CHECK_EQUAL(start_of(model, "MOV_OUT", 0), 1);
}

// Two blocks read one line. The first asks sooner, but its pipe is busy until long after the second asks.
static double length_of_second_read(Arena *arena, unsigned l2_latency) {
    const char *text = ".arg x; .blocks 2; if BLOCKID == 0; copy UB(0), x, 131072; copy UB(0), x + 1MiB, 32;"
                       "else;" LONG LONG "sync VECTOR, MTE2; copy UB(0), x + 1MiB, 32; endif; END";
    const char *constants =
        "{\"memory_rate_per_core\": 1e6, \"l2_rate_per_core\": 1e6, \"l2_read_latency\": %u}";
    const KernelModel *model = model_of_text(arena, text, format_string(arena, constants, l2_latency));
    return end_of(model, "MOV_OUT", 2) - start_of(model, "MOV_OUT", 2);
}

TEST(memory_serves_a_transfer_the_latency_of_l2_before_its_pipe_is_free) {
    double miss = length_of_second_read(arena, 10), hit = length_of_second_read(arena, 9000);
    CHECK(miss > 300 && miss < 500);
    CHECK(hit > 9000);
}

// A vector core writes `x` as the cube core reads it.
static const KernelModel *message(Arena *arena, const char *read, const char *write) {
    return timed(
        arena,
        format_string(
            arena,
            ".kernel k, cube; MOV X2, x; poll: DCCI X2; %s; JUMPCMP.EQ.s64 X1, 0, poll; barrier ALL; END;"
            ".kernel k, vector; if SUBBLOCKID;" LONG "barrier ALL; %s; endif",
            read, write));
}

TEST(a_scalar_read_of_what_another_core_writes_waits_until_that_is_done) {
    const char *read = "LD.b32 X1, [X2, 0]";
    const KernelModel *model = message(arena, read, "vec_fill.s32 UB(0), 96, 64; copy x, UB(0), 32");
    CHECK_EQUAL(start_of(model, "LD", 0), end_of(model, "MOV_UB", 0));
    model = message(arena, read, "MOV X2, x; STI.b32 1, [X2, 0]; barrier ALL");
    CHECK_EQUAL(start_of(model, "LD", 0), start_of(model, "BAR", 2));
}

TEST(a_transfer_of_what_another_core_writes_waits_until_that_is_done) {
    const KernelModel *model = model_of_text(arena,
                                             ".arg x; .blocks 2; if BLOCKID == 0;" LONG
                                             "vec_fill.s32 UB(0), 96, 64; copy x, UB(0), 32;"
                                             "else; copy UB(0), x, 32; endif; END",
                                             NULL);
    CHECK_EQUAL(start_of(model, "MOV_OUT", 0), end_of(model, "MOV_UB", 0));
    CHECK_EQUAL(event_named(model, "MOV_OUT", 0)->reason, REASON_POLL);
}
