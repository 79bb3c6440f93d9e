// Accesses to global memory that nothing orders, or that the scalar unit's cache gets between.
#include "check/provenance.h"
#include "findings/duplicate_work.h"
#include "findings/race.h"
#include "findings/tensors.h"

enum { PROVENANCE_EFFORT = 20000000, LINES_THAT_STAY = 64 };

typedef struct {
    Checks *checks;
    uint64_t effort;
    Map by_kind; // to indexes in Checks.builders
    uint32_t unsure_count, first_unsure;
} Conflicts;

// A read that races with a write is harmless if the write only repeats one that the read is sure to follow.
static ValueMatch match_of(Conflicts *conflicts, const Conflict *conflict) {
    const Checks *checks = conflicts->checks;
    if (conflict->kind == CONFLICT_LINE ||
        (conflict->hazard != WRITE_AFTER_WRITE && conflict->samples[0].seen.trace == NONE))
        return VALUES_DIFFER;
    ValueMatch worst = VALUES_EQUAL;
    for (unsigned i = 0; i < 2 * MIN(conflict->count, MEETING_SAMPLES) && worst != VALUES_DIFFER; i++) {
        const Meeting *meeting = &conflict->samples[i / 2];
        ValueMatch match =
            compare_written_values(checks->run, checks->global->uses.buffers,
                                   conflict->hazard == WRITE_AFTER_READ ? meeting->seen : meeting->earlier,
                                   conflict->hazard == READ_AFTER_WRITE ? meeting->seen : meeting->later,
                                   meeting->address + i % 2 * (meeting->first_bytes - 1), &conflicts->effort);
        worst = MAX(worst, match);
    }
    return worst;
}

// The first meeting in words, with the one who writes first.
typedef struct {
    const char *writer, *other, *size, *place;
} Wording;

static Dependency dependency_of(const Conflict *conflict) {
    const Meeting *meeting = conflict->samples;
    return (Dependency){
        meeting->earlier, .hazard = conflict->hazard, SPACE_GM, meeting->address, meeting->bytes, true};
}

static Wording wording_of(Checks *checks, const Conflict *conflict) {
    const Meeting *meeting = conflict->samples;
    Dependency dependency = dependency_of(conflict);
    bool reads_first = conflict->hazard == WRITE_AFTER_READ;
    return (Wording){
        place_text(checks, reads_first ? meeting->later : meeting->earlier),
        place_text(checks, reads_first ? meeting->earlier : meeting->later),
        byte_size(checks->arena, meeting->bytes),
        conflict->kind == CONFLICT_LINE
            ? range_text(checks, (Extent){meeting->address, meeting->address + meeting->first_bytes})
            : dependency_place(checks->arena, checks->run, meeting->later, &dependency)};
}

static bool is_between_kinds(const Run *run, const Conflict *conflict) {
    return conflict->relation == SAME_BLOCK && run->traces.items[conflict->samples->earlier.trace].kind !=
                                                   run->traces.items[conflict->samples->later.trace].kind;
}

static const char *sync_remedy(Checks *checks, const Conflict *conflict) {
    Arena *arena = checks->arena;
    const Meeting *meeting = conflict->samples;
    if (is_between_kinds(checks->run, conflict))
        return say(arena, "Use CrossCoreSetFlag and CrossCoreWaitFlag in both directions: one flag for data "
                          "that is ready, and one for space that is free.");
    if (conflict->hazard != WRITE_AFTER_WRITE ||
        (place_op(checks->run, meeting->earlier)->modes | place_op(checks->run, meeting->later)->modes) &
            MODE_ATOMIC)
        return say(arena, "Put SyncAll between the two, or give each core bytes of its own.");
    if (meeting->first_bytes < BLOCK_BYTES)
        return say(arena, "A store that is rounded up to 32 bytes runs into the next core's part. Store it "
                          "with DataCopyPad, which takes a length in bytes.");
    if (conflict->relation == SAME_BLOCK)
        return say(arena, "Give each vector core bytes of its own: their offsets must differ by "
                          "GetSubBlockIdx, which GetBlockIdx includes.");
    return say(arena, "Give each block bytes of its own, or keep SetAtomicAdd on for the store if they are "
                      "meant to add up.");
}

