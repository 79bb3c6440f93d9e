#include "tasks/tile_tables.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { NO_ENTRY = -1, DEFAULT_LATENCY = 10 };

// clang-format off
const TileType TILE_TYPES[] = {
    {"INT4", 1}, {"INT8", 1}, {"INT16", 2}, {"INT32", 4}, {"INT64", 8}, {"FP8", 1}, {"FP16", 2}, {"FP32", 4},
    {"BF16", 2}, {"HF4", 1}, {"HF8", 1}, {"UINT8", 1}, {"UINT16", 2}, {"UINT32", 4}, {"UINT64", 8},
    {"BOOL", 1}, {"DOUBLE", 8}, {"FP8E4M3", 1}, {"FP8E5M2", 1}, {"FP8E8M0", 1}, {"FP4_E2M1X2", 1},
    {"FP4_E1M2X2", 1}, {"FP4_E2M1", 1}, {"FP4_E1M2", 1},
};

static const TileFit FITS[] = {
    {"ADD", ARCH_A2A3, 2.40457F, 0.0188F}, {"ADDS", ARCH_A2A3, 0.76264F, 0.0221F},
    {"A_MULACC_B", ARCH_A2A3, 3.90376F, 0.0103F}, {"A_MULACC_Bt", ARCH_A2A3, 3.90376F, 0.0105F},
    {"A_MUL_B", ARCH_A2A3, 3.91153F, 0.0107F}, {"A_MUL_Bt", ARCH_A2A3, 3.91153F, 0.0110F},
    {"CAST", ARCH_A2A3, 0.91250F, 0.015687F}, {"COPY_IN", ARCH_A2A3, 2.613F, 0.00240884F},
    {"COPY_OUT", ARCH_A2A3, 3.2883F, 0.00195F}, {"DIV", ARCH_A2A3, 3.82854F, 0.02462F},
    {"DIVS", ARCH_A2A3, 0.9527F, 0.015F}, {"EXP", ARCH_A2A3, 3.49358F, 0.02597F},
    {"EXPAND", ARCH_A2A3, 0.58F, 0.014F}, {"L0C_COPY_OUT", ARCH_A2A3, 3.2883F, 0.00195F},
    {"L1_COPY_IN", ARCH_A2A3, 2.613F, 0.00240884F}, {"L1_TO_L0A", ARCH_A2A3, 1.12719F, 0.015F},
    {"L1_TO_L0B", ARCH_A2A3, 2.05893F, 0.012F}, {"L1_TO_L0Bt", ARCH_A2A3, 1.868830F, 0.015F},
    {"LN", ARCH_A2A3, 3.49358F, 0.02597F}, {"MAXIMUM", ARCH_A2A3, 308.7260F, 0.0F},
    {"MUL", ARCH_A2A3, 1.63706F, 0.01419F}, {"MULS", ARCH_A2A3, 0.9527F, 0.015F},
    {"NEG", ARCH_A2A3, 0.9527F, 0.015F}, {"PAIRMAX", ARCH_A2A3, 19.28672F, 0.0F},
    {"PAIRSUM", ARCH_A2A3, 19.58115F, 0.0F}, {"RANGE", ARCH_A2A3, 0.76264F, 0.0221F},
    {"RECIPROCAL", ARCH_A2A3, 0.98673F, 0.00989F}, {"ROWMAX_SINGLE", ARCH_A2A3, 15.58731F, 0.00888F},
    {"ROWMIN_SINGLE", ARCH_A2A3, 15.58731F, 0.00888F}, {"ROWSUMLINE", ARCH_A2A3, 14.58731F, 0.07288F},
    {"SQRT", ARCH_A2A3, 3.67358F, 0.02197F}, {"SUB", ARCH_A2A3, 1.64044F, 0.02152F},
    {"SUBS", ARCH_A2A3, 0.76264F, 0.0221F}, {"TRANSPOSE_MOVEOUT", ARCH_A2A3, 0.00025893F, 0.03350F},
    {"UB_COPY_IN", ARCH_A2A3, 2.613F, 0.00240884F}, {"UB_COPY_OUT", ARCH_A2A3, 3.2883F, 0.00195F},
    {"WHERE_SS", ARCH_A2A3, 2.40457F, 0.0188F}, {"WHERE_ST", ARCH_A2A3, 2.40457F, 0.0188F},
    {"WHERE_TS", ARCH_A2A3, 2.40457F, 0.0188F}, {"WHERE_TT", ARCH_A2A3, 2.40457F, 0.0188F},
    {"ADD", ARCH_A5, 1.4902F, 0.01992F}, {"ADDS", ARCH_A5, 0.76264F, 0.0221F},
    {"ASSEMBLE", ARCH_A5, 0.0F, 0.0F}, {"A_MULACC_B", ARCH_A5, 3.90376F, 0.0103F},
    {"A_MULACC_Bt", ARCH_A5, 3.90376F, 0.0105F}, {"A_MUL_B", ARCH_A5, 3.91153F, 0.0107F},
    {"A_MUL_Bt", ARCH_A5, 3.91153F, 0.0110F}, {"CALL", ARCH_A5, 0.0F, 0.0F},
    {"CAST", ARCH_A5, 0.91250F, 0.015687F}, {"COPY_IN", ARCH_A5, 2.613F, 0.00240884F},
    {"COPY_OUT", ARCH_A5, 3.2883F, 0.00195F}, {"DIV", ARCH_A5, 3.82854F, 0.02462F},
    {"EXPAND", ARCH_A5, 0.58F, 0.014F}, {"L0C_COPY_OUT", ARCH_A5, 3.2883F, 0.00195F},
    {"L0C_COPY_UB", ARCH_A5, 3.90376F, 0.0105F}, {"L1_COPY_IN", ARCH_A5, 2.613F, 0.00240884F},
    {"L1_TO_L0A", ARCH_A5, 1.12719F, 0.015F}, {"L1_TO_L0At", ARCH_A5, 1.12719F, 0.015F},
    {"L1_TO_L0B", ARCH_A5, 2.05893F, 0.012F}, {"L1_TO_L0Bt", ARCH_A5, 1.868830F, 0.015F},
    {"SUB", ARCH_A5, 8.0F, 0.0312F}, {"TRANSPOSE_VNCHWCONV", ARCH_A5, 0.0F, 0.0F},
    {"UB_COPY_IN", ARCH_A5, 2.613F, 0.00240884F}, {"UB_COPY_OUT", ARCH_A5, 3.2883F, 0.00195F},
    {"VIEW", ARCH_A5, 0.0F, 0.0F},
};

