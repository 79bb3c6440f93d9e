#include "teach/registers.h"

#include "base/limits.h"
#include "run/core.h"

enum { WINDOW_STEPS = 16384 };

typedef struct {
    Arena *arena;
    uint32_t trace;
    uint64_t step, end;
    RegisterWindow window;
} Recorder;

static bool record(void *user, Core *core, const Instruction *instruction) {
    (void)instruction;
    Recorder *recorder = user;
    if (recorder->step >= recorder->end)
        return false;
    if (core->index != recorder->trace || recorder->step++ < recorder->window.first)
        return true;
    Registers registers;
    for (unsigned i = 0; i < REGISTER_COUNT; i++) {
        registers.values[i] = core->x[i];
        registers.marks[i] = taint_of_registers(core, 1U << i) & TAINT_MARKS;
    }
    LIST_ADD(recorder->arena, recorder->window.steps, registers);
    return true;
}

RegisterWindow register_window_around(Arena *arena, const KernelModel *model, uint32_t trace, uint64_t step) {
    const Trace *watched = &model->run->traces.items[trace];
    uint64_t first = step - MIN(step, (uint64_t)WINDOW_STEPS / 2);
    // After END nothing more is watched, and nothing more changes.
    uint64_t watched_steps = watched->instructions + (watched->outcome != OUTCOME_ENDS);
    Recorder recorder = {arena, trace, .end = MIN(first + WINDOW_STEPS, watched_steps),
                         .window.first = first};
    RunHooks hooks = {.user = &recorder, .step = record};
    Arena *scratch = arena_new(arena);
    run_launch(scratch, model->program, model->kernel, model->chip, model->launch,
               &(RunOptions){.instruction_limit =
                                 MIN(model->run->instructions + model->run->effort + 1, LIMIT_INSTRUCTIONS),
                             .hooks = &hooks,
                             .values = model->data ? &model->data->options : NULL});
    arena_free(scratch);
    RegisterWindow window = recorder.window;
    if (window.steps.count && first + window.steps.count == watched->instructions) {
        Registers last = LIST_LAST(window.steps);
        LIST_ADD(arena, window.steps, last);
    }
    return window;
}

const Registers *register_window_at(const RegisterWindow *window, uint64_t step) {
    return step >= window->first && step - window->first < window->steps.count
               ? &window->steps.items[step - window->first]
               : NULL;
}
