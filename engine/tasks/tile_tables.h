// The data of PyPTO's cost model (hicann/pypto at 883e7dfb): types, opcodes, fits and latencies.
#pragma once

#include "base/arena.h"

typedef enum { ARCH_A2A3, ARCH_A5, ARCH_COUNT } TileArch;

// In the order in which the vendor's simulator retires them within a cycle.
typedef enum {
    TILE_PIPE_ALLOCATE_UB,
    TILE_PIPE_ALLOCATE_L1,
    TILE_PIPE_ALLOCATE_L0A,
    TILE_PIPE_ALLOCATE_L0B,
    TILE_PIPE_ALLOCATE_L0C,
    TILE_PIPE_MTE_IN,
    TILE_PIPE_MTE1,
    TILE_PIPE_VECTOR_ALU,
    TILE_PIPE_CUBE,
    TILE_PIPE_MTE_OUT,
    TILE_PIPE_S,
    TILE_PIPE_SIM_CALL,
    TILE_PIPE_FIX,
    TILE_PIPE_UNKNOWN, // ours: the vendor's simulator stops at such an operation
    TILE_PIPE_COUNT
} TilePipe;

typedef struct {
    const char *name;
    uint32_t bytes; // 1 for a 4-bit type
} TileType;

// A type's position is its number in a dump.
extern const TileType TILE_TYPES[];
extern const size_t TILE_TYPE_COUNT;

// Microseconds = slope * bytes * 1e-6 * (1 or 2) + intercept.
typedef struct {
    const char *opcode;
    TileArch arch;
    float slope, intercept;
} TileFit;

typedef struct {
    const char *name;
    TilePipe pipe;
} TileOpcode;

// Sorted by name. Those that the simulator drops are not listed.
extern const TileOpcode TILE_OPCODES[];
extern const size_t TILE_OPCODE_COUNT;

const char *tile_arch_name(TileArch arch);
// With or without "DT_". NULL if there is none.
const TileType *tile_type_named(const char *name);
TilePipe tile_opcode_pipe(const char *opcode);
// Whether it has a pipe, a fit or a latency of its own.
bool tile_opcode_is_listed(const char *opcode);
// NULL if there is none.
const TileFit *tile_fit(TileArch arch, const char *opcode);
int32_t tile_latency(const char *opcode, const TileType *type);
