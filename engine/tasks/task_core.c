#include "tasks/task_core.h"

#include "base/text.h"

#include <string.h>

// A name stands before any that it starts with.
static const struct {
    const char *name;
    TaskCore core;
} CORES[] = {{"AICPU", TASK_AICPU}, {"AI-CPU", TASK_AICPU},    {"AIC", TASK_AIC}, {"AIV", TASK_AIV},
             {"MIX", TASK_MIX},     {"HUB_MIX", TASK_HUB_MIX}, {"HUB", TASK_HUB}, {"Fake", TASK_HUB}};

const char *task_core_name(TaskCore core) {
    for (size_t i = 0; i < COUNT_OF(CORES); i++)
        if (CORES[i].core == core)
            return CORES[i].name;
    return "?";
}

TaskCore task_core_named(const char *name) {
    name += strspn(name, " ");
    for (size_t i = 0; i < COUNT_OF(CORES); i++)
        if (starts_with_word(name, CORES[i].name))
            return CORES[i].core;
    return TASK_CORE_UNKNOWN;
}

TaskCore task_core_numbered(uint64_t number) {
    return number <= TASK_HUB || number == TASK_HUB_MIX ? (TaskCore)number : TASK_CORE_UNKNOWN;
}
