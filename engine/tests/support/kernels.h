// Kernels for tests, from assembly text.
#pragma once

#include "kernel/kernel.h"
#include "tests/support/check.h"

// A semicolon ends a line, so that short programs can stand on one.
const KernelFile *kernel_of_text(Arena *arena, const char *text, const Launch **launch);
// With the launch that the text carries, if any. `constants` is JSON, or NULL.
const KernelModel *model_of_text(Arena *arena, const char *text, const char *constants);
// The `occurrence`-th event, from 0 and in order of lane and time, whose label starts so.
const Event *event_named(const KernelModel *model, const char *label, unsigned occurrence);
// A listener that does nothing. Having one turns the fast path of timing off.
void ignore_issue(void *user, uint32_t code_index, int64_t time);
