#include "explain/basic_blocks.h"

#include "base/map.h"
#include "explain/path_cursor.h"
#include "isa/tracker.h"

enum { DISTANCE_INSTRUCTIONS = 6 };

// Until the blocks are known, transfers are between slots.
typedef struct {
    Arena *arena;
    const Program *program;
    uint32_t first, end;
    BasicBlocks result;
    Map by_ends;
} Finder;

// The compiler builds a far distance in the few instructions before its jump.
static bool far_distance(const Program *program, uint32_t slot, uint32_t *words) {
    uint32_t first = slot;
    while (first > 0 && slot - first < DISTANCE_INSTRUCTIONS &&
           !path_is_branch(program->code[first - 1].operation))
        first--;
    Tracker tracker = {0};
    for (; first < slot; first++)
        tracker_step(&tracker, program, first);
    *words = (uint32_t)tracker.values[program->code[slot].t];
    return tracker.known >> program->code[slot].t & 1;
}

uint32_t branch_target(const Program *program, uint32_t slot) {
    const Instruction *instruction = &program->code[slot];
    uint32_t words = (uint32_t)instruction->offset;
    if (!operation_has(instruction->operation, HAS_TARGET) ||
        (instruction->flags & TARGET_IN_REGISTER && !far_distance(program, slot, &words)))
        return NONE;
    return slot + words < program->slots ? slot + words : NONE;
}

static bool is_jump(Operation operation) {
    return path_is_branch(operation) && !operation_has(operation, CALLS) && operation != OP_RET;
}

static bool falls_through(Operation operation) {
    return operation != OP_JUMP && operation != OP_JUMPR && operation != OP_RET && operation != OP_END &&
           operation != OP_TRAP;
}

static bool is_inside(const Finder *finder, uint32_t slot) {
    return slot >= finder->first && slot < finder->end;
}

static void add_transfer(Finder *finder, uint32_t from, uint32_t to, uint64_t taken) {
    if (!is_inside(finder, to) || finder->program->code[to].length == 0)
        return;
    uint64_t key = (uint64_t)from * finder->end + to;
    size_t index = map_get(&finder->by_ends, key);
    if (index >= finder->result.transfers.count) {
        index = finder->result.transfers.count;
        map_put(finder->arena, &finder->by_ends, key, (uint32_t)index);
        LIST_ADD(finder->arena, finder->result.transfers, (Transfer){from, to, 0});
    }
    finder->result.transfers.items[index].taken += taken;
}

static uint32_t slot_after(const Program *program, uint32_t slot) {
    return slot + MAX(program->code[slot].length / WORD_BYTES, 1);
}

static void add_written_jumps(Finder *finder, const Run *run) {
    uint32_t loop_body = NONE;
    for (uint32_t slot = finder->first; slot < finder->end; slot++) {
        Operation operation = finder->program->code[slot].operation;
        if (operation == OP_LOOP)
            loop_body = slot_after(finder->program, slot);
        if (!is_jump(operation))
            continue;
        uint32_t target = operation == OP_ENDLOOP ? loop_body : branch_target(finder->program, slot);
        finder->result.unknown_jumps += target == NONE && !(run && run->executions[slot]);
        add_transfer(finder, slot, target, 0);
        if (falls_through(operation))
            add_transfer(finder, slot, slot_after(finder->program, slot), 0);
    }
}

static void add_taken_jumps(Finder *finder, const Run *run) {
    const uint32_t *copies = run_trace_copies(finder->arena, run);
    for (size_t i = 0; i < run->traces.count; i++)
        for (PathCursor cursor = path_cursor(run, &run->traces.items[i], UINT64_MAX);
             copies[i] && path_step(&cursor);)
            if (is_inside(finder, cursor.slot) && is_jump(cursor.instruction->operation))
                add_transfer(finder, cursor.slot, cursor.next_slot, copies[i]);
}

static void cut_into_blocks(Finder *finder, const Run *run, uint32_t *block_of) {
    bool *is_target = NEW_ARRAY(finder->arena, bool, finder->end - finder->first);
    LIST_EACH (transfer, finder->result.transfers)
        is_target[transfer->to - finder->first] = true;
    uint32_t previous = NONE; // if it leads only to this slot
    for (uint32_t slot = finder->first; slot < finder->end; slot++) {
        const Instruction *instruction = &finder->program->code[slot];
        if (instruction->length == 0)
            continue;
        if (previous == NONE || is_target[slot - finder->first]) {
            if (previous != NONE)
                add_transfer(finder, previous, slot, run ? run->executions[previous] : 0);
            LIST_ADD(finder->arena, finder->result.blocks, (BasicBlock){slot, slot, 0});
        }
        LIST_LAST(finder->result.blocks).end = slot + 1;
        LIST_LAST(finder->result.blocks).instructions++;
        block_of[slot - finder->first] = (uint32_t)finder->result.blocks.count - 1;
        previous = is_jump(instruction->operation) || !falls_through(instruction->operation) ? NONE : slot;
    }
}

BasicBlocks basic_blocks(Arena *arena, const Program *program, const Function *function, const Run *run) {
    Finder finder = {arena, program, program_slot(program, function->address)};
    if (finder.first == NONE)
        return finder.result;
    finder.end = (uint32_t)MIN(finder.first + function->size / WORD_BYTES, program->slots);
    add_written_jumps(&finder, run);
    if (run)
        add_taken_jumps(&finder, run);
    uint32_t *block_of = NEW_ARRAY(arena, uint32_t, finder.end - finder.first);
    cut_into_blocks(&finder, run, block_of);
    LIST_EACH (transfer, finder.result.transfers) {
        transfer->from = block_of[transfer->from - finder.first];
        transfer->to = block_of[transfer->to - finder.first];
    }
    return finder.result;
}
