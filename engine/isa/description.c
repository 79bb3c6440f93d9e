// Which tables each family of chips uses.
#include "isa/description.h"

#include "base/text.h"

#define ON(family) (1U << FAMILY_##family)
// No table is published for the 310P and the 910A. Most of their words match the 910B's.
#define LIKE_A2 (ON(A2) | ON(310P) | ON(910A))
#define LIKE_A5 (ON(A5) | ON(310B))

static const struct {
    const Row *rows;
    unsigned families;
    CodeContext context;
} TABLES[] = {
    {0},
    {PUSH_310B_ROWS, ON(310B)},
    {PUSH_A5_ROWS, ON(A5)},
    {SCALAR_ROWS, LIKE_A2 | LIKE_A5},
    {SCALAR_A2_ROWS, LIKE_A2 | ON(310B)},
    {SCALAR_A5_ROWS, ON(A5)},
    {VECTOR_A5_ROWS, LIKE_A5},
    {FLOW_A5_ROWS, LIKE_A5},
    {FLOW_ROWS, LIKE_A2 | LIKE_A5},
    {FLOW_A2_ROWS, LIKE_A2},
    {TRANSFER_ROWS, LIKE_A2 | LIKE_A5},
    {TRANSFER_A2_ROWS, LIKE_A2},
    {CUBE_A2_ROWS, LIKE_A2},
    {VECTOR_A2_ROWS, LIKE_A2},
    {TRANSFER_A5_ROWS, LIKE_A5},
    {CUBE_A5_ROWS, LIKE_A5},
    {SIMD_ROWS, LIKE_A5, CONTEXT_SIMD},
    {SIMT_ROWS, ON(A5), CONTEXT_SIMT},
};

enum { TABLE_SHIFT = 9 };

const char *context_name(CodeContext context) {
    static const char *const NAMES[CONTEXT_COUNT] = {"main", "simd", "simt"};
    return NAMES[context];
}

const Row *row_by_number(uint16_t number) {
    return number ? &TABLES[number >> TABLE_SHIFT].rows[number % (1 << TABLE_SHIFT)] : NULL;
}

CodeContext row_context(uint16_t number) {
    return TABLES[number >> TABLE_SHIFT].context;
}

uint16_t row_next(Family family, CodeContext context, uint16_t number) {
    if (number && row_by_number(number + 1)->name)
        return number + 1;
    for (size_t table = (number >> TABLE_SHIFT) + 1; table < COUNT_OF(TABLES); table++)
        if (TABLES[table].families >> family & 1 && TABLES[table].context == context)
            return table << TABLE_SHIFT;
    return 0;
}

// The vendor's debugger knows these on the 310P.
static bool is_control_flow(const Row *row) {
    return operation_has(row->operation, BRANCHES) || row->operation == OP_END ||
           same_word(row->name, "BREAK");
}

bool row_is_borrowed(Family family, const Row *row) {
    if (family == FAMILY_310B)
        return row->pipe != PIPE_SCALAR && row->pipe != PIPE_FLOWCTRL;
    return family == FAMILY_910A || (family == FAMILY_310P && !is_control_flow(row));
}

bool family_has_vector_functions(Family family) {
    return LIKE_A5 >> family & 1;
}

const char *special_register_name(unsigned number) {
    static const char *const NAMES[] = {
        [0] = "PC",           [1] = "BLOCKID",     [2] = "STATUS",
        [3] = "CTRL",         [4] = "PARA_BASE",   [8] = "LPCNT",
        [9] = "BLOCKDIM",     [10] = "FMATRIX",    [11] = "CONDITION_FLAG",
        [13] = "PADDING",     [16] = "COREID",     [22] = "L1_3D_SIZE",
        [67] = "SYS_VA_BASE", [72] = "SYS_CNT",    [92] = "FMATRIX_B",
        [95] = "SUBBLOCKDIM", [96] = "SUBBLOCKID", [97] = "ND_PARA",
        [99] = "FFTS_BASE",   [100] = "MASK_LOW",  [101] = "MASK_HIGH",
    };
    return number < COUNT_OF(NAMES) ? NAMES[number] : NULL;
}
