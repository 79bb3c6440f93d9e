// Sorts files out by the subjects that they belong to, so that each can be analysed with its own alone.
#include "analysis/file_use.h"
#include "analysis/kernel/companions.h"
#include "analysis/kernel/launch_files.h"
#include "analysis/kernel/tiling_files.h"
#include "analysis/measured/profiles.h"
#include "analysis/operator/operator.h"
#include "analysis/tasks/inputs.h"
#include "api/session.h"
#include "measured/board.h"

typedef struct {
    Arena *arena;
    Inputs inputs;
    Subjects subjects;
    ProfileGroups profiles;
    Map taken;   // the ids of the files that some kernel or attachment has
    Map holders; // and of the outermost files that hold kernels
    size_t kernels;
    Json attachments;
} Sorting;

static const Input *outermost(const Input *input) {
    while (input->container)
        input = input->container;
    return input;
}

static bool lies_with_kernels(const Sorting *sorting, const Input *input) {
    return map_get(&sorting->holders, outermost(input)->id) != NONE;
}

// Callers know only the files that they added, so a member stands for its container. Each is written once.
static void add_files(Json list, Inputs inputs) {
    Map written = {0};
    LIST_EACH (input, inputs) {
        uint32_t id = *input ? outermost(*input)->id : NONE;
        if (id == NONE || map_get(&written, id) != NONE)
            continue;
        map_put(list.arena, &written, id, 0);
        json_add_integer(list, NULL, id);
    }
}

static void take(Sorting *sorting, Inputs inputs, Json list) {
    LIST_EACH (input, inputs)
        if (*input)
            map_put(sorting->arena, &sorting->taken, (*input)->id, 0);
    add_files(list, inputs);
}

static Inputs files_of_operator(const Sorting *sorting, const Subject *subject) {
    Inputs own = {0};
    LIST_ADD(sorting->arena, own, subject->input);
    OperatorBuilds builds = operator_builds(sorting->arena, sorting->inputs, subject->input, subject->name);
    LIST_EACH (build, builds) {
        LIST_ADD(sorting->arena, own, build->kernel_file);
        LIST_ADD(sorting->arena, own, build->companion);
    }
    return own;
}

static bool is_runnable(const Subject *subject) {
    return subject->source == &kernel_source || subject->source == &operator_source;
}

static void add_subject(Sorting *sorting, const Subject *subject, Json json) {
    json_add_string(json, "id", subject->id);
    json_add_string(json, "kind", subject->source->kind);
    json_add_string(json, "title", subject->title);
    json_add_string(json, "file", subject->input->path);
    json_add_string(json, "detail", subject->detail);
    Json files = json_add_array(json, "files");
    if (subject->source == &kernel_source) {
        const Input *own[] = {subject->input,
                              inputs_companion(sorting->arena, sorting->inputs, subject->input),
                              tiling_file_beside(sorting->inputs, subject->input)};
        take(sorting, (Inputs){own, COUNT_OF(own)}, files);
        sorting->kernels++;
    }
    if (subject->source == &operator_source) {
        json_add_bool(json, "is_operator", true);
        take(sorting, files_of_operator(sorting, subject), files);
    }
    LIST_EACH (group, sorting->profiles)
        if (group->inputs.items[0] == subject->input)
            add_files(files, group->inputs);
    json_add_string(json, "needs",
                    is_runnable(subject)                  ? "shared"
                    : subject->source == &measured_source ? "nothing"
                                                          : "all");
}

static Json add_attachment(Sorting *sorting, Inputs files, bool is_launch, const char *kernel) {
    Json attachment = json_add_object(sorting->attachments, NULL);
    take(sorting, files, json_add_array(attachment, "files"));
    json_add_bool(attachment, "is_launch", is_launch);
    json_add_string(attachment, "kernel", kernel);
    return json_add_array(attachment, "subjects");
}

static void add_launch(Sorting *sorting, const Input *file) {
    const Launch *launch = file->parsed;
    const Input *own[] = {file, launch->tiling_file ? tiling_file_named(sorting->inputs, launch->tiling_file)
                                                    : NULL};
    Json owners = add_attachment(sorting, (Inputs){own, COUNT_OF(own)}, true,
                                 launch->shapes ? cJSON_GetStringValue(json_get(launch->shapes, "op"))
                                                : launch->kernel);
    Inputs closest = launch_closest_files(sorting->arena, sorting->inputs, file);
    LIST_EACH (subject, sorting->subjects)
        if (launch_suits_operator(launch, subject) ||
            (subject->source == &kernel_source && launch_suits(sorting->arena, launch, subject) &&
             inputs_have_copy(closest, subject->input)))
            json_add_integer(owners, NULL, subject - sorting->subjects.items);
}