static FindingBuilder *report_race(Checks *checks, const Conflict *conflict, ValueMatch match,
                                   uint8_t marks) {
    Arena *arena = checks->arena;
    Wording words = wording_of(checks, conflict);
    bool both_write = conflict->hazard == WRITE_AFTER_WRITE;
    const char *message = both_write
                              ? say(arena, "%s and %s both write %s from %s, in no fixed order.",
                                    words.writer, words.other, words.size, words.place)
                              : say(arena, "%s writes %s from %s that %s reads, and no flag orders the two.",
                                    words.writer, words.size, words.place, words.other);
    if (match == VALUES_MAY_DIFFER)
        message = say(arena, "%s That is harmless if the values are the same, which is not known.", message);
    else if (conflict->may_be_padding)
        message =
            say(arena, "%s That is harmless if those bytes are only the padding of its last block.", message);
    return (match == VALUES_MAY_DIFFER || conflict->may_be_padding ? finding_warning : finding_fault)(
        checks, !both_write && is_between_kinds(checks->run, conflict) ? "cross-core-race" : "race", marks,
        message, sync_remedy(checks, conflict));
}

// A cache that is used for much else has probably written the line back by itself.
static bool stays_in_cache(const Run *run, Place store) {
    const Trace *trace = &run->traces.items[store.trace];
    uint64_t last_line = 0;
    unsigned lines = 0, left = 1U << 24;
    for (; store.position < trace->ops.count && lines <= LINES_THAT_STAY && left--;
         store = place_after(run, store)) {
        Region region;
        if (place_pipe(run, store) != PIPE_SCALAR || !place_global_region(run, store, &region))
            continue;
        lines += region.base / CACHE_LINE_BYTES != last_line;
        last_line = region.base / CACHE_LINE_BYTES;
    }
    return lines <= LINES_THAT_STAY;
}

static FindingBuilder *report_stale(Checks *checks, const Conflict *conflict, uint8_t marks) {
    Arena *arena = checks->arena;
    Wording words = wording_of(checks, conflict);
    if (conflict->kind == CONFLICT_CACHED)
        return finding_warning(
            checks, "stale-cache", marks,
            say(arena,
                "%s may read an old value of %s: its cache has held that line since before %s wrote it.",
                words.other, words.place, words.writer),
            say(arena, "Call DataCacheCleanAndInvalid on that address after the wait and before GetValue."));
    bool reads = conflict->hazard == READ_AFTER_WRITE;
    return (reads && stays_in_cache(checks->run, conflict->samples->earlier) ? finding_fault
                                                                             : finding_warning)(
        checks, "stale-cache", marks,
        reads
            ? say(arena, "%s leaves %s in its core's cache, with no DCCI, so %s reads the old value.",
                  words.writer, words.place, words.other)
            : say(arena,
                  "%s leaves %s in its core's cache, with no DCCI, so it may land over what %s writes later.",
                  words.writer, words.place, words.other),
        say(arena, "Call DataCacheCleanAndInvalid on each line after SetValue and before the flag, or build "
                   "the data in UB and copy it."));
}

// Whether it shows depends on when each cache happens to write the line back, so it is a warning.
static FindingBuilder *report_line(Checks *checks, const Conflict *conflict, uint8_t marks) {
    Arena *arena = checks->arena;
    Wording words = wording_of(checks, conflict);
    return finding_warning(checks, conflict->relation == SAME_CORE ? "race" : "cache-line-sharing", marks,
                           say(arena,
                               "%s and %s write to the same 64-byte line, at %s. A scalar store is written "
                               "back as a whole line, so one may undo the other.",
                               words.writer, words.other, words.place),
                           say(arena, "Give each core's SetValue whole lines of 64 bytes, or gather the "
                                      "values in UB and store them with DataCopyPad."));
}

