#include "tests/support/kernels.h"

#include "isa/assemble.h"

#include <string.h>

const KernelFile *kernel_of_text(Arena *arena, const char *text, const Launch **launch) {
    char *lines = arena_string(arena, text);
    for (char *at = lines; (at = strchr(at, ';'));)
        *at = '\n';
    const Assembly *assembly = assemble(arena, "test.s", lines);
    *launch = assembly->launch
                  ? launch_from_json(arena, "launch", json_parse(arena, "launch", assembly->launch))
                  : NULL;
    return assembly->file;
}

const KernelModel *model_of_text(Arena *arena, const char *text, const char *constants) {
    const uint64_t plenty = 300000;
    KernelRequest request = {.constants = constants ? json_parse(arena, "constants", constants) : NULL,
                             .instruction_limit = plenty};
    const KernelFile *file = kernel_of_text(arena, text, &request.launch);
    return kernel_model(arena, file, &request);
}

const Event *event_named(const KernelModel *model, const char *label, unsigned occurrence) {
    const Schedule *schedule = model->timing->schedule;
    LIST_EACH (event, schedule->events)
        if (starts_with_word(schedule->labels.list.items[event->label], label) && occurrence-- == 0)
            return event;
    test_stop(__FILE__, __LINE__, "there is no such event as %s", label);
}

void ignore_issue(void *user, uint32_t code_index, int64_t time) {
    (void)user, (void)code_index, (void)time;
}
