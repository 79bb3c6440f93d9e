#include "measured/core_logs.h"

#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

// The simulator prints some lines twice, this many cycles apart at most.
enum { REPEATED_FINISH_CYCLES = 8, REPEATED_START_CYCLES = 1 };

static const char *after_digits(const char *at, uint32_t *number) {
    for (*number = 0; isdigit((unsigned char)*at) && *number < LIMIT_BLOCKS; at++)
        *number = *number * 10 + (uint32_t)(*at - '0');
    return at;
}

bool core_name_parts(const char *name, uint32_t *number, CoreKind *kind, uint32_t *sub_block) {
    if (!starts_with_word(name, "core") || !isdigit((unsigned char)name[strlen("core")]))
        return false;
    const char *at = after_digits(name + strlen("core"), number);
    if (*at != '.' && *at != '_')
        return false;
    *kind = starts_with_word(++at, "cubecore") ? CORE_CUBE : CORE_VECTOR;
    const char *word = *kind == CORE_CUBE ? "cubecore" : "veccore";
    if (!starts_with_word(at, word))
        return false;
    after_digits(at + strlen(word), sub_block);
    return true;
}

const char *core_name_in(Arena *arena, const char *path) {
    uint32_t number, sub_block;
    CoreKind kind;
    for (size_t i = strlen(path); i-- > 0;)
        if (core_name_parts(path + i, &number, &kind, &sub_block))
            return format_string(arena, "core%u.%s%u", number, kind == CORE_CUBE ? "cubecore" : "veccore",
                                 sub_block);
    return NULL;
}

static bool name_holds(const SimLog *log, const char *word) {
    return word_in(base_name(log->path), word);
}

const SimLog *core_logs_add(CoreLogs *core, const SimLog *log) {
    // A lone log of no telling name counts as one of starts, so that no values are taken from it.
    bool is_named = name_holds(log, "popped") || name_holds(log, "instr_log");
    bool is_starts = is_named ? name_holds(log, "popped") : !core->starts;
    const SimLog **place = is_starts ? &core->starts : &core->finishes, *displaced = *place;
    *place = log;
    const SimLog *starts = core->starts, *finishes = core->finishes;
    if (starts && finishes && !name_holds(starts, "popped") &&
        starts->lines.items[0].cycle > finishes->lines.items[0].cycle) {
        core->starts = finishes;
        core->finishes = starts;
    }
    return displaced;
}

const SimLog *core_logs_closed(const CoreLogs *core) {
    if (core->finishes && !core->finishes->is_cut_off)
        return core->finishes;
    return core->starts && !core->starts->is_cut_off ? core->starts : NULL;
}

// The starts of one instruction on one pipe, or of one ID, that have no finish yet.
typedef struct {
    uint32_t first, last;
    int64_t surplus; // of starts over finishes
    bool has_finished;
    uint64_t last_finish;
} Queue;

typedef struct {
    Arena *arena, *scratch;
    CoreLogs *core;
    Names track_names;
    Map queue_by_key;
    LIST(Queue) queues;
    uint32_t *next_start;
    uint32_t unpaired;
} Joining;

static Queue *queue_for(Joining *joining, const SimLog *log, const LogLine *line) {
    const char *pipe = log->pipes.list.items[line->pipe];
    uint64_t key =
        hash_mix(hash_mix(0, line->pc), line->id != NONE ? line->id : hash_bytes(pipe, strlen(pipe)));
    uint32_t index = map_number(joining->scratch, &joining->queue_by_key, key);
    if (index == joining->queues.count)
        LIST_ADD(joining->scratch, joining->queues, (Queue){NONE, NONE});
    return &joining->queues.items[index];
}

static uint16_t track_of(Joining *joining, const SimLog *log, const LogLine *line) {
    Recording *recording = joining->core->recording;
    Track track = {joining->core->name, log->pipes.list.items[line->pipe], PIPE_NONE};
    track_for_pipe(track.name, strlen(track.name), &track);
    // Some logs of the 950 put every flag under FLOWCTRL.
    Pipe own = track.pipe == PIPE_FLOWCTRL ? flag_pipe(log->names.list.items[line->name], line->operands)
                                           : PIPE_NONE;
    if (own != PIPE_NONE)
        track = (Track){track.core, pipe_name(own), own};
    uint32_t index = names_add(joining->scratch, &joining->track_names, track.name);
    recording_check_lanes(joining->arena, log->path, index + 1);
    if (index == recording->tracks.count)
        LIST_ADD(joining->arena, recording->tracks, track);
    return (uint16_t)index;
}

static void add_span(Joining *joining, const SimLog *log, const LogLine *line, uint64_t start,
                     EventKind kind) {
    Recording *recording = joining->core->recording;
    RecordedSpan span = {.start = (double)start,
                         .end = (double)line->cycle,
                         .pc = line->pc,
                         .text = line->operands.start,
                         .text_length = line->operands.length,
                         .label =
                             names_add(joining->arena, &recording->labels, log->names.list.items[line->name]),
                         .cause = NONE,
                         .track = track_of(joining, log, line),
                         .kind = kind};
    LIST_ADD(joining->arena, recording->spans, span);
    joining->unpaired += kind == EVENT_UNKNOWN;
}

