// A core ends with a setting that the next kernel on it inherits.
#include "findings/rule.h"

static Place last_mask(const Run *run, uint32_t trace) {
    Place place = {trace, (uint32_t)run->traces.items[trace].ops.count};
    while (place.position-- > 0 && run_instruction(run, place_op(run, place))->operation != OP_SET_MASK)
        continue;
    return place;
}

static void report(Checks *checks, uint32_t index, unsigned setting, uint64_t cores) {
    Arena *arena = checks->arena;
    const Trace *trace = &checks->run->traces.items[index];
    const char *core = trace_name(arena, checks->run, trace);
    const char *message =
        setting == LEFT_ATOMIC
            ? say(arena, "On %s the kernel ends with atomic mode on, so the next kernel's stores may add up.",
                  core)
        : setting == LEFT_COUNT_MODE ? say(arena,
                                           "On %s the kernel ends with the vector mask in count mode, which "
                                           "the next kernel there inherits.",
                                           core)
                                     : say(arena,
                                           "On %s the kernel ends with part of the vector mask off, which "
                                           "the next kernel there inherits.",
                                           core);
    FindingBuilder *builder = finding_warning(
        checks, "mask-left", path_marks(checks->run, (Place){index, (uint32_t)trace->ops.count}), message,
        setting == LEFT_ATOMIC ? say(arena, "Call SetAtomicNone before the kernel returns.")
                               : say(arena, "Call SetMaskNorm and ResetMask before the kernel returns."));
    builder->finding.count = cores;
    Place mask = last_mask(checks->run, index);
    if (setting != LEFT_ATOMIC && mask.position != NONE)
        finding_add_place(checks, builder, mask);
    finding_add_instruction(checks, builder, trace->last_index);
}

// Count mode implies a changed mask, so one finding serves for both.
static void finish(Checks *checks, void *state) {
    (void)state;
    static const unsigned SETTINGS[] = {LEFT_ATOMIC, LEFT_COUNT_MODE, LEFT_MASK};
    const Run *run = checks->run;
    for (size_t i = 0; i < COUNT_OF(SETTINGS) && run->program->family == FAMILY_A2; i++) {
        uint32_t first = NONE, cores = 0;
        for (uint32_t trace = 0; trace < run->traces.count; trace++) {
            unsigned left = run->traces.items[trace].left_changed;
            if (!((left & LEFT_COUNT_MODE ? left & ~LEFT_MASK : left) & SETTINGS[i]))
                continue;
            first = MIN(first, trace);
            cores++;
        }
        if (cores)
            report(checks, first, SETTINGS[i], cores);
    }
}

const Rule MASK_LEFT_RULE = {.finish = finish};
