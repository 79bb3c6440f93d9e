// Which files a review carries, and under which paths.
#include "analysis/file_use.h"
#include "analysis/kernel/companions.h"
#include "analysis/kernel/launch_files.h"
#include "analysis/measured/profiles.h"
#include "analysis/operator/operator.h"
#include "analysis/tasks/inputs.h"
#include "analysis/tasks/tasks.h"
#include "base/failure.h"
#include "base/text.h"
#include "measured/core_logs.h"
#include "share/packing.h"

#include <string.h>

// The only mark of PyPTO's simulated swimlanes.
static const char SIMULATION_FOLDER[] = "CostModelSimulationOutput";

static bool is_inside(const Input *input, const char *kind) {
    return input->container && input_is(input->container, kind);
}

static bool is_profile(const Input *input) {
    return input_is(input, KIND_SIMULATOR_LOG) || input_is(input, KIND_CHROME_TRACE) ||
           input_is(input, KIND_PROFILE_TABLE) || input_is(input, KIND_VIEWER_DATA);
}

// An operator's .json only helps to find arguments.
static const Input *needed_companion(const ReviewPacking *packing) {
    const Analysis *analysis = packing->analysis;
    return !packing->model || packing->method.has_final_launch || has_given_arguments(packing)
               ? NULL
               : inputs_companion(packing->arena, analysis->inputs, analysis->subject.input);
}

static bool is_launch_of_part(Arena *arena, const Input *launch, Inputs inputs, Inputs parts) {
    Inputs closest = launch_closest_files(arena, inputs, launch);
    LIST_EACH (part, parts)
        if (input_is(*part, "kernel") &&
            (inputs_have_copy(closest, *part) || launch_kernel_in(arena, launch->parsed, *part)))
            return true;
    return false;
}

static bool is_of_operator(const OperatorRun *run, const Input *input) {
    LIST_EACH (build, run->builds)
        if (input == build->kernel_file || input == build->companion)
            return true;
    return input == run->library_file;
}

// What merely lies among the same files, such as another kernel or another run, stays behind.
static bool is_needed(const ReviewPacking *packing, const Input *input, Inputs parts,
                      const Input *companion) {
    const Analysis *analysis = packing->analysis;
    if (carries_operator(packing) && is_of_operator(analysis->operator_run, input))
        return true;
    if (input->problem || input_is(input, "host") || is_inside(input, KIND_VIEWER_DATA) ||
        (packing->with_source && is_inside(input, "assembly")))
        return false;
    if (input_is(input, "assembly")) {
        LIST_EACH (part, parts)
            if ((*part)->container == input)
                return packing->with_source;
        return false;
    }
    if (input_is(input, "source") || input_is(input, KIND_LEAF_SOURCE))
        return packing->with_source || (input_is(input, KIND_LEAF_SOURCE) && analysis->tasks);
    if (input_is(input, "fusion-options"))
        return input == options_file(packing);
    if (input_is(input, "launch"))
        return !packing->model && is_launch_of_part(packing->arena, input, analysis->inputs, parts);
    return input == companion || inputs_have(parts, input) ||
           (analysis->fusion && input_is(input, "companion"));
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

// What a vendor's tool says by a folder's name, or NULL.
static const char *telling_name(Arena *arena, const char *folder) {
    return strstr(folder, SIMULATION_FOLDER) ? SIMULATION_FOLDER : core_name_in(arena, folder);
}

// Folders pair files up, so those that not all files share stay, but as numbers.
static const char *numbered_path(Arena *arena, const Input *input, size_t shared, Names *folders) {
    Text path = text_new(arena);
    for (const char *part = input->path; part < input->name;) {
        size_t length = strcspn(part, "/\\");
        const char *folder = arena_substring(arena, part, length), *telling = telling_name(arena, folder);
        bool is_shared = part < input->path + shared;
        if (telling)
            text_printf(&path, "%s/", telling);
        else if (!is_shared && (same_word(folder, "dump") || same_word(folder, "simulator")))
            text_printf(&path, "%s/", folder);
        else if (!is_shared)
            text_printf(&path, "%u/", 1 + names_add(arena, folders, folder));
        part += length + 1;
    }
    text_add(&path, input->name);
    return text_string(&path);
}

void pack_files(ReviewPacking *packing) {
    Arena *arena = packing->arena;
    ReviewContents *contents = &packing->contents;
    const Input *companion = needed_companion(packing);
    Inputs parts = analysis_parts(arena, packing->analysis);
    LIST_EACH (input, packing->analysis->inputs) {
        Bytes bytes =
            is_needed(packing, *input, parts, companion) ? packed_bytes(packing, *input) : (Bytes){0};
        if (!bytes.data)
            continue;
        LIST_ADD(arena, packing->carried, *input);
        LIST_ADD(arena, contents->files, (ReviewFile){(*input)->path, bytes});
        contents->has_code |= input_is(*input, "kernel") || input_is(*input, "assembly");
    }
    if (packing->carried.count == 0)
        fail(arena, "no file was given");
    size_t shared = shared_folder_length(packing->carried);
    Names folders = {0};
    for (size_t i = 0; i < packing->carried.count && !packing->method.has_own_paths; i++)
        contents->files.items[i].path = numbered_path(arena, packing->carried.items[i], shared, &folders);
}

// A symbol stays as it is. A part of a profile may have its kind in front, as in "operator:NAME".
static const char *carried_name(const ReviewPacking *packing, const Subject *subject) {
    if (packing->with_source || input_is(subject->input, "kernel"))
        return subject->name;
    const char *colon = is_profile(subject->input) ? strchr(subject->name, ':') : NULL;
    int kind = colon ? (int)(colon + 1 - subject->name) : 0;
    return format_string(packing->arena, "%.*s%s", kind, subject->name,
                         redact(packing->redactor, packing->arena, subject->name + kind));
}

const char *carried_subject_id(const ReviewPacking *packing, const Subject *subject) {
    Arena *arena = packing->arena;
    Input moved = *subject->input;
    moved.path = moved.name;
    for (size_t i = 0; i < packing->carried.count; i++) {
        const Input *carried = packing->carried.items[i];
        if (carried == subject->input || carried == subject->input->container)
            moved.path = format_string(arena, "%s%s", packing->contents.files.items[i].path,
                                       subject->input->path + strlen(carried->path));
    }
    return subject_id(arena, &(Subject){.input = &moved, .name = carried_name(packing, subject)});
}
