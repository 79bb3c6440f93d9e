#include "schedule/idle.h"

// An account for each reason, and then these.
enum { ACCOUNT_WORK = REASON_COUNT, ACCOUNT_SYNC, ACCOUNT_DONE, ACCOUNT_COUNT };

typedef struct {
    double cycles, longest_cycles;
    uint32_t longest;
} Account;

typedef struct {
    const Lane *first;
    uint32_t lanes;
    Account accounts[ACCOUNT_COUNT];
} Tally;

static void charge(Account *account, double cycles, uint32_t event) {
    if (cycles <= 0)
        return;
    account->cycles += cycles;
    if (cycles > account->longest_cycles) {
        account->longest_cycles = cycles;
        account->longest = event;
    }
}

static unsigned account_of(const Event *event) {
    if (event->kind == EVENT_STALL || event->kind == EVENT_BLOCKED)
        return event->reason;
    return event->kind == EVENT_SYNC ? ACCOUNT_SYNC : ACCOUNT_WORK;
}

// A gap before an issue is shared out by what the issuing lane did meanwhile, since it may have waited too.
// The events named are then that lane's.
static void charge_gap(const Schedule *schedule, uint32_t index, double from, Account *accounts) {
    const Event *events = schedule->events.items, *event = &events[index];
    if (event->reason != REASON_ISSUE || event->cause == NONE || events[event->cause].lane == event->lane) {
        charge(&accounts[event->reason], schedule_weigh(schedule, from, event->start), index);
        return;
    }
    uint32_t first = schedule->lanes.items[events[event->cause].lane].first, later = index;
    double until = event->start;
    for (uint32_t i = event->cause + 1; i-- > first && until > from; later = i) {
        double start = MIN(MAX(events[i].start, from), until), end = MIN(MAX(events[i].end, start), until);
        charge(&accounts[events[later].reason], schedule_weigh(schedule, end, until), later);
        charge(&accounts[account_of(&events[i]) == ACCOUNT_WORK ? REASON_ISSUE : account_of(&events[i])],
               schedule_weigh(schedule, start, end), i);
        until = start;
    }
    charge(&accounts[events[later].reason], schedule_weigh(schedule, from, until), later);
}

static void tally_lane(const Schedule *schedule, const Lane *lane, Tally *tally) {
    double covered = 0;
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++) {
        const Event *event = &schedule->events.items[i];
        if (event_marks_gap(event))
            continue;
        charge_gap(schedule, i, covered, tally->accounts);
        charge(&tally->accounts[account_of(event)],
               schedule_weigh(schedule, MAX(event->start, covered), event->end), i);
        covered = MAX(covered, event->end);
    }
    charge(&tally->accounts[ACCOUNT_DONE], schedule_weigh(schedule, covered, schedule->cycles), NONE);
    tally->lanes++;
}

static bool is_whole(const Schedule *schedule, const Lane *lane) {
    for (uint32_t i = lane->first; i < lane->first + lane->count; i++)
        if (schedule->events.items[i].kind == EVENT_SUMMARY && !event_marks_gap(&schedule->events.items[i]))
            return false;
    return lane->count > 0;
}

static Share share_of(const Tally *tally, unsigned account) {
    double cycles = tally->accounts[account].cycles / tally->lanes;
    switch (account) {
    case ACCOUNT_WORK:
        return (Share){SHARE_WORK, tally->first->name, tally->first->pipe, REASON_NONE, cycles};
    case ACCOUNT_SYNC: return (Share){SHARE_SYNC, "sync", PIPE_NONE, REASON_NONE, cycles};
    case ACCOUNT_DONE: return (Share){SHARE_DONE, "done", PIPE_NONE, REASON_NONE, cycles};
    default: return (Share){SHARE_WAIT, reason_name((Reason)account), PIPE_NONE, (Reason)account, cycles};
    }
}

static int compare_shares(const void *a, const void *b) {
    const Share *left = &((const IdleShare *)a)->share, *right = &((const IdleShare *)b)->share;
    int by_kind = COMPARE(right->kind == SHARE_WORK, left->kind == SHARE_WORK) +
                  COMPARE(left->kind == SHARE_DONE, right->kind == SHARE_DONE);
    return by_kind ? by_kind : COMPARE(right->cycles, left->cycles);
}

LaneTimes lane_times(Arena *arena, const Schedule *schedule) {
    Names names = {0};
    LIST(Tally) tallies = {0};
    LIST_EACH (lane, schedule->lanes) {
        if (lane->busy <= 0 || !is_whole(schedule, lane))
            continue;
        uint32_t index = names_add(arena, &names, lane->name);
        if (index == tallies.count)
            LIST_ADD(arena, tallies, (Tally){.first = lane});
        tally_lane(schedule, lane, &LIST_AT(tallies, index));
    }
    LaneTimes times = {0};
    LIST_EACH (tally, tallies) {
        LaneTime time = {tally->first->name, tally->first->pipe, tally->lanes};
        for (unsigned account = 0; account < ACCOUNT_COUNT; account++)
            if (tally->accounts[account].cycles > 0)
                LIST_ADD(arena, time.shares,
                         (IdleShare){share_of(tally, account), tally->accounts[account].longest});
        LIST_SORT(arena, time.shares, compare_shares);
        LIST_ADD(arena, times, time);
    }
    return times;
}

IdleShare gap_behind(const Schedule *schedule, uint32_t event) {
    const Event *events = schedule->events.items;
    Tally tally = {&schedule->lanes.items[events[event].lane], 1};
    double covered = 0;
    for (uint32_t i = tally.first->first; i < event; i++)
        covered = MAX(covered, events[i].end);
    charge_gap(schedule, event, covered, tally.accounts);
    unsigned most = 0;
    for (unsigned account = 0; account < ACCOUNT_COUNT; account++)
        if (tally.accounts[account].cycles > tally.accounts[most].cycles)
            most = account;
    return (IdleShare){share_of(&tally, most),
                       tally.accounts[most].cycles > 0 ? tally.accounts[most].longest : NONE};
}
