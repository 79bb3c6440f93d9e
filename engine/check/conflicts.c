#include "check/conflicts.h"

#include "chip/units.h"

enum { MAX_CONFLICTS = 4096, SEARCHED_WRITES = 8, PARTY_EFFORT = 12 };

static const Touch *touch_of(const Party *party) {
    return party->covering.touch;
}

// NULL for a transfer.
static const CachedLine *line_of(const ConflictFinder *finder, const Party *party) {
    return touch_of(party)->line == NONE ? NULL : &finder->touches->lines.items[touch_of(party)->line];
}

bool party_precedes(const ConflictFinder *finder, const Party *first, const Party *other) {
    return moment_follows(finder->order, &other->moment, touch_of(first)->place);
}

static Relation relation_of(const Moment *a, const Moment *b) {
    return a->first_trace != b->first_trace   ? OTHER_BLOCK
           : a->place.trace != b->place.trace ? SAME_BLOCK
           : a->track != b->track             ? SAME_CORE
                                              : SAME_PIPE;
}

static Place write_seen_by(const ConflictFinder *finder, const Party *reader, const Party *rival) {
    const Party *party = reader;
    for (unsigned left = SEARCHED_WRITES; left > 0 && party-- > finder->parties.items; left--)
        if (party != rival && touch_of(party)->kind == TOUCH_WRITE && party_precedes(finder, party, reader))
            return touch_of(party)->place;
    return (Place){NONE, 0};
}

static bool is_padding_of(const ConflictFinder *finder, const Party *reader) {
    Extent piece = reader->covering.piece;
    return piece.end - finder->range.start < BLOCK_BYTES && (piece.end - piece.start) % BLOCK_BYTES == 0;
}

static uint8_t operand_marks(const ConflictFinder *finder, const Party *party) {
    const Op *op = place_op(finder->run, touch_of(party)->place);
    bool is_exact = finder->touches->patterns.items[touch_of(party)->pattern].is_exact;
    return op->address_marks | op->shape_marks | (is_exact ? 0 : MARK_INEXACT);
}

static void add_meeting(Conflict *conflict, Meeting meeting) {
    Meeting *first = conflict->samples;
    conflict->bytes += meeting.bytes;
    if (conflict->count == 1 && is_same_place(first->earlier, meeting.earlier) &&
        is_same_place(first->later, meeting.later)) {
        first->first_bytes += first->address + first->first_bytes == meeting.address ? meeting.bytes : 0;
        first->bytes += meeting.bytes; // another burst of the same two
        return;
    }
    uint64_t index = conflict->count++;
    conflict->samples[MIN(index, MEETING_SAMPLES - 1)] = meeting;
    if (index >= MEETING_SAMPLES && (index & (index - 1)) == 0)
        conflict->samples[1 + __builtin_ctzll(index) % (MEETING_SAMPLES - 2)] = meeting;
}

