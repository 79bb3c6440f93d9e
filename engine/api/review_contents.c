#include "api/review_contents.h"

#include "api/companions.h"
#include "api/kernel_analysis.h"
#include "api/profiles.h"
#include "api/task_files.h"
#include "base/failure.h"
#include "base/text.h"
#include "measured/core_logs.h"
#include "review/figures.h"
#include "review/strip.h"

#include <string.h>

// From the shortest link to the surest. The first that gives the same figures is taken.
typedef enum {
    KEEP_ONE_KERNEL,
    KEEP_ALL_KERNELS,
    KEEP_FOUND_LAUNCH, // as it was completed, with the help of debug information or further files
    KEEP_SOURCE,
    KEEP_EVERYTHING,
} Keeping;

typedef struct {
    Arena *arena;
    const Analysis *analysis;
    const KernelModel *model; // or NULL
    const Input *launch, *companion;
    const char *fingerprint;
    Keeping keeping;
    ReviewContents contents;
    bool is_faithful;
} Packing;

void analysis_figures(const Analysis *analysis, Json figures) {
    Json report = json_new_object(figures.arena);
    analysis_report(analysis, report);
    figures_of_report(report.node, figures);
}

static const char *fingerprint_of(Arena *arena, const Analysis *analysis) {
    Json figures = json_new_object(arena);
    analysis_figures(analysis, figures);
    const KernelModel *model = analysis_kernel(analysis);
    json_add_bool(figures, "assumes", model && model->assumptions.count);
    Json schedules = json_add_array(figures, "schedules");
    LIST_EACH (schedule, analysis->schedules) {
        json_add_number(schedules, NULL, (*schedule)->cycles);
        json_add_integer(schedules, NULL, (int64_t)(*schedule)->events.count);
    }
    return json_print(arena, figures.node, false);
}

static bool is_inside(const Input *input, const char *kind) {
    return input->container && input_is(input->container, kind);
}

static bool is_profile(const Input *input) {
    return input_is(input, KIND_SIMULATOR_LOG) || input_is(input, KIND_CHROME_TRACE) ||
           input_is(input, KIND_PROFILE_TABLE) || input_is(input, KIND_VIEWER_DATA);
}

static bool is_needed(const Packing *packing, const Input *input) {
    const Input *chief = packing->analysis->subject.input;
    bool keeps_source = packing->keeping >= KEEP_SOURCE;
    if (packing->keeping == KEEP_EVERYTHING)
        return !input->container;
    if (input->problem || is_inside(input, KIND_VIEWER_DATA) ||
        (keeps_source && is_inside(input, "assembly")))
        return false;
    if (input_is(input, "assembly"))
        return keeps_source && (!packing->model || input == chief->container);
    if (input_is(input, "source") || input_is(input, KIND_LEAF_SOURCE))
        return keeps_source;
    if (packing->model)
        return input == chief || input == packing->companion || is_profile(input);
    return !input_is(input, "unknown") && !input_is(input, "archive") && !input_is(input, "host") &&
           !input_is(input, "review");
}

// The file's other kernels, unless this one runs their code.
static const bool *other_kernels(Arena *arena, const KernelModel *model) {
    const KernelFile *file = model->file;
    bool *is_other = NEW_ARRAY(arena, bool, file->functions.count);
    KernelChoices choices = kernel_choices(arena, file);
    LIST_EACH (choice, choices)
        for (CoreKind kind = 0; *choice != model->kernel && kind < CORE_KIND_COUNT; kind++) {
            uint32_t entry = (*choice)->entries[kind];
            uint32_t slot =
                entry == NONE ? NONE : program_slot(model->program, file->functions.items[entry].address);
            if (slot != NONE)
                is_other[entry] = !model->run || !model->run->executions[slot];
        }
    return choices.count > 1 ? is_other : NULL;
}

static Bytes bytes_to_carry(const Packing *packing, const Input *input) {
    if (!input_is(input, "kernel") || packing->keeping >= KEEP_SOURCE)
        return input->bytes;
    bool is_alone = packing->model && packing->keeping == KEEP_ONE_KERNEL;
    return kernel_strip(packing->arena, input_kernel_file(input),
                        is_alone ? other_kernels(packing->arena, packing->model) : NULL);
}

static size_t shared_folder_length(Inputs inputs) {
    const Input *first = inputs.items[0];
    size_t length = (size_t)(first->name - first->path);
    LIST_EACH (input, inputs)
        while (length &&
               (strncmp((*input)->path, first->path, length) != 0 || !strchr("/\\", first->path[length - 1])))
            length--;
    return length;
}

