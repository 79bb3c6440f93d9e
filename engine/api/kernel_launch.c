#include "api/kernel_launch.h"

#include "api/companions.h"
#include "api/profiles.h"
#include "base/limits.h"

#include <string.h>

static bool suits(Arena *arena, const Launch *launch, const Subject *subject) {
    const Kernel *kernel =
        launch->kernel ? kernel_find(arena, input_kernel_file(subject->input), launch->kernel) : NULL;
    return !launch->kernel || (kernel && strcmp(kernel->name, subject->name) == 0);
}

// Of the launches that suit the kernel, one dropped by itself wins over one that came in a container with it.
// A launch that suits nothing is still taken, so that the user hears why, unless the kernel was chosen by
// name.
static const Launch *launch_among_files(Analysis *analysis) {
    const Input *kernel = analysis->subject.input, *loose = NULL, *beside = NULL, *unsuited = NULL;
    Inputs suited = {0};
    LIST_EACH (entry, analysis->inputs) {
        const Input *input = *entry;
        if (!input_is(input, "launch"))
            continue;
        if (!suits(analysis->arena, input->parsed, &analysis->subject))
            unsuited = input->container ? unsuited : input;
        else if (!input->container)
            LIST_ADD(analysis->arena, suited, input);
        else if (input->container == kernel->container)
            beside = input;
    }
    loose = inputs_nearest(suited, "launch", kernel);
    bool was_chosen = json_get(analysis->setup, "subject") || json_get(analysis->setup, "kernel");
    const Input *chosen = loose ? loose : unsuited && !was_chosen ? unsuited : beside;
    return chosen ? chosen->parsed : NULL;
}

// A board's profile of the kernel knows its chip, clock and block count.
static const Launch *with_profiled_facts(Analysis *analysis, const Launch *given) {
    Arena *arena = analysis->arena;
    LaunchFacts facts =
        profiled_launch(arena, analysis->inputs, analysis->subject.input, analysis->subject.name, NULL);
    Launch *launch = given ? arena_copy(arena, given, sizeof *given) : launch_new(arena);
    if (!launch->blocks)
        launch->blocks = MIN(facts.blocks, (uint32_t)LIMIT_BLOCKS);
    if (!launch->chip && facts.chip && !json_get(analysis->setup, "chip")) {
        launch->chip = chip_find(facts.chip);
        launch->mhz = launch->mhz > 0 ? launch->mhz : facts.mhz;
    }
    return launch;
}

KernelRequest analysis_kernel_request(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const cJSON *setup = analysis->setup, *launch = json_get(setup, "launch");
    const char *chip = json_string_or(arena, "setup", setup, "chip", NULL);
    KernelRequest request = {
        .kernel = json_string_or(arena, "setup", setup, "kernel", NULL),
        .chip = chip ? chip_require(arena, "chip", chip) : NULL,
        .launch = launch ? launch_from_json(
                               arena, json_string_or(arena, "setup", setup, "launch_name", "launch"), launch)
                         : launch_among_files(analysis),
        .constants = json_get(setup, "constants"),
        .instruction_limit =
            json_count_or(arena, "setup", setup, "instruction_limit", LIMIT_INSTRUCTIONS, UINT32_MAX),
    };
    const Input *companion = inputs_companion(arena, analysis->inputs, analysis->subject.input);
    request.companion = companion ? companion->parsed : NULL;
    request.launch = with_profiled_facts(analysis, request.launch);
    bool names_kernel = request.launch->kernel && !json_get(setup, "subject");
    if (!request.kernel && !names_kernel)
        request.kernel = analysis->subject.name;
    return request;
}
