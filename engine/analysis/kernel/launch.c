#include "analysis/kernel/launch.h"

#include "analysis/kernel/companions.h"
#include "analysis/kernel/launch_files.h"
#include "analysis/kernel/tiling_files.h"
#include "analysis/kernel/values.h"
#include "analysis/measured/profiles.h"
#include "analysis/operator/operator.h"
#include "base/i18n.h"
#include "base/limits.h"

#include <string.h>

// Kept with the analysis.
typedef struct LaunchOrigin {
    const Companion *companion;
    bool was_searched;
    const Input *launch_file;   // or NULL
    const Input *tiling_file;   // or NULL
    const Launch *base;         // with `edited`
    const EditedLaunch *edited; // NULL if there was nothing to edit
} LaunchOrigin;

// A launch that was given by itself wins over one from an archive, and that over one that assembly text
// carries. One that lies closer to another kernel file is that file's, unless it names this kernel or the
// user did. A launch that suits nothing is still taken, so that the user hears why, unless the kernel was
// chosen by name.
static const Input *launch_among_files(Analysis *analysis) {
    enum { LOOSE, ARCHIVED, CARRIED, ORIGINS };
    Arena *arena = analysis->arena;
    const Input *kernel = analysis->subject.input, *unsuited = NULL;
    bool was_chosen = json_get(analysis->setup, "subject") || json_get(analysis->setup, "kernel");
    Inputs suited[ORIGINS] = {0};
    LIST_EACH (entry, analysis->inputs) {
        const Input *input = *entry;
        if (!input_is(input, "launch"))
            continue;
        const Launch *launch = input->parsed;
        int origin = launch_is_carried(input) ? CARRIED : input->container ? ARCHIVED : LOOSE;
        if (!launch_suits(arena, launch, &analysis->subject))
            unsuited = origin == LOOSE && !was_chosen ? input : unsuited;
        else if ((origin == LOOSE && was_chosen) || (origin != CARRIED && launch->kernel) ||
                 inputs_have_copy(launch_closest_files(arena, analysis->inputs, input), kernel))
            LIST_ADD(arena, suited[origin], input);
    }
    if (suited[LOOSE].count == 0 && unsuited)
        return unsuited;
    int origin = suited[LOOSE].count ? LOOSE : suited[ARCHIVED].count ? ARCHIVED : CARRIED;
    return inputs_nearest(suited[origin], "launch", kernel);
}