static void queue_starts(Joining *joining) {
    const SimLog *starts = joining->core->starts, *finishes = joining->core->finishes;
    if (finishes && !finishes->is_cut_off) {
        LIST_EACH (line, starts->lines)
            queue_for(joining, starts, line)->surplus++;
        LIST_EACH (line, finishes->lines)
            queue_for(joining, finishes, line)->surplus--;
    }
    joining->next_start = NEW_ARRAY(joining->scratch, uint32_t, starts->lines.count);
    for (uint32_t i = 0; i < starts->lines.count; i++) {
        const LogLine *line = &starts->lines.items[i];
        Queue *queue = queue_for(joining, starts, line);
        if (queue->surplus > 0 && queue->last != NONE &&
            line->cycle - starts->lines.items[queue->last].cycle <= REPEATED_START_CYCLES) {
            queue->surplus--;
            continue;
        }
        joining->next_start[i] = NONE;
        *(queue->last == NONE ? &queue->first : &joining->next_start[queue->last]) = i;
        queue->last = i;
    }
}

static void add_finish(Joining *joining, uint32_t index) {
    CoreLogs *core = joining->core;
    const LogLine *line = &core->finishes->lines.items[index];
    Queue *queue = queue_for(joining, core->finishes, line);
    const LogLine *start = queue->first == NONE ? NULL : &core->starts->lines.items[queue->first];
    bool is_paired = start && start->cycle <= line->cycle;
    bool follows_closely = core->starts && (start || !core->starts->is_cut_off) &&
                           line->cycle - queue->last_finish <= REPEATED_FINISH_CYCLES;
    if (!is_paired && queue->has_finished && (line->id != NONE || follows_closely))
        return;
    queue->has_finished = true;
    queue->last_finish = line->cycle;
    if (is_paired)
        queue->first = joining->next_start[queue->first];
    add_span(joining, core->finishes, line, is_paired ? start->cycle : line->cycle,
             is_paired ? EVENT_WORK : EVENT_UNKNOWN);
    LIST_ADD(joining->arena, core->executions, index);
}

static void add_unfinished(Joining *joining) {
    const SimLog *starts = joining->core->starts;
    LIST_EACH (queue, joining->queues)
        for (uint32_t i = queue->first; i != NONE; i = joining->next_start[i])
            add_span(joining, starts, &starts->lines.items[i], starts->lines.items[i].cycle, EVENT_UNKNOWN);
}

static void note_damage(Arena *arena, Recording *recording, const SimLog *log) {
    if (log->is_cut_off)
        LIST_ADD(arena, recording->notes,
                 say(arena, "%s is cut off after %s instructions, so it is shown as far as it goes.",
                     log->path, grouped(arena, log->lines.count)));
    if (log->bad_lines)
        LIST_ADD(arena, recording->notes,
                 say(arena,
                     "%s has lines that are no instructions, which were passed over: %u, from line %u.",
                     log->path, log->bad_lines, log->first_bad_line));
    recording->is_cut_off |= log->is_cut_off;
}

static void add_notes(Arena *arena, const CoreLogs *core, uint32_t unpaired) {
    Recording *recording = core->recording;
    if (core->starts)
        note_damage(arena, recording, core->starts);
    if (core->finishes)
        note_damage(arena, recording, core->finishes);
    if (recording->lacks_lengths)
        LIST_ADD(
            arena, recording->notes,
            say(arena,
                "%s is one log of a pair, so its instructions have a time but no length. Open the core's "
                "instr_log.dump and instr_popped_log.dump together.",
                recording->path));
    else if (unpaired)
        LIST_ADD(arena, recording->notes,
                 say(arena, "Instructions of %s that are in only one of its two logs have no length: %s.",
                     core->name, grouped(arena, unpaired)));
}

void core_logs_join(Arena *arena, CoreLogs *core) {
    core->recording = NEW(arena, Recording);
    *core->recording = (Recording){.path = (core->finishes ? core->finishes : core->starts)->path,
                                   .in_cycles = true,
                                   .is_simulated = true,
                                   .lacks_lengths = !core->starts || !core->finishes,
                                   .basis = BASIS_MEASURED};
    Joining joining = {.arena = arena, .scratch = arena_new(arena), .core = core};
    if (core->starts)
        queue_starts(&joining);
    for (uint32_t i = 0; core->finishes && i < core->finishes->lines.count; i++)
        add_finish(&joining, i);
    if (core->starts)
        add_unfinished(&joining);
    arena_free(joining.scratch);
    recording_link_flags(arena, core->recording);
    add_notes(arena, core, joining.unpaired);
}
