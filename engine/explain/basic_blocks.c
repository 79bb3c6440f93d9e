#include "explain/basic_blocks.h"

#include "base/map.h"
#include "explain/path_cursor.h"
#include "isa/tracker.h"

enum { DISTANCE_INSTRUCTIONS = 6 };

// Until the blocks are known, transfers are between instructions.
typedef struct {
    Arena *arena;
    const Program *program;
    uint32_t first, end;
    BasicBlocks result;
    Map by_ends;
} Finder;

// The compiler builds a far distance in the few instructions before its jump.
static bool far_distance(const Program *program, uint32_t code_index, uint32_t *words) {
    uint32_t first = code_index;
    while (first > 0 && code_index - first < DISTANCE_INSTRUCTIONS &&
           !path_is_branch(program->code[first - 1].operation))
        first--;
    Tracker tracker = {0};
    for (; first < code_index; first++)
        tracker_step(&tracker, program, first);
    *words = (uint32_t)tracker.values[program->code[code_index].t];
    return tracker.known >> program->code[code_index].t & 1;
}

uint32_t branch_target(const Program *program, uint32_t code_index) {
    const Instruction *instruction = &program->code[code_index];
    uint32_t words = (uint32_t)instruction->offset;
    if (!operation_has(instruction->operation, HAS_TARGET) ||
        (instruction->flags & TARGET_IN_REGISTER && !far_distance(program, code_index, &words)))
        return NONE;
    return code_index + words < program->code_words ? code_index + words : NONE;
}

static bool is_jump(Operation operation) {
    return path_is_branch(operation) && !operation_has(operation, CALLS) && operation != OP_RET;
}

static bool falls_through(Operation operation) {
    return operation != OP_JUMP && operation != OP_JUMPR && operation != OP_RET && operation != OP_END &&
           operation != OP_TRAP;
}

static bool is_inside(const Finder *finder, uint32_t code_index) {
    return code_index >= finder->first && code_index < finder->end;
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

static uint32_t index_after(const Program *program, uint32_t code_index) {
    return code_index + MAX(program->code[code_index].length / WORD_BYTES, 1);
}

static void add_written_jumps(Finder *finder, const Run *run) {
    uint32_t loop_body = NONE;
    for (uint32_t code_index = finder->first; code_index < finder->end; code_index++) {
        Operation operation = finder->program->code[code_index].operation;
        if (operation == OP_LOOP)
            loop_body = index_after(finder->program, code_index);
        if (!is_jump(operation))
            continue;
        uint32_t target = operation == OP_ENDLOOP ? loop_body : branch_target(finder->program, code_index);
        finder->result.unknown_jumps += target == NONE && !(run && run->executions[code_index]);
        add_transfer(finder, code_index, target, 0);
        if (falls_through(operation))
            add_transfer(finder, code_index, index_after(finder->program, code_index), 0);
    }
}

static void add_taken_jumps(Finder *finder, const Run *run) {
    const uint32_t *copies = run_trace_copies(finder->arena, run);
    for (size_t i = 0; i < run->traces.count; i++)
        for (PathCursor cursor = path_cursor(run, &run->traces.items[i], UINT64_MAX);
             copies[i] && path_step(&cursor);)
            if (is_inside(finder, cursor.code_index) && is_jump(cursor.instruction->operation))
                add_transfer(finder, cursor.code_index, cursor.next_index,
                             (uint64_t)copies[i] * repeat_instances(cursor.repeat));
}

static void cut_into_blocks(Finder *finder, const Run *run, uint32_t *block_of) {
    bool *is_target = NEW_ARRAY(finder->arena, bool, finder->end - finder->first);
    LIST_EACH (transfer, finder->result.transfers)
        is_target[transfer->to - finder->first] = true;
    uint32_t previous = NONE; // if it leads only to this instruction
    for (uint32_t code_index = finder->first; code_index < finder->end; code_index++) {
        const Instruction *instruction = &finder->program->code[code_index];
        if (instruction->length == 0)
            continue;
        if (previous == NONE || is_target[code_index - finder->first]) {
            if (previous != NONE)
                add_transfer(finder, previous, code_index, run ? run->executions[previous] : 0);
            LIST_ADD(finder->arena, finder->result.blocks, (BasicBlock){code_index, code_index, 0});
        }
        LIST_LAST(finder->result.blocks).end = code_index + 1;
        LIST_LAST(finder->result.blocks).instructions++;
        block_of[code_index - finder->first] = (uint32_t)finder->result.blocks.count - 1;
        previous =
            is_jump(instruction->operation) || !falls_through(instruction->operation) ? NONE : code_index;
    }
}

BasicBlocks basic_blocks(Arena *arena, const Program *program, const Function *function, const Run *run) {
    Finder finder = {arena, program, program_index(program, function->address)};
    if (finder.first == NONE)
        return finder.result;
    finder.end = (uint32_t)MIN(finder.first + function->size / WORD_BYTES, program->code_words);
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
