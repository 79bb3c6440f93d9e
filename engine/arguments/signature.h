// What a kernel does with its launch, found by running it: which bytes it reads, at what width, and what each
// decides.
#pragma once

#include "isa/program.h"
#include "run/launch.h"

// The most telling first.
typedef enum {
    DECIDES_TRIP_COUNT,
    DECIDES_COPY_LENGTH,
    DECIDES_MATRIX_SIZE,
    DECIDES_VECTOR_LENGTH,
    DECIDES_DIVISOR,
    DECIDES_BRANCH,
    DECIDES_GLOBAL_ADDRESS,
    DECIDES_LOCAL_ADDRESS,
    DECIDES_OPERAND, // of arithmetic on tensors, so it changes no time
    DECIDES_NULL_CHECK,
    DECISION_KINDS
} DecisionKind;

enum { MAX_HINTS = 8 };

// Bytes of a launch area that the kernel uses as one value. Pointers are fields too.
typedef struct {
    uint32_t area, offset, width;
    bool is_float;
    uint32_t points_to;               // an area, or NONE
    uint32_t decides[DECISION_KINDS]; // for each kind, the code index of the first such instruction, or NONE
    bool is_factor;                   // it is multiplied, so it is no pointer
    bool lacks_pointer;               // it is the likeliest base of a global address that lay in no buffer
    int64_t steps[MAX_HINTS];         // changes of its value that would turn a comparison the other way
    uint32_t step_count;
} LaunchField;

typedef struct {
    bool is_read, is_written;
    bool is_read_first; // of all buffers
    bool is_consulted;  // it has no bytes in the launch, but the kernel takes values from it as from tiling
                        // data
} AreaUse;

typedef struct {
    LIST(LaunchField) fields; // by area, then by offset
    AreaUse *areas;
    bool uses_block_number; // or the block count
    uint64_t instructions;  // that were watched
} Signature;

// Watches the first `blocks` blocks, for at most `instruction_limit` instructions.
Signature signature_observe(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                            const Launch *launch, uint32_t blocks, uint64_t instruction_limit);

bool field_decides(const LaunchField *field, DecisionKind kind);
// Whether it can change the time, or where anything lies.
bool field_matters(const LaunchField *field);
// "trip count of the loop at 0x1a4, length of the copy at 0x2c0"; at most `most` of them.
const char *field_decisions(Arena *arena, const Program *program, const LaunchField *field, unsigned most);
uint64_t field_value(const Launch *launch, const LaunchField *field);