static void note(ConflictFinder *finder, ConflictKind kind, const Party *a, const Party *b) {
    const Run *run = finder->run;
    GlobalCheck *check = finder->check;
    const Party *reader = touch_of(a)->kind == TOUCH_READ ? a : touch_of(b)->kind == TOUCH_READ ? b : NULL;
    uint64_t bytes = finder->range.end - finder->range.start;
    uint8_t operands = operand_marks(finder, a) | operand_marks(finder, b);
    Meeting meeting = {touch_of(a)->place,
                       touch_of(b)->place,
                       reader ? write_seen_by(finder, reader, reader == a ? b : a) : (Place){NONE, 0},
                       finder->range.start,
                       bytes,
                       bytes};
    Conflict conflict = {kind,
                         !reader       ? WRITE_AFTER_WRITE
                         : reader == a ? WRITE_AFTER_READ
                                       : READ_AFTER_WRITE,
                         relation_of(&a->moment, &b->moment),
                         operands | a->moment.marks | b->moment.marks | path_marks(run, meeting.earlier) |
                             path_marks(run, meeting.later),
                         operands,
                         kind == CONFLICT_RACE && reader && is_padding_of(finder, reader),
                         (uint32_t)(run_buffer_near(run, meeting.address) - run->buffers.items)};
    uint64_t key = hash_mix(
        (uint64_t)place_op(run, meeting.earlier)->code_index << 32 | place_op(run, meeting.later)->code_index,
        (uint64_t)conflict.buffer << 48 | (uint64_t)conflict.marks << 40 | (uint64_t)operands << 32);
    key = hash_mix(key, kind | conflict.relation << 4 | conflict.may_be_padding << 8 |
                            (meeting.seen.trace == NONE) << 9);
    uint32_t index = map_get(&finder->conflicts_by_key, key);
    if (index == NONE && check->conflicts.count == MAX_CONFLICTS) {
        check->has_order = false;
        return;
    }
    if (index == NONE) {
        index = (uint32_t)check->conflicts.count;
        map_put(finder->scratch, &finder->conflicts_by_key, key, index);
        LIST_ADD(finder->arena, check->conflicts, conflict);
    }
    add_meeting(&LIST_AT(check->conflicts, index), meeting);
}

// The operation after which its bytes are in global memory; its position is NONE if there is none.
static Place landing_of(const ConflictFinder *finder, const Party *writer) {
    const CachedLine *line = line_of(finder, writer);
    return line ? line->flush : touch_of(writer)->place;
}

static bool has_landed(const ConflictFinder *finder, const Party *writer, const Moment *moment) {
    Place landing = landing_of(finder, writer);
    return landing.position != NONE && moment_follows(finder->order, moment, landing);
}

static bool fills_after(ConflictFinder *finder, const Party *scalar, const Party *writer) {
    const CachedLine *line = line_of(finder, scalar);
    Moment fill;
    return !line || !chip_moment(finder->order, line->fill, &fill) || has_landed(finder, writer, &fill);
}

// Where the bytes themselves are shared, their own accesses tell what is wrong.
static bool shares_stored_bytes(const ConflictFinder *finder, const Party *a, const Party *b) {
    const CachedLine *line = line_of(finder, a) ? line_of(finder, a) : line_of(finder, b);
    if (line_of(finder, a) && line_of(finder, b))
        return line->stored == line_of(finder, b)->stored;
    uint64_t range = UINT64_MAX >> (CACHE_LINE_BYTES - (finder->range.end - finder->range.start));
    return line->stored >> (finder->range.start - line->address) & range;
}

// Kernels with more blocks than cores give a later block the workspace of one that has probably ended.
static bool reuses_workspace(const ConflictFinder *finder, const Party *a, const Party *b) {
    const Run *run = finder->run;
    uint32_t one = run->traces.items[a->moment.place.trace].block,
             other = run->traces.items[b->moment.place.trace].block;
    return MAX(one, other) - MIN(one, other) >= run_resident_blocks(run) &&
           tensor_is_workspace(run_buffer_near(run, finder->range.start));
}

static void judge(ConflictFinder *finder, const Party *a, const Party *b) {
    Relation relation = relation_of(&a->moment, &b->moment);
    finder->effort++;
    if (relation == SAME_PIPE && (line_of(finder, a) || a->moment.ordinal == b->moment.ordinal ||
                                  b->moment.ordinal - a->moment.ordinal > OPERATIONS_IN_FLIGHT))
        return;
    if (relation == OTHER_BLOCK && reuses_workspace(finder, a, b)) {
        finder->check->reuses_workspace = true;
        return;
    }
    bool a_writes = touch_of(a)->kind != TOUCH_READ, b_writes = touch_of(b)->kind != TOUCH_READ;
    if (touch_of(a)->kind == TOUCH_WRITE_BACK || touch_of(b)->kind == TOUCH_WRITE_BACK) {
        if (!shares_stored_bytes(finder, a, b) &&
            !(has_landed(finder, a, &b->moment) && fills_after(finder, b, a)))
            note(finder, CONFLICT_LINE, a, b);
    } else if (!party_precedes(finder, a, b)) {
        note(finder, CONFLICT_RACE, a, b);
    } else if (a_writes && line_of(finder, a) && !has_landed(finder, a, &b->moment)) {
        note(finder, CONFLICT_UNFLUSHED, a, b);
    } else if (!b_writes && !fills_after(finder, b, a)) {
        note(finder, CONFLICT_CACHED, a, b);
    }
}