static const char *const LATENCY_TYPES[] = {"FP16", "FP32", "INT16", "INT32"};

static const struct {
    const char *opcode;
    int32_t cycles[COUNT_OF(LATENCY_TYPES)];
} LATENCIES[] = {
    {"CUBE_A_MULACC_B", {0, 0, 7, 7}}, {"CUBE_A_MULACC_Bt", {0, 0, 7, 7}}, {"CUBE_A_MUL_B", {0, 0, 7, 7}},
    {"CUBE_A_MUL_Bt", {0, 0, 7, 7}}, {"L0C_COPY_OUT", {200, 200, 0, 0}}, {"L1_COPY_IN", {200, 200, 0, 0}},
    {"L1_TO_L0A", {0, 0, 0, 0}}, {"L1_TO_L0At", {0, 0, 0, 0}}, {"L1_TO_L0B", {0, 0, 0, 0}},
    {"L1_TO_L0Bt", {0, 0, 0, 0}}, {"UB_ADD", {NO_ENTRY, 6, 4, 4}}, {"UB_ADDS", {6, 6, 4, 4}},
    {"UB_COMPACT", {0, 0, 0, 0}}, {"UB_COPY_IN", {50, 50, 0, 0}}, {"UB_DIV", {13, 13, NO_ENTRY, NO_ENTRY}},
    {"UB_EXP", {12, 12, NO_ENTRY, NO_ENTRY}}, {"UB_EXPAND", {0, 0, 0, 0}}, {"UB_MAXIMUM", {4, 4, 4, 4}},
    {"UB_MOV", {0, 0, 0, 0}}, {"UB_MUL", {7, 7, 5, 5}}, {"UB_MULS", {7, 7, 5, 5}},
    {"UB_PAIRMAX", {4, 4, 4, 4}}, {"UB_PAIRSUM", {6, 6, 4, 4}}, {"UB_RECIPROCAL", {5, 5, NO_ENTRY, NO_ENTRY}},
    {"UB_ROWEXPMAX", {23, 20, NO_ENTRY, NO_ENTRY}}, {"UB_ROWEXPSUM", {23, 20, NO_ENTRY, NO_ENTRY}},
    {"UB_ROWMAX", {9, 8, NO_ENTRY, NO_ENTRY}}, {"UB_ROWSUM", {23, 20, NO_ENTRY, NO_ENTRY}},
    {"UB_RSQRT", {5, 5, NO_ENTRY, NO_ENTRY}}, {"UB_SQRT", {13, 13, NO_ENTRY, NO_ENTRY}},
    {"UB_SUB", {6, 6, 4, 4}},
};
// clang-format on

