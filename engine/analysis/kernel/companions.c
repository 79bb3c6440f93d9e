#include "analysis/kernel/companions.h"

const Input *inputs_companion(Arena *arena, Inputs inputs, const Input *kernel) {
    Inputs best = {0};
    int best_fit = 1;
    LIST_EACH (input, inputs) {
        int fit = input_is(*input, "companion") ? companion_fit((*input)->parsed, kernel->parsed) : 0;
        if (fit > best_fit)
            best.count = 0;
        best_fit = MAX(best_fit, fit);
        if (fit == best_fit)
            LIST_ADD(arena, best, *input);
    }
    return inputs_nearest(best, "companion", kernel);
}
