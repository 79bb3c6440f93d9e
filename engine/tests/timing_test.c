#include "schedule/critical_path.h"
#include "tests/support/kernels.h"
#include "tests/support/random.h"

#include <math.h>
#include <string.h>

static const KernelModel *vector_kernel(Arena *arena, unsigned blocks, const char *body) {
    return model_of_text(
        arena, format_string(arena, ".chip Ascend910B2; .arg x; .arg y; .blocks %u; %s; END", blocks, body),
        NULL);
}

static const KernelModel *cube_kernel(Arena *arena, const char *body) {
    return vector_kernel(arena, 1, format_string(arena, ".kernel k, cube; %s", body));
}

static double length_of(const KernelModel *model, const char *label, unsigned occurrence) {
    return event_named(model, label, occurrence)->end - event_named(model, label, occurrence)->start;
}

static const Event *cause_of(const KernelModel *model, const Event *event) {
    return &model->timing->schedule->events.items[event->cause];
}

TEST(lone_instructions_take_what_the_simulator_logs) {
    const char *simulator = "\"simulator\"";
    CHECK_EQUAL(
        length_of(model_of_text(arena, ".blocks 1; vec_add.f16 UB(0), UB(0), UB(0), 512; END", simulator),
                  "VADD", 0),
        29);
    CHECK_EQUAL(
        length_of(model_of_text(arena, ".blocks 1; vec_muls.f16 UB(0), UB(0), 2.0, 128; END", simulator),
                  "VMULS", 0),
        23);
    CHECK_EQUAL(length_of(cube_kernel(arena, "matmul.f16 L0C(0), L0A(0), L0B(0), 64, 64, 64"), "MMAD", 0),
                85);
    CHECK_EQUAL(length_of(cube_kernel(arena, "matmul.f32 L0C(0), L0A(0), L0B(0), 64, 64, 64"), "MMAD", 0),
                21 + 256);
}

TEST(pipes_overlap_unless_a_flag_orders_them) {
    const KernelModel *free_running =
        vector_kernel(arena, 1, "copy UB(0), x, 32768; vec_abs.f32 UB(0), UB(0), 64");
    CHECK(event_named(free_running, "VABS", 0)->end < event_named(free_running, "MOV_OUT", 0)->end);
    const KernelModel *ordered =
        vector_kernel(arena, 1, "copy UB(0), x, 32768; sync MTE2, VECTOR; vec_abs.f32 UB(0), UB(0), 64");
    const Event *copy = event_named(ordered, "MOV_OUT", 0), *wait = event_named(ordered, "WAIT_FLAG", 0);
    CHECK_EQUAL(event_named(ordered, "VABS", 0)->start, copy->end + 2);
    CHECK_EQUAL(wait->reason, REASON_FLAG);
    CHECK(cause_of(ordered, cause_of(ordered, wait)) == copy);
}

TEST(a_wait_that_never_ends_is_charged_to_what_it_waits_for) {
    const KernelModel *model = vector_kernel(arena, 1, "wait_flag MTE2, VECTOR; barrier ALL");
    CHECK_EQUAL(event_named(model, "WAIT_FLAG", 0)->reason, REASON_FLAG);
    CHECK_EQUAL(event_named(model, "BAR", 0)->reason, REASON_BARRIER);
}

TEST(a_wait_may_come_before_its_set_in_the_program) {
    CHECK_EQUAL(vector_kernel(arena, 1, "wait_flag MTE2, VECTOR; set_flag MTE2, VECTOR")->outcome,
                OUTCOME_ENDS);
    CHECK_EQUAL(vector_kernel(arena, 1, "wait_flag MTE2, SCALAR; set_flag MTE2, SCALAR")->outcome,
                OUTCOME_DEADLOCK);
    CHECK_EQUAL(vector_kernel(arena, 1, "set_flag MTE2, VECTOR, 1; wait_flag MTE2, VECTOR, 2")->outcome,
                OUTCOME_DEADLOCK);
}

TEST(work_after_a_hang_is_not_counted) {
    const KernelModel *model =
        vector_kernel(arena, 1, "copy y, UB(0), 64; wait_flag VECTOR, MTE3; copy y, UB(0), 128");
    CHECK_EQUAL(model->timing->work.gm_write_bytes, 64);
    CHECK_EQUAL(model->timing->schedule->events.items[model->timing->stuck.items[0].event].kind,
                EVENT_BLOCKED);
}

