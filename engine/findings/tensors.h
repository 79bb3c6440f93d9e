// What the rules on global memory share.
#pragma once

#include "findings/rule.h"

// Where tensors are touched also rests on the block count, and on which buffer is which.
static inline uint8_t launch_marks(const Checks *checks) {
    return checks->model->launch->assumptions.count ? MARK_ASSUMED : 0;
}

// Found arguments fit no tensor, and their offsets overlap by chance. Assumed shapes are at least a launch.
bool is_guesswork(const Checks *checks, uint8_t marks);

// Like finding_fault, for what holds only if the tensor has the shape that the launch says.
FindingBuilder *finding_on_size(Checks *checks, const char *rule, uint8_t marks, const Tensor *tensor,
                                const char *message, const char *remedy);
void finding_set_tensor(Checks *checks, FindingBuilder *builder, Extent range);
// "y[3, 0:2048]", or "y+0x3000"
const char *range_text(Checks *checks, Extent range);
