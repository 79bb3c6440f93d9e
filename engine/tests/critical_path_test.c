#include "schedule/idle.h"
#include "tests/support/check.h"

enum { SCALAR, LOAD, COMPUTE };

static Schedule *three_lanes(Arena *arena) {
    Schedule *schedule = schedule_new(arena, "modelled", "Modelled", BASIS_MODELLED, 0);
    schedule_add_lane(arena, schedule, "core 0", "SCALAR", PIPE_SCALAR);
    schedule_add_lane(arena, schedule, "core 0", "MTE2", PIPE_MTE2);
    schedule_add_lane(arena, schedule, "core 0", "VECTOR", PIPE_VECTOR);
    return schedule;
}

static uint32_t add(Arena *arena, Schedule *schedule, uint16_t lane, double start, double end, uint32_t cause,
                    Reason reason) {
    Event event = schedule_event(arena, schedule, lane, "work", start, end);
    event.cause = cause;
    event.reason = reason;
    return schedule_add(arena, schedule, event);
}

static const char *shares_of(Arena *arena, Schedule *schedule) {
    schedule_finish(arena, schedule);
    CriticalPath path = critical_path(arena, schedule);
    Text text = text_new(arena);
    LIST_EACH (share, path.shares)
        text_printf(&text, "%s=%g ", share->name, share->cycles);
    return text_string(&text);
}

TEST(a_running_cause_counts_until_its_successor_starts_and_a_gap_goes_to_the_reason) {
    Schedule *schedule = three_lanes(arena);
    uint32_t issue = add(arena, schedule, SCALAR, 2, 90, NONE, REASON_OVERHEAD);
    uint32_t load = add(arena, schedule, LOAD, 10, 110, issue, REASON_ISSUE);
    add(arena, schedule, COMPUTE, 115, 145, load, REASON_FLAG);
    CHECK_STRING(shares_of(arena, schedule), "MTE2=100 VECTOR=30 SCALAR=8 flag=5 overhead=2 ");
    CHECK_STRING(busiest_lane(schedule)->name, "MTE2");
}

TEST(a_stall_counts_for_its_reason_and_not_for_its_lane) {
    Schedule *schedule = three_lanes(arena);
    uint32_t stall = add(arena, schedule, SCALAR, 0, 40, NONE, REASON_CACHE_MISS);
    schedule->events.items[stall].kind = EVENT_STALL;
    add(arena, schedule, SCALAR, 40, 50, stall, REASON_IN_ORDER);
    CHECK_STRING(shares_of(arena, schedule), "cache-miss=40 SCALAR=10 ");
}

TEST(events_that_name_each_other_end_the_path) {
    Schedule *schedule = three_lanes(arena);
    add(arena, schedule, LOAD, 5, 5, 1, REASON_NONE);
    add(arena, schedule, COMPUTE, 5, 25, 0, REASON_FLAG);
    CHECK_STRING(shares_of(arena, schedule), "VECTOR=20 none=5 ");
}

TEST(an_empty_schedule_has_no_path) {
    Schedule *schedule = three_lanes(arena);
    CHECK_STRING(shares_of(arena, schedule), "");
    CHECK(busiest_lane(schedule) == NULL);
}

TEST(each_gap_of_a_lane_goes_to_what_the_next_event_waited_for) {
    Schedule *schedule = three_lanes(arena);
    add(arena, schedule, LOAD, 0, 100, NONE, REASON_NONE);
    add(arena, schedule, COMPUTE, 4, 10, NONE, REASON_ISSUE);
    add(arena, schedule, COMPUTE, 8, 14, NONE, REASON_IN_ORDER);
    add(arena, schedule, COMPUTE, 20, 30, NONE, REASON_FLAG);
    uint32_t longest = add(arena, schedule, COMPUTE, 70, 80, NONE, REASON_FLAG);
    schedule_finish(arena, schedule);
    LaneTime vector = lane_times(arena, schedule).items[1];
    Text text = text_new(arena);
    LIST_EACH (idle, vector.shares)
        text_printf(&text, "%s=%g ", idle->share.name, idle->share.cycles);
    CHECK_STRING(text_string(&text), "VECTOR=30 flag=46 issue=4 done=20 ");
    CHECK_EQUAL(vector.shares.items[1].longest, longest);
}

TEST(a_late_issue_is_blamed_on_what_held_the_scalar_unit) {
    Schedule *schedule = three_lanes(arena);
    add(arena, schedule, SCALAR, 0, 5, NONE, REASON_NONE);
    uint32_t resumed = add(arena, schedule, SCALAR, 90, 120, NONE, REASON_BARRIER);
    uint32_t load = add(arena, schedule, LOAD, 100, 130, resumed, REASON_ISSUE);
    schedule_finish(arena, schedule);
    IdleShare gap = gap_behind(schedule, load);
    CHECK_STRING(gap.share.name, "barrier");
    CHECK_EQUAL(gap.share.cycles, 85);
    CHECK_EQUAL(gap.longest, resumed);
    CHECK_EQUAL(lane_times(arena, schedule).items[1].shares.items[2].share.cycles, 15);
}