static FindingBuilder *report(Checks *checks, const Conflict *conflict, ValueMatch match, uint8_t marks) {
    const Meeting *meeting = conflict->samples;
    Dependency dependency = dependency_of(conflict);
    if (conflict->kind == CONFLICT_RACE && conflict->relation <= SAME_CORE)
        return report_race_in_core(checks, meeting->later, &dependency, marks);
    FindingBuilder *builder = conflict->kind == CONFLICT_RACE   ? report_race(checks, conflict, match, marks)
                              : conflict->kind == CONFLICT_LINE ? report_line(checks, conflict, marks)
                                                                : report_stale(checks, conflict, marks);
    finding_add_place(checks, builder,
                      conflict->hazard == WRITE_AFTER_READ ? meeting->later : meeting->earlier);
    finding_add_place(checks, builder,
                      conflict->hazard == WRITE_AFTER_READ ? meeting->earlier : meeting->later);
    return builder;
}

// One missing flag makes many conflicts, so those of a kind in one buffer are one finding.
static uint64_t kind_key(const Run *run, const Conflict *conflict, ValueMatch match, uint8_t marks) {
    const Meeting *meeting = conflict->samples;
    bool is_in_core = conflict->relation <= SAME_CORE;
    unsigned sides = is_in_core
                         ? place_pipe(run, meeting->earlier) << 4 | place_pipe(run, meeting->later)
                         : (conflict->hazard == WRITE_AFTER_WRITE) << 1 | is_between_kinds(run, conflict);
    return (uint64_t)conflict->buffer << 32 | (uint32_t)marks << 24 | sides << 8 | match << 4 |
           is_in_core << 3 | (conflict->may_be_padding && !is_in_core) << 2 | conflict->kind;
}

static void add_conflict(Conflicts *conflicts, const Conflict *conflict, ValueMatch match, uint8_t marks) {
    Checks *checks = conflicts->checks;
    const Meeting *meeting = conflict->samples;
    uint64_t key = kind_key(checks->run, conflict, match, marks);
    if (map_get(&conflicts->by_kind, key) == NONE) {
        map_put(checks->scratch, &conflicts->by_kind, key, (uint32_t)checks->builders.count);
        finding_set_tensor(checks, report(checks, conflict, match, marks),
                           (Extent){meeting->address, meeting->address + meeting->first_bytes});
    }
    FindingBuilder *builder = LIST_AT(checks->builders, map_get(&conflicts->by_kind, key));
    builder->finding.count += conflict->count;
    finding_add_instruction(checks, builder, place_op(checks->run, meeting->later)->code_index);
}

static void finish(Checks *checks, void *state) {
    (void)state;
    Conflicts conflicts = {checks, PROVENANCE_EFFORT};
    Repetition *repetitions = NEW_ARRAY(checks->scratch, Repetition, checks->run->buffers.count);
    LIST_EACH (conflict, checks->global->conflicts) {
        uint8_t marks = conflict->marks | (conflict->relation == OTHER_BLOCK ? launch_marks(checks) : 0);
        // Within a core, a way through the code that is guessed still shows a missing flag.
        if (is_guesswork(checks, conflict->relation <= SAME_CORE ? conflict->operand_marks : marks) ||
            conflict->operand_marks & MARK_INEXACT) {
            if (conflicts.unsure_count++ == 0)
                conflicts.first_unsure = place_op(checks->run, conflict->samples->later)->code_index;
            continue;
        }
        ValueMatch match = match_of(&conflicts, conflict);
        Repetition *repetition = &repetitions[conflict->buffer];
        if (match != VALUES_EQUAL)
            add_conflict(&conflicts, conflict, match, marks);
        if (conflict->kind == CONFLICT_RACE && conflict->relation >= SAME_BLOCK)
            repetition_add(repetition, conflict, match == VALUES_EQUAL, marks);
    }
    report_duplicate_work(checks, repetitions);
    if (conflicts.unsure_count)
        note_unchecked(checks, say(checks->arena,
                                   "Whether %s races in global memory is not known, since that depends on "
                                   "tensor contents or assumed arguments (such pairs: %u).",
                                   instruction_text(checks, conflicts.first_unsure), conflicts.unsure_count));
    if (checks->global->reuses_workspace)
        note_unchecked(checks, say(checks->arena,
                                   "Blocks that are %u or more apart share bytes of the workspace. They are "
                                   "taken never to run at once.",
                                   run_resident_blocks(checks->run)));
    if (!checks->global->has_order)
        note_incomplete(
            checks,
            say(checks->arena,
                "The launch is too large to check all its accesses to global memory for races and gaps."));
}

const Rule GLOBAL_CONFLICTS_RULE = {.finish = finish};