// Any other profile has the code that ran or the name of each launch, and so is laid beside no stranger.
static bool is_told_by_name(const Sorting *sorting, const ProfileGroup *group) {
    if (profile_group_launches(group) || lies_with_kernels(sorting, group->inputs.items[0]))
        return false;
    LIST_EACH (file, group->files)
        if (!file->table)
            return profile_group_launch(group, NULL).kernel != NULL;
    return true;
}

static void add_profile(Sorting *sorting, const ProfileGroup *group) {
    const char *kernel = profile_group_launch(group, NULL).kernel;
    Indexes nearest = {0};
    size_t best = 0;
    LIST_EACH (subject, sorting->subjects) {
        size_t closeness = inputs_closeness(group->inputs.items[0], subject->input);
        if (subject->source != &kernel_source || (kernel && !names_kernel(kernel, subject->name)) ||
            closeness < best)
            continue;
        nearest.count = closeness > best ? 0 : nearest.count;
        best = closeness;
        LIST_ADD(sorting->arena, nearest, (uint32_t)(subject - sorting->subjects.items));
    }
    // A stranger's stays with a lone kernel, whose notes then say why it is not used.
    if (nearest.count == 0 && sorting->kernels == 1)
        return;
    Json owners = add_attachment(sorting, group->inputs, false, kernel);
    LIST_EACH (index, nearest)
        json_add_integer(owners, NULL, *index);
}

// Among fewer files, a small binary in a folder would be taken for tiling data.
static bool may_serve_any_kernel(const Sorting *sorting, const Input *input) {
    if (map_get(&sorting->taken, input->id) != NONE || input->problem || lies_with_kernels(sorting, input))
        return false;
    if (input_is(input, "unknown"))
        return !input->container && (input->text || input->name == input->path);
    LIST_EACH (group, sorting->profiles)
        if (inputs_have(group->inputs, input))
            return true;
    return input_is(input, "source") || input_is(input, KIND_LEAF_SOURCE);
}

// The open kernels, fused, is a what-if, and so comes after the real subjects.
static Subjects in_listed_order(Arena *arena, Subjects subjects) {
    Subjects ordered = {0};
    for (int wants_what_if = 0; wants_what_if <= 1; wants_what_if++)
        LIST_EACH (subject, subjects)
            if ((subject->source == &fusion_source && input_is(subject->input, "kernel")) == wants_what_if)
                LIST_ADD(arena, ordered, *subject);
    return ordered;
}

static void list_documents(Request *request) {
    Arena *arena = request->arena;
    Inputs inputs = request_inputs(request), shared = {0};
    Json list = json_add_array(request->answer, "subjects");
    Sorting sorting = {arena, inputs, in_listed_order(arena, subjects_list(arena, inputs)),
                       profile_groups(arena, inputs),
                       .attachments = json_add_array(request->answer, "attachments")};
    LIST_EACH (input, inputs)
        if (input_is(*input, "kernel"))
            map_put(arena, &sorting.holders, outermost(*input)->id, 0);
    const Subject *chosen = sorting.subjects.items;
    LIST_EACH (subject, sorting.subjects) {
        add_subject(&sorting, subject, json_add_object(list, NULL));
        chosen = subject->priority > chosen->priority ? subject : chosen;
    }
    json_add_integer(request->answer, "chosen", chosen ? chosen - sorting.subjects.items : 0);
    LIST_EACH (input, inputs)
        if (input_is(*input, "launch") && !(*input)->container)
            add_launch(&sorting, *input);
    LIST_EACH (group, sorting.profiles)
        if (is_told_by_name(&sorting, group))
            add_profile(&sorting, group);
    LIST_EACH (input, inputs)
        if (may_serve_any_kernel(&sorting, *input))
            LIST_ADD(arena, shared, *input);
    add_files(json_add_array(request->answer, "shared"), shared);
}

static void list_parts(Request *request) {
    Json paths = json_add_array(request->answer, "paths");
    Inputs parts = analysis_parts(request->arena, request_analysis(request, "analysis"));
    LIST_EACH (part, parts)
        json_add_string(paths, NULL, outermost(*part)->path);
}

const RequestType documents_requests[] = {{"documents", list_documents}, {"parts", list_parts}, {0}};