// A board's profile of the kernel knows its chip, clock and block count.
static Launch *with_profiled_facts(Analysis *analysis, const Launch *given) {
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

// A small tensor may look like tiling data.
static const Input *likely_tiling_file(const Analysis *analysis) {
    Inputs others = {0};
    LIST_EACH (input, analysis->inputs)
        if (!analysis_reads_array(analysis, *input))
            LIST_ADD(analysis->arena, others, *input);
    return tiling_file_beside(others, analysis->subject.input);
}

// Without its tiling file, the vendor's launch still gives the kernel and the block count.
static const Input *tiling_named_by(Analysis *analysis, Launch *launch) {
    const Input *file = tiling_file_named(analysis->inputs, launch->tiling_file);
    file = file ? file : likely_tiling_file(analysis);
    if (!file && !json_get(json_get(analysis->setup, "edits"), "tiling")) {
        launch->has_arguments = false;
        analysis_note_gap(
            analysis,
            say(analysis->arena,
                "%s takes its tiling data from %s. Until that file is added, the arguments are assumed.",
                base_name(launch->name), launch->tiling_file));
    }
    return file;
}

// Tiling data that a launch states gives way only to a file that came after it.
static const Input *tiling_found_for(Analysis *analysis, const Launch *launch, const Input *launch_file) {
    const Input *file = likely_tiling_file(analysis);
    if (!file || !launch->has_arguments)
        return file;
    uint32_t index = launch_tiling_place(launch).area;
    if (index == NONE)
        return NULL;
    const LaunchArea *area = &launch->areas.items[index];
    bool is_stated = area->bytes.count && !launch_any_assumed(area, 0, area->bytes.count);
    return !is_stated || (launch_file && file->id > launch_file->id && !file->container) ? file : NULL;
}

static LaunchTarget target_of(const KernelModel *model, const LaunchOrigin *origin) {
    return (LaunchTarget){model->program, model->kernel, model->chip, origin->companion};
}

// A run of one instruction settles the kernel, the chip and the launch that the edits apply to.
static void apply_edits(Analysis *analysis, KernelRequest *request, LaunchOrigin *origin, const cJSON *edits,
                        const Input *tiling_file) {
    Arena *arena = analysis->arena;
    KernelRequest probe = *request;
    probe.instruction_limit = 1;
    const KernelModel *model = kernel_model(arena, input_kernel_file(analysis->subject.input), &probe);
    if (!model->run && !model->untimed_run)
        return;
    TilingData tiling = {0};
    if (tiling_file && launch_tiling_place(model->launch).area != NONE && !json_get(edits, "tiling")) {
        tiling = (TilingData){tiling_file->path, tiling_file->bytes};
        LIST_ADD(arena, analysis->notes, say(arena, "%s is taken as the tiling data.", tiling_file->name));
    }
    LaunchTarget target = target_of(model, origin);
    EditedLaunch edited = launch_edit(arena, &target, model->launch, edits, tiling);
    LIST_EACH (note, edited.notes)
        LIST_ADD(arena, analysis->notes, *note);
    origin->base = model->launch;
    origin->edited = arena_copy(arena, &edited, sizeof edited);
    request->launch = edited.survey.launch;
}

// A launch that we found, with no value from the user yet, is worth no longer a wait when it is passed back.
static bool is_all_assumed(const Launch *launch) {
    LIST_EACH (area, launch->areas)
        LIST_EACH (annotation, area->annotations)
            if (!launch_any_assumed(area, annotation->offset, scalar_bytes(annotation->type)))
                return false;
    return launch->allows_missing_bytes;
}

static unsigned pace_of(Arena *arena, const cJSON *setup) {
    static const char *const NAMES[] = {[PACE_USUAL] = "default",
                                        [PACE_ALL_EVENTS] = "keep-events",
                                        [PACE_STEPS] = "off",
                                        [PACE_EAGER] = "always"};
    const char *name = json_string_or(arena, "setup", setup, "folding", NAMES[PACE_USUAL]);
    for (unsigned pace = 0; pace < COUNT_OF(NAMES); pace++)
        if (same_word(name, NAMES[pace]))
            return pace;
    fail(arena, "setup: \"folding\" must be \"default\", \"off\", \"keep-events\" or \"always\", not \"%s\"",
         name);
}

static Launch *given_launch(Analysis *analysis, const Input *file) {
    Arena *arena = analysis->arena;
    const cJSON *json = json_get(analysis->setup, "launch");
    const char *name = json_string_or(arena, "setup", analysis->setup, "launch_name", "launch");
    const Launch *given = analysis->operator_run ? analysis->operator_run->launch
                          : json                 ? launch_from_json(arena, name, json)
                          : file                 ? file->parsed
                                                 : NULL;
    if (given && given->shapes)
        fail(arena,
             "%s is a launch by shapes, which needs the operator's package or its tiling library, "
             "libcust_opmaster_rt2.0.so",
             given->name);
    Launch *launch = with_profiled_facts(analysis, given);
    const Kernel *kernel =
        launch->tiling_key ? launch_kernel_in(arena, launch, analysis->subject.input) : NULL;
    launch->kernel = kernel ? kernel->name : launch->kernel;
    if (launch->case_count > 1)
        analysis_note_gap(analysis, say(arena, "%s has %u test cases, and only the first was run.",
                                        base_name(launch->name), launch->case_count));
    if (json_get(analysis->setup, "mhz"))
        launch->mhz = launch_read_mhz(arena, "setup", analysis->setup);
    return launch;
}

// With no tiling function to take them, shapes say what the kernel's buffers hold.
static const cJSON *edits_with_shapes(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const cJSON *given = json_get(analysis->setup, "edits"), *shapes = json_get(analysis->setup, "shapes");
    if (!shapes || analysis->operator_run)
        return given;
    if (json_first_child(json_get(shapes, "attrs")))
        fail(arena,
             "attributes need the operator's package or its tiling library, libcust_opmaster_rt2.0.so");
    Json edits = json_new_object(arena), tensors = json_add_object(edits, "tensors");
    JSON_EACH (member, given)
        if (!same_word(member->string, "tensors"))
            json_add_copy(edits, member->string, member);
    JSON_EACH (member, json_get(given, "tensors"))
        json_add_copy(tensors, member->string, member);
    for (int is_output = 0; is_output <= 1; is_output++)
        JSON_EACH (shaped, json_get(shapes, is_output ? "outputs" : "inputs")) {
            Json tensor = json_add_object(tensors, shaped->string);
            JSON_EACH (member, cJSON_IsObject(shaped) ? shaped : NULL)
                json_add_copy(tensor, member->string, member);
            json_add_string(tensor, "role", is_output ? "output" : "input");
        }
    LIST_ADD(arena, analysis->notes,
             say(arena, "With no tiling library among the files, the shapes describe the buffers and do not "
                        "set the tiling data."));
    return json_parse(arena, "edits", json_print(arena, edits.node, false));
}

KernelRequest analysis_kernel_request(Analysis *analysis) {
    Arena *arena = analysis->arena;
    const cJSON *setup = analysis->setup;
    const Input *launch_file =
        json_get(setup, "launch") || analysis->operator_run ? NULL : launch_among_files(analysis);
    Launch *launch = given_launch(analysis, launch_file);
    const Input *tiling_file = launch->is_tiled_by_host ? NULL
                               : launch->tiling_file    ? tiling_named_by(analysis, launch)
                                                        : tiling_found_for(analysis, launch, launch_file);
    const char *chip = json_string_or(arena, "setup", setup, "chip", NULL);
    KernelRequest request = {
        .kernel = analysis->operator_run ? analysis->subject.name
                                         : json_string_or(arena, "setup", setup, "kernel", NULL),
        .chip = chip ? chip_require(arena, "chip", chip) : NULL,
        .launch = launch,
        .constants = json_get(setup, "constants"),
        .instruction_limit = json_positive_or(arena, "setup", setup, "instruction_limit", 0, UINT32_MAX),
    };
    request.pace = pace_of(arena, setup);
    request.companion = kernel_companion(arena, analysis->inputs, analysis->subject.input);
    if (!chip && !launch->chip && request.companion && request.companion->chip)
        launch->chip = chip_find(request.companion->chip);
    bool names_kernel = request.launch->kernel && !json_get(setup, "subject");
    if (!request.kernel && !names_kernel)
        request.kernel = analysis->subject.name;
    LaunchOrigin *origin = NEW(arena, LaunchOrigin);
    *origin = (LaunchOrigin){request.companion, !launch->has_arguments, launch_file, tiling_file};
    analysis->launch_origin = origin;
    const cJSON *edits = edits_with_shapes(analysis);
    if (edits || tiling_file)
        apply_edits(analysis, &request, origin, edits, tiling_file);
    if (!request.instruction_limit && is_all_assumed(request.launch))
        request.instruction_limit = LIMIT_ASSUMED_INSTRUCTIONS;
    request.data = analysis->data;
    return request;
}

const EditedLaunch *analysis_edited_launch(Arena *arena, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    if (!model || (!model->run && !model->untimed_run))
        return NULL;
    const LaunchOrigin *origin = analysis->launch_origin;
    if (origin->edited)
        return origin->edited;
    LaunchTarget target = target_of(model, origin);
    EditedLaunch unedited = launch_edit(arena, &target, model->launch, NULL, (TilingData){0});
    return arena_copy(arena, &unedited, sizeof unedited);
}

const Input *analysis_launch_file(const Analysis *analysis) {
    const LaunchOrigin *origin = analysis->launch_origin;
    return origin ? origin->launch_file : NULL;
}

const Input *analysis_tiling_file(const Analysis *analysis) {
    const LaunchOrigin *origin = analysis->launch_origin;
    return origin ? origin->tiling_file : NULL;
}

const Launch *analysis_found_launch(Arena *arena, const Analysis *analysis) {
    const KernelModel *model = analysis->kernel;
    const LaunchOrigin *origin = analysis->launch_origin;
    if (!origin->was_searched)
        return NULL;
    LaunchTarget target = target_of(model, origin);
    Launch *found = launch_copy(
        arena, launch_survey(arena, &target, origin->edited ? origin->base : model->launch).launch);
    found->kernel = model->kernel->name;
    return found;
}
