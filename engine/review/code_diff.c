#include "review/code_diff.h"

#include <string.h>

// Long kernels are aligned within a band around the diagonal, of about this many cells.
enum { MAX_CELLS = 1 << 25, SCORE_OF_SAME = 3, SCORE_OF_CHANGED = 1 };

typedef struct {
    uint32_t code_index;
    uint64_t name, text; // hashes
} Line;

typedef LIST(Line) Lines;

typedef struct {
    Lines before, after;
    size_t reach;   // to either side of the diagonal
    uint8_t *moves; // the CodeChange that leads to each cell of the band
} Alignment;

static bool is_part_of(const KernelModel *model, const Function *function, uint32_t code_index) {
    uint32_t index = (uint32_t)(function - model->file->functions.items);
    return index == model->kernel->entries[CORE_CUBE] || index == model->kernel->entries[CORE_VECTOR] ||
           (model->run && model->run->executions[code_index]) || strstr(function->name, SIMD_FUNCTION_SUFFIX);
}

// A branch's target moves with every instruction that is added before it, so it is no part of the text.
static Line line_at(const Program *program, uint32_t code_index, Text *text) {
    const Instruction *instruction = &program->code[code_index];
    text->count = 0;
    program_print_instruction(text, program, code_index);
    const char *printed = text_string(text), *target = strrchr(printed, ' ');
    bool branches = has_fixed_target(instruction) && target;
    return (Line){code_index, hash_bytes(printed, strcspn(printed, " ")),
                  hash_bytes(printed, branches ? (size_t)(target - printed) : text->count)};
}

static Lines lines_of(Arena *arena, const KernelModel *model) {
    const Program *program = model->program;
    Lines lines = {0};
    Text text = text_new(arena);
    uint64_t next = 0; // functions may overlap
    LIST_EACH (function, model->file->functions) {
        uint32_t first = program_index(program, function->address);
        if (first == NONE || !is_part_of(model, function, first))
            continue;
        uint64_t end = MIN(first + function->size / WORD_BYTES, program->code_words);
        for (next = MAX(next, first); next < end; next++)
            if (program->code[next].length)
                LIST_ADD(arena, lines, line_at(program, (uint32_t)next, &text));
    }
    return lines;
}

static size_t band_start(const Alignment *alignment, size_t row) {
    size_t centre = (size_t)((uint64_t)row * alignment->after.count / MAX(alignment->before.count, 1U));
    return centre > alignment->reach ? centre - alignment->reach : 0;
}

static size_t band_end(const Alignment *alignment, size_t row) {
    return MIN(band_start(alignment, row) + 2 * alignment->reach, alignment->after.count) + 1;
}

static uint8_t *move_at(const Alignment *alignment, size_t row, size_t column) {
    return &alignment->moves[row * (2 * alignment->reach + 1) + column - band_start(alignment, row)];
}

// Scores start at 1, so that 0 is a cell outside the band.
static void fill_row(const Alignment *alignment, size_t row, const uint32_t *above, uint32_t *scores) {
    size_t start = band_start(alignment, row), end = band_end(alignment, row);
    size_t above_start = band_start(alignment, row - 1);
    const Line *before = &alignment->before.items[row - 1];
    uint8_t *moves = move_at(alignment, row, start);
    for (size_t column = start; column < end; column++) {
        uint32_t best = above[column];
        CodeChange move = CODE_REMOVED;
        if (column > start && scores[column - 1] >= best) {
            best = scores[column - 1];
            move = CODE_ADDED;
        }
        if (column > above_start && above[column - 1] &&
            before->name == alignment->after.items[column - 1].name) {
            bool is_same = before->text == alignment->after.items[column - 1].text;
            uint32_t paired = above[column - 1] + (is_same ? SCORE_OF_SAME : SCORE_OF_CHANGED);
            move = paired < best ? move : is_same ? CODE_SAME : CODE_CHANGED;
            best = MAX(best, paired);
        }
        scores[column] = best;
        moves[column - start] = (uint8_t)move;
    }
}

static CodeRows trace_back(Arena *arena, const Alignment *alignment) {
    size_t row = alignment->before.count, column = alignment->after.count, next = row + column, room = next;
    CodeRow *rows = NEW_ARRAY(arena, CodeRow, room);
    while (row || column) {
        CodeChange change = row ? *move_at(alignment, row, column) : CODE_ADDED;
        rows[--next] =
            (CodeRow){change,
                      {change == CODE_ADDED ? NONE : alignment->before.items[--row].code_index,
                       change == CODE_REMOVED ? NONE : alignment->after.items[--column].code_index}};
    }
    return (CodeRows){rows + next, room - next, room - next};
}

CodeRows code_diff(Arena *arena, const KernelModel *const models[VERSION_COUNT]) {
    Alignment alignment = {lines_of(arena, models[BEFORE]), lines_of(arena, models[AFTER])};
    size_t rows = alignment.before.count + 1, columns = alignment.after.count + 1;
    // At least the band's step from one row to the next, so that the rows connect.
    alignment.reach = MIN(columns, MAX_CELLS / 2 / rows + 2 * (columns / rows + 1));
    alignment.moves = arena_alloc(arena, rows, 2 * alignment.reach + 1);
    uint32_t *scores[2] = {NEW_ARRAY(arena, uint32_t, columns), NEW_ARRAY(arena, uint32_t, columns)};
    for (size_t column = 0; column < band_end(&alignment, 0); column++)
        scores[0][column] = 1;
    for (size_t row = 1; row < rows; row++)
        fill_row(&alignment, row, scores[(row - 1) % 2], scores[row % 2]);
    return trace_back(arena, &alignment);
}