TEST(a_barrier_holds_its_own_pipe_and_one_on_all_holds_the_scalar_unit) {
    const KernelModel *one = vector_kernel(
        arena, 1, "copy UB(0), x, 32768; barrier MTE2; copy UB(0), x, 32; vec_abs.f32 UB(0), UB(0), 64");
    CHECK(event_named(one, "MOV_OUT", 1)->start > event_named(one, "MOV_OUT", 0)->end);
    CHECK(event_named(one, "VABS", 0)->start < event_named(one, "MOV_OUT", 0)->end);
    const KernelModel *all =
        vector_kernel(arena, 1, "copy UB(0), x, 32768; barrier ALL; vec_abs.f32 UB(0), UB(0), 64");
    CHECK(event_named(all, "VABS", 0)->start > event_named(all, "MOV_OUT", 0)->end);
}

static unsigned count_of_reason(const KernelModel *model, Reason reason) {
    unsigned count = 0;
    LIST_EACH (event, model->timing->schedule->events)
        count += event->reason == reason;
    return count;
}

TEST(a_full_queue_stops_issue) {
    const char *loop = "for i in 0..%u; copy UB(0), x, 32768; endfor";
    CHECK_EQUAL(count_of_reason(vector_kernel(arena, 1, format_string(arena, loop, 40)), REASON_QUEUE_FULL),
                0);
    CHECK(count_of_reason(vector_kernel(arena, 1, format_string(arena, loop, 60)), REASON_QUEUE_FULL) > 0);
}

TEST(the_unit_flag_lets_a_store_overlap_its_product_but_not_pass_it) {
    const KernelModel *model =
        cube_kernel(arena, "matmul.f16 L0C(0), L0A(0), L0B(0), 16, 4080, 256, unit_flag=3; store_matrix.f32 "
                           "y, L0C(0), 16, 256, unit_flag=3;"
                           "matmul.f16 L0C(0), L0A(0), L0B(0), 16, 16, 16, unit_flag=3");
    const Event *product = event_named(model, "MMAD", 0), *store = event_named(model, "FIX", 0);
    CHECK(store->start < product->end && store->end >= product->end);
    CHECK(event_named(model, "MMAD", 1)->start >= store->end);
}

TEST(the_cube_core_waits_for_both_vector_cores) {
    const KernelModel *model =
        vector_kernel(arena, 1,
                      ".kernel k, cube; cross_wait 1; copy L1(0), y, 32; END; .kernel k, vector; copy y, "
                      "UB(0), 32 + SUBBLOCKID * 65536; cross_set MTE3, 1");
    const Event *wait = event_named(model, "WAIT_FLAG_DEV", 0);
    CHECK_EQUAL(wait->reason, REASON_CROSS_CORE);
    CHECK(wait->start > event_named(model, "MOV_UB_TO_OUT", 1)->end);
}

TEST(a_meeting_of_all_cores_needs_them_all_to_be_running) {
    const char *meet = "cross_set MTE3, 2, mode=0; cross_wait 2";
    CHECK_EQUAL(vector_kernel(arena, 48, meet)->outcome, OUTCOME_ENDS);
    CHECK_EQUAL(vector_kernel(arena, 49, meet)->outcome, OUTCOME_DEADLOCK);
}

TEST(a_later_block_waits_for_a_core_and_finds_its_caches_warm) {
    const Timing *timing = vector_kernel(arena, 49, "vec_abs.f32 UB(0), UB(0), 8192")->timing;
    const TraceTimes *first = &timing->traces[0], *last = &timing->traces[48];
    CHECK_EQUAL(last->start, first->end);
    CHECK(last->end - last->start < first->end - 300);
}

TEST(cores_that_start_together_queue_for_their_code_once) {
    const char *body = "for i in 0..100; NOP; endfor";
    const KernelModel *alone = vector_kernel(arena, 1, body);
    double crowd = 47.0 / 48, queued = alone->options.constants->crowded_fetch * crowd * crowd;
    const TraceTimes *traces = vector_kernel(arena, 96, body)->timing->traces;
    CHECK(fabs(traces[0].end - alone->timing->schedule->cycles - queued) <= 1);
    CHECK(traces[95].end - traces[95].start < alone->timing->schedule->cycles);
}

TEST(writes_take_more_of_l2_than_reads) {
    const KernelModel *model =
        vector_kernel(arena, 48, "for i in 0..60; copy y + (BLOCKID * 60 + i) * 65536, UB(0), 65536; endfor");
    const Constants *constants = model->options.constants;
    double least = (double)model->run->work.gm_write_bytes * constants->l2_write_cost /
                   (24 * constants->l2_rate_per_core);
    CHECK(model->timing->schedule->cycles > least && model->timing->schedule->cycles < 1.05 * least);
}

