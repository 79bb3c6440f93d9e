#pragma once

#include <stdbool.h>
#include <stdint.h>

// What runs a task, by PyPTO's numbers.
typedef enum {
    TASK_AIV = 0,
    TASK_AIC = 1,
    TASK_MIX = 2,
    TASK_AICPU = 3,
    TASK_HUB = 4, // does no work, and only passes readiness on
    TASK_HUB_MIX = 6,
    TASK_CORE_UNKNOWN = 20,
} TaskCore;

const char *task_core_name(TaskCore core);
// From the start of a name such as "AIC_3" or "ai-cpu".
TaskCore task_core_named(const char *name);
TaskCore task_core_numbered(uint64_t number);

static inline bool task_core_is_hub(TaskCore core) {
    return core == TASK_HUB || core == TASK_HUB_MIX;
}
