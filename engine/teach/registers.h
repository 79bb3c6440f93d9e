// A core's registers before each of a stretch of its instructions. Traces keep none, so the launch is run
// again.
#pragma once

#include "kernel/kernel.h"

typedef struct {
    uint64_t values[REGISTER_COUNT];
    uint8_t marks[REGISTER_COUNT];
} Registers;

typedef struct {
    uint64_t first; // the number of instructions that have run before `steps.items[0]`
    LIST(Registers) steps;
} RegisterWindow;

// Some thousands of steps on both sides of `step`.
RegisterWindow register_window_around(Arena *arena, const KernelModel *model, uint32_t trace, uint64_t step);
// NULL outside the window.
const Registers *register_window_at(const RegisterWindow *window, uint64_t step);