TEST(no_launch_beats_the_bandwidth_of_memory) {
    const KernelModel *model = vector_kernel(
        arena, 48, "for i in 0..256; copy UB(0), x + (BLOCKID * 256 + i) * 65536, 65536; endfor");
    const Constants *constants = model->options.constants;
    double least = (double)model->run->work.gm_read_bytes / (24 * constants->memory_rate_per_core) *
                   (48 + constants->half_bandwidth_cores) / 48;
    CHECK(model->timing->schedule->cycles > least && model->timing->schedule->cycles < 1.05 * least);
}

TEST(a_read_does_not_wait_for_what_a_scalar_unit_fetches_later) {
    const char *body = "let own = x; if BLOCKID; copy UB(0), x, 512; else; for i in 0..20000; NOP; endfor; "
                       "LD.b64 own, [own, 0]; endif";
    const Timing *timing = vector_kernel(arena, 2, body)->timing;
    CHECK(timing->traces[1].end < timing->traces[0].end / 2);
}

TEST(data_read_again_or_warm_comes_from_l2) {
    const KernelModel *model =
        vector_kernel(arena, 1, "copy UB(0), x, 4096; barrier MTE2; copy UB(0), x, 4096");
    CHECK(length_of(model, "MOV_OUT", 1) < length_of(model, "MOV_OUT", 0) / 2);
    TimingOptions warm = model->options, crowded = model->options;
    warm.l2_warm = true;
    crowded.busy_cores[CORE_CUBE] = 24;
    CHECK(timing_run(arena, model->run, &warm)->schedule->cycles < model->timing->schedule->cycles);
    CHECK(timing_run(arena, model->run, &crowded)->schedule->cycles > model->timing->schedule->cycles);
}

TEST(short_bursts_cost_more_than_their_bytes) {
    double whole = length_of(vector_kernel(arena, 1, "copy UB(0), x, 4096"), "MOV_OUT", 0);
    CHECK(length_of(vector_kernel(arena, 1, "copy UB(0), x, 16, rows=256, from_stride=16, to_stride=32"),
                    "MOV_OUT", 0) > 5 * whole);
}

TEST(past_the_budget_totals_stay_exact_and_the_last_block_keeps_its_events) {
    const KernelModel *model = vector_kernel(
        arena, 6, "for i in 0..20 + BLOCKID; copy UB(0), x + i * 256, 256; barrier ALL; endfor");
    TimingOptions options = model->options;
    for (options.event_budget = 30; options.event_budget < 400; options.event_budget *= 3) {
        const Timing *brief = timing_run(arena, model->run, &options);
        CHECK_EQUAL(brief->schedule->cycles, model->timing->schedule->cycles);
        CHECK(brief->traces[5].has_events && !brief->traces[4].has_events && brief->schedule->note);
        for (size_t i = 0; i < brief->schedule->lanes.count; i++)
            CHECK_EQUAL(brief->schedule->lanes.items[i].busy, model->timing->schedule->lanes.items[i].busy);
    }
}

TEST(a_vector_function_of_the_950_is_followed_through_its_loop) {
    const char *text = ".chip Ascend950PR_9589; .blocks 1; .kernel k, vector; run_vector f, 0, 16384, %u; "
                       "END; .vector_function f;"
                       "SMOV S64, S2; SMOV S65, S4; VLOOPv2 S6, done; VLDI V0, S64, 8, post=1; VADD.f32 V0, "
                       "V0, V0, P1; VSTI V0, S65, 8, P1, pattern=2, post=1; done: SEND";
    CHECK_EQUAL(length_of(model_of_text(arena, format_string(arena, text, 1), NULL), "VF", 0), 55);
    const KernelModel *model = model_of_text(arena, format_string(arena, text, 48), NULL);
    const OpExtra *function = &LIST_LAST(model->run->extras);
    CHECK_EQUAL(function->trips, 48);
    CHECK_EQUAL(function->accesses[1].end, 16384 + 48 * 256);
    CHECK_EQUAL(length_of(model, "VF", 0), 35 + 48);
    CHECK_EQUAL(model_of_text(arena, format_string(arena, text, 0), NULL)->timing->unknown_ops, 1);
}

