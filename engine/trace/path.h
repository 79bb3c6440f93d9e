// A trace's way through the code, as a stream of variable-length numbers. With the code, it gives every
// instruction that the core executed, from `entry` on, `instructions` in all:
//
//   - an instruction for which `path_is_branch` holds adds its distance to the next instruction executed,
//   less one;
//   - a load, a store or a DCCI adds a PathAccess;
//   - one for which `path_is_op` holds, and an access of kind ACCESS_OP, is the next entry of `ops`.
#pragma once

#include "isa/instruction.h"

enum { CACHE_LINE_BYTES = 64 };

// ACCESS_OP is for UB and global memory. The others carry a cache line's number within their area.
typedef enum { ACCESS_OP, ACCESS_STACK, ACCESS_ARGUMENTS, ACCESS_IMAGE } PathAccess;

static inline bool path_can_close_loop(Operation operation) {
    return operation == OP_JUMP || operation == OP_JUMPC || operation == OP_JUMPCMP ||
           operation == OP_ENDLOOP;
}

static inline bool path_is_branch(Operation operation) {
    return operation_has(operation, BRANCHES);
}

static inline bool path_is_access(Operation operation) {
    return operation_has(operation, LOADS | STORES | CLEANS_CACHE);
}

static inline bool path_is_op(const Instruction *instruction) {
    if (instruction->operation == OP_WRITE_SPECIAL || instruction->operation == OP_OPAQUE)
        return instruction->pipe != PIPE_SCALAR && instruction->pipe != PIPE_FLOWCTRL;
    return operation_has(instruction->operation, IS_QUEUED);
}

enum { PATH_NUMBER_BYTES = 5 };

// Nearly all numbers take one or two bytes, and those pass no loop: WebAssembly pays for entering one.
static inline uint8_t *path_put(uint8_t *next, uint32_t number) {
    if (number >= 0x80) {
        *next++ = (uint8_t)(number | 0x80);
        for (number >>= 7; number >= 0x80; number >>= 7)
            *next++ = (uint8_t)(number | 0x80);
    }
    *next++ = (uint8_t)number;
    return next;
}

static inline uint32_t path_take(const uint8_t **next) {
    uint32_t number = *(*next)++;
    if (number < 0x80)
        return number;
    uint32_t byte = *(*next)++;
    number = (number & 0x7f) | (byte & 0x7f) << 7;
    for (unsigned shift = 14; byte >= 0x80; shift += 7) {
        byte = *(*next)++;
        number |= (byte & 0x7f) << shift;
    }
    return number;
}

static inline uint32_t path_jump_number(uint32_t from, uint32_t to) {
    uint32_t skipped = to - from - 1;
    return skipped << 1 ^ (0 - (skipped >> 31));
}

static inline uint32_t path_jump_target(uint32_t from, uint32_t number) {
    return from + 1 + (number >> 1 ^ (0 - (number & 1)));
}

static inline uint32_t path_access_number(PathAccess access, uint32_t line) {
    return line << 2 | access;
}

static inline PathAccess path_access_kind(uint32_t number) {
    return (PathAccess)(number & 3);
}
