#include "dwarf/line_costs.h"

#include "base/map.h"

typedef struct {
    Arena *arena, *scratch;
    CodeCosts code;
    LineCosts costs;
    Map by_place;
    Indexes last_word; // for each line; one line can stand in several frames of one instruction
} Tally;

static uint32_t line_index(Tally *tally, const SourceFrame *frame, uint32_t word) {
    uint64_t place = (uint64_t)frame->file << 32 | frame->line;
    uint32_t index = map_get(&tally->by_place, place);
    if (index < tally->last_word.count)
        return index;
    index = (uint32_t)tally->last_word.count;
    map_put(tally->scratch, &tally->by_place, place, index);
    LIST_ADD(tally->scratch, tally->last_word, NONE);
    LIST_ADD(
        tally->arena, tally->costs.lines,
        (LineCost){.file = frame->file, .line = frame->line, .function = frame->function, .costliest = word});
    return index;
}

static double cycles_of(const Tally *tally, uint32_t word) {
    return tally->code.cycles ? tally->code.cycles[word] : 0;
}

static void add_frame(Tally *tally, const SourceFrame *frame, uint32_t word, bool is_charged) {
    uint32_t index = line_index(tally, frame, word);
    LineCost *line = &tally->costs.lines.items[index];
    double cycles = cycles_of(tally, word);
    line->cycles += is_charged ? cycles : 0;
    line->inclusive_cycles += tally->last_word.items[index] == word ? 0 : cycles;
    tally->last_word.items[index] = word;
    if (is_charged && !line->is_charged) {
        line->is_charged = true;
        line->executions = 0;
        line->costliest = word;
    }
    if (is_charged != line->is_charged)
        return;
    if (tally->code.executions)
        line->executions = MAX(line->executions, tally->code.executions[word]);
    if (cycles > cycles_of(tally, line->costliest))
        line->costliest = word;
}

static int by_place(const void *a, const void *b) {
    const LineCost *left = a, *right = b;
    return left->file != right->file ? COMPARE(left->file, right->file) : COMPARE(left->line, right->line);
}

LineCosts line_costs(Arena *arena, const DebugInfo *info, CodeCosts code) {
    Tally tally = {.arena = arena, .scratch = arena_new(arena), .code = code};
    SourceFrames frames = {0};
    for (uint32_t word = 0; word < code.words; word++) {
        dwarf_frames(tally.scratch, info, code.base + 4 * (uint64_t)word, &frames);
        const SourceFrame *charged = dwarf_charged_frame(info, frames);
        tally.costs.cycles += cycles_of(&tally, word);
        tally.costs.unplaced_cycles += charged ? 0 : cycles_of(&tally, word);
        LIST_EACH (frame, frames)
            if (frame->file != NONE && frame->line)
                add_frame(&tally, frame, word, frame == charged);
    }
    LIST_SORT(tally.scratch, tally.costs.lines, by_place);
    arena_free(tally.scratch);
    return tally.costs;
}