// Folders pair files up, so they stay, but as numbers. A simulator names a folder after its core.
static const char *path_to_carry(const Packing *packing, const Input *input, size_t shared, Names *folders) {
    Arena *arena = packing->arena;
    if (packing->keeping == KEEP_EVERYTHING)
        return input->path;
    Text path = text_new(arena);
    for (const char *part = input->path + shared; part < input->name;) {
        size_t length = strcspn(part, "/\\");
        const char *folder = arena_substring(arena, part, length), *core = core_name_in(arena, folder);
        if (core || strcmp(folder, "dump") == 0 || strcmp(folder, "simulator") == 0)
            text_printf(&path, "%s/", core ? core : folder);
        else
            text_printf(&path, "%u/", 1 + names_add(arena, folders, folder));
        part += length + 1;
    }
    text_add(&path, input->name);
    return text_string(&path);
}

static const cJSON *launch_to_carry(const Packing *packing) {
    Arena *arena = packing->arena;
    if (packing->keeping == KEEP_FOUND_LAUNCH && packing->model && packing->model->launch) {
        Json found = json_new_object(arena);
        launch_to_json(packing->model->launch, found);
        return found.node;
    }
    return packing->launch ? json_parse(arena, packing->launch->name, packing->launch->text)
                           : json_get(packing->analysis->setup, "launch");
}

static bool is_restated(const Packing *packing, const char *key) {
    return same_word(key, "subject") || same_word(key, "kernel") || same_word(key, "launch") ||
           same_word(key, "launch_name") ||
           (same_word(key, "edits") && packing->keeping == KEEP_FOUND_LAUNCH);
}

static const cJSON *setup_to_carry(const Packing *packing, const char *chief_path) {
    const Analysis *analysis = packing->analysis;
    if (packing->keeping == KEEP_EVERYTHING)
        return analysis->setup;
    Json setup = json_new_object(packing->arena);
    JSON_EACH (member, analysis->setup)
        if (!is_restated(packing, member->string))
            json_add_copy(setup, member->string, member);
    json_add_copy(setup, "launch", launch_to_carry(packing));
    json_add_string(setup, "subject",
                    format_string(packing->arena, "%s#%s", chief_path, analysis->subject.name));
    return setup.node;
}

static void pack(Packing *packing) {
    Arena *arena = packing->arena;
    const Input *chief = packing->analysis->subject.input;
    Inputs needed = {0};
    LIST_EACH (input, packing->analysis->inputs)
        if (is_needed(packing, *input))
            LIST_ADD(arena, needed, *input);
    if (needed.count == 0)
        fail(arena, "no file was given");
    ReviewContents contents = {0};
    size_t shared = shared_folder_length(needed);
    Names folders = {0};
    const char *chief_path = chief->name;
    LIST_EACH (entry, needed) {
        const Input *input = *entry;
        const char *path = path_to_carry(packing, input, shared, &folders);
        if (input == chief || input == chief->container)
            chief_path = format_string(arena, "%s%s", path, chief->path + strlen(input->path));
        LIST_ADD(arena, contents.files, (ReviewFile){path, bytes_to_carry(packing, input)});
        contents.has_code |= input_is(input, "kernel") || input_is(input, "assembly") || packing->model;
    }
    contents.setup = setup_to_carry(packing, chief_path);
    packing->contents = contents;
}

static void pack_and_check(void *argument) {
    Packing *packing = argument;
    pack(packing);
    Arena *scratch = arena_new(packing->arena);
    Inputs inputs = {0};
    uint32_t next_id = 0;
    LIST_EACH (file, packing->contents.files)
        inputs_read(scratch, (Member){file->path, file->bytes}, &next_id, &inputs);
    const Analysis *again = analysis_make(scratch, inputs, packing->contents.setup);
    packing->is_faithful = strcmp(fingerprint_of(scratch, again), packing->fingerprint) == 0;
    arena_free(scratch);
}

// An operator's .json only helps to find arguments, so it is not needed beside a launch.
static void find_launch_files(Packing *packing) {
    const Analysis *analysis = packing->analysis;
    const Launch *launch = packing->model->launch;
    if (json_get(analysis->setup, "launch"))
        return;
    LIST_EACH (input, analysis->inputs)
        if (input_is(*input, "launch") && launch && launch->name && strcmp((*input)->path, launch->name) == 0)
            packing->launch = *input;
    if (!packing->launch)
        packing->companion = inputs_companion(packing->arena, analysis->inputs, analysis->subject.input);
}

ReviewContents review_contents(Arena *arena, const Analysis *analysis, bool with_source) {
    Packing packing = {arena, analysis, analysis_kernel(analysis),
                       .fingerprint = fingerprint_of(arena, analysis)};
    if (packing.model)
        find_launch_files(&packing);
    Keeping last = with_source ? KEEP_EVERYTHING : packing.model ? KEEP_FOUND_LAUNCH : KEEP_ONE_KERNEL;
    for (packing.keeping = with_source ? KEEP_SOURCE : KEEP_ONE_KERNEL; packing.keeping <= last;
         packing.keeping++) {
        Failure failure;
        if (attempt_input(arena, pack_and_check, &packing, &failure) && packing.is_faithful)
            return packing.contents;
    }
    fail(arena,
         "%s gives other figures without its source text and paths, so it can be shared only with them.",
         analysis->subject.title);
}