const size_t TILE_TYPE_COUNT = COUNT_OF(TILE_TYPES);

const char *tile_arch_name(TileArch arch) {
    return arch == ARCH_A5 ? "A5" : "A2A3";
}

const TileType *tile_type_named(const char *name) {
    if (starts_with_word(name, "DT_"))
        name += strlen("DT_");
    for (const TileType *type = TILE_TYPES; type < TILE_TYPES + TILE_TYPE_COUNT; type++)
        if (same_word(type->name, name))
            return type;
    return NULL;
}

static int compare_opcode(const void *name, const void *opcode) {
    return strcmp(name, ((const TileOpcode *)opcode)->name);
}

TilePipe tile_opcode_pipe(const char *opcode) {
    const TileOpcode *found = bsearch(opcode, TILE_OPCODES, TILE_OPCODE_COUNT, sizeof *found, compare_opcode);
    return found ? found->pipe : TILE_PIPE_UNKNOWN;
}

const TileFit *tile_fit(TileArch arch, const char *opcode) {
    for (const TileFit *fit = FITS; fit < FITS + COUNT_OF(FITS); fit++)
        if (fit->arch == arch && *fit->opcode == *opcode && strcmp(fit->opcode, opcode) == 0)
            return fit;
    return NULL;
}

// Past the last if there is none.
static size_t latency_row(const char *opcode) {
    size_t row = 0;
    while (row < COUNT_OF(LATENCIES) && strcmp(LATENCIES[row].opcode, opcode) != 0)
        row++;
    return row;
}

bool tile_opcode_is_listed(const char *opcode) {
    return tile_opcode_pipe(opcode) != TILE_PIPE_UNKNOWN || tile_fit(ARCH_A2A3, opcode) ||
           tile_fit(ARCH_A5, opcode) || latency_row(opcode) < COUNT_OF(LATENCIES);
}

int32_t tile_latency(const char *opcode, const TileType *type) {
    size_t row = latency_row(opcode), column = 0;
    while (column < COUNT_OF(LATENCY_TYPES) && strcmp(LATENCY_TYPES[column], type->name) != 0)
        column++;
    bool listed = row < COUNT_OF(LATENCIES) && column < COUNT_OF(LATENCY_TYPES);
    return listed && LATENCIES[row].cycles[column] != NO_ENTRY ? LATENCIES[row].cycles[column]
                                                               : DEFAULT_LATENCY;
}