static void judge_all(ConflictFinder *finder, Indexes earlier, const Party *party) {
    LIST_EACH (index, earlier)
        if (finder->effort < LIMIT_SWEEP_EFFORT)
            judge(finder, &finder->parties.items[*index], party);
}

// A pipe finishes in order, so its last stands for those before.
static void join_group(ConflictFinder *finder, Indexes *group, const Party *party) {
    if (group->count &&
        relation_of(&finder->parties.items[LIST_LAST(*group)].moment, &party->moment) == SAME_PIPE)
        group->count--;
    LIST_ADD(finder->scratch, *group, (uint32_t)(party - finder->parties.items));
}

static int compare_ranks(const void *a, const void *b) {
    const Moment *left = &((const Party *)a)->moment, *right = &((const Party *)b)->moment;
    return left->rank != right->rank ? COMPARE(left->rank, right->rank)
                                     : COMPARE(left->place.trace, right->place.trace);
}

static void start_order(ConflictFinder *finder) {
    const Run *run = finder->run;
    bool *is_asked = NEW_ARRAY(finder->scratch, bool, run->program->code_words);
    LIST_EACH (touch, finder->touches->list)
        is_asked[place_op(run, touch->place)->code_index] = true;
    LIST_EACH (line, finder->touches->lines)
        is_asked[place_op(run, line->fill)->code_index] = true;
    finder->order = chip_order_new(finder->scratch, run, is_asked, !finder->touches->lacks_trips);
}

// Reads need no order among themselves, nor do atomics. Among write-backs, transfers are like reads.
uint64_t find_conflicts(ConflictFinder *finder, Extent range, const Covering *coverings, size_t count) {
    if (!finder->order)
        start_order(finder);
    finder->range = range;
    finder->effort = count * PARTY_EFFORT;
    finder->parties.count = finder->readers.count = finder->adders.count = 0;
    bool is_of_lines = false;
    for (size_t i = 0; i < count; i++) {
        Party party = {coverings[i]};
        is_of_lines |= coverings[i].touch->kind == TOUCH_WRITE_BACK;
        if (chip_moment(finder->order, coverings[i].touch->place, &party.moment))
            LIST_ADD(finder->scratch, finder->parties, party);
    }
    Party *parties = finder->parties.items;
    if (finder->parties.count == 2 && compare_ranks(&parties[0], &parties[1]) > 0) {
        Party first = parties[1]; // sorting would take memory, for what is by far the commonest case
        parties[1] = parties[0];
        parties[0] = first;
    }
    LIST_SORT(finder->scratch, finder->parties, compare_ranks);
    const Party *writer = NULL;
    LIST_EACH (party, finder->parties) {
        TouchKind kind =
            is_of_lines && touch_of(party)->kind != TOUCH_WRITE_BACK ? TOUCH_READ : touch_of(party)->kind;
        if (writer)
            judge(finder, writer, party);
        if (kind != TOUCH_READ)
            judge_all(finder, finder->readers, party);
        if (kind != TOUCH_ATOMIC)
            judge_all(finder, finder->adders, party);
        if (kind == TOUCH_READ || kind == TOUCH_ATOMIC) {
            join_group(finder, kind == TOUCH_READ ? &finder->readers : &finder->adders, party);
        } else {
            writer = party;
            finder->readers.count = finder->adders.count = 0;
        }
    }
    return finder->effort;
}