static const char *random_program(Arena *arena, uint64_t seed) {
    static const char *const PIPES[] = {"SCALAR", "VECTOR", "MTE2", "MTE3"};
    Text text = text_new(arena);
    text_printf(&text, "for i in 0..%u;", 1 + pick(&seed, 40));
    for (uint32_t line = pick(&seed, 14); line > 0; line--) {
        uint32_t from = pick(&seed, 4), to = (from + 1 + pick(&seed, 3)) % 4, bytes = 32U << pick(&seed, 10);
        switch (pick(&seed, 20) / 3) {
        case 0: text_printf(&text, "copy UB(0), x + i * 512, %u;", bytes); break;
        case 1: text_printf(&text, "copy y + i * 512, UB(0), %u;", bytes); break;
        case 2: text_printf(&text, "vec_exp.f32 UB(0), UB(0), %u;", bytes / 4); break;
        case 3: text_printf(&text, "sync %s, %s;", PIPES[from], PIPES[to]); break;
        case 4: text_printf(&text, "barrier %s;", from ? PIPES[from] : "ALL"); break;
        case 5:
            text_printf(&text, "let at = y + i * %u; %s.b32 X1, [at, 0];", bytes, from % 2 ? "LD" : "ST");
            break;
        default:
            text_printf(&text, "%s %s, %s;", pick(&seed, 3) ? "set_flag" : "wait_flag", PIPES[from],
                        PIPES[to]);
            break;
        }
    }
    text_add(&text, "endfor");
    return text_string(&text);
}

static void check_properties(Arena *arena, const KernelModel *model) {
    const Schedule *schedule = model->timing->schedule;
    LIST_EACH (event, schedule->events)
        CHECK(event->end >= event->start && event->end <= schedule->cycles &&
              (event->cause == NONE || cause_of(model, event)->start <= event->start));
    CriticalPath path = critical_path(arena, schedule);
    double length = 0, shares = 0;
    LIST_EACH (step, path.steps)
        length += step->gap + step->end - step->start;
    LIST_EACH (share, path.shares)
        shares += share->cycles;
    CHECK(fabs(length - schedule->cycles) < 1e-6 && fabs(shares - schedule->cycles) < 1e-6);
    TimingOptions options = model->options;
    for (options.event_budget = 0; options.event_budget <= 200; options.event_budget += 100)
        CHECK_EQUAL(timing_run(arena, model->run, &options)->schedule->cycles, schedule->cycles);
}

TEST(on_random_programs_no_event_precedes_its_cause_the_path_is_the_total_and_keeping_events_moves_no_time) {
    unsigned hangs = 0, programs = 150;
    for (uint64_t seed = 1; seed <= programs; seed++) {
        Arena *scratch = arena_new(arena);
        const KernelModel *model =
            vector_kernel(scratch, seed % 10 ? 1 + seed % 3 : 50, random_program(scratch, seed));
        hangs += model->outcome == OUTCOME_DEADLOCK;
        check_properties(scratch, model);
        arena_free(scratch);
    }
    CHECK(hangs > 0 && hangs < programs / 2);
}

static bool is_same_event(const Schedule *a, const Schedule *b, uint32_t index) {
    Event left = a->events.items[index], right = b->events.items[index];
    if (strcmp(a->labels.list.items[left.label], b->labels.list.items[right.label]) != 0)
        return false;
    return left.start == right.start && left.end == right.end && left.cause == right.cause &&
           left.owner == right.owner && left.subject == right.subject && left.lane == right.lane &&
           left.kind == right.kind && left.reason == right.reason;
}

// A listener also makes every block be timed again.
static void check_playback(Arena *arena, const KernelModel *model, uint32_t event_budget) {
    TimingOptions options = model->options;
    options.event_budget = event_budget;
    const Timing *played = timing_run(arena, model->run, &options);
    options.on_issue.call = ignore_issue;
    const Timing *whole = timing_run(arena, model->run, &options);
    CHECK_EQUAL(played->schedule->cycles, whole->schedule->cycles);
    CHECK_EQUAL(played->work.gm_read_bytes, whole->work.gm_read_bytes);
    CHECK(memcmp(played->instruction_cycles, whole->instruction_cycles,
                 model->program->code_words * sizeof(double)) == 0);
    for (size_t i = 0; i < whole->schedule->lanes.count; i++)
        CHECK_EQUAL(played->schedule->lanes.items[i].busy, whole->schedule->lanes.items[i].busy);
    CHECK_EQUAL(played->schedule->events.count, whole->schedule->events.count);
    for (uint32_t i = 0; i < whole->schedule->events.count; i++)
        CHECK(is_same_event(played->schedule, whole->schedule, i));
}

TEST(blocks_played_back_alone_have_the_events_that_they_have_among_the_others) {
    unsigned ending = 0;
    for (uint64_t seed = 1; seed <= 24; seed++) {
        Arena *scratch = arena_new(arena);
        const KernelModel *model = vector_kernel(scratch, seed % 2 ? 7 : 60, random_program(scratch, seed));
        uint32_t event_budget = (uint32_t)model->timing->schedule->events.count / (2 + seed % 9) + 1;
        check_playback(scratch, model, event_budget);
        ending += model->outcome == OUTCOME_ENDS;
        arena_free(scratch);
    }
    CHECK(ending > 12);
}
