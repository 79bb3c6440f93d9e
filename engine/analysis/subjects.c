// What the files hold that can be analysed, and which of it a setup means.
#include "analysis/kernel/kernel.h"
#include "base/failure.h"
#include "base/text.h"

#include <string.h>

const char *subject_id(Arena *arena, const Subject *subject) {
    return format_string(arena, "%s#%s", subject->input->path, subject->name);
}

Subjects subjects_list(Arena *arena, Inputs inputs) {
    Subjects subjects = {0};
    for (const Stage *const *source = STAGES; *source; source++) {
        if (!(*source)->list)
            continue;
        size_t first = subjects.count;
        (*source)->list(arena, inputs, &subjects);
        for (size_t i = first; i < subjects.count; i++) {
            Subject *subject = &subjects.items[i];
            subject->source = *source;
            subject->id = subject_id(arena, subject);
        }
    }
    return subjects;
}

static _Noreturn void fail_for_lack_of_subject(Arena *arena, Inputs inputs) {
    if (inputs.count == 0)
        fail(arena, "no file was given");
    LIST_EACH (input, inputs)
        if ((*input)->problem)
            fail(arena, "%s", (*input)->problem);
    const Input *first = inputs.items[0];
    if (inputs.count == 2)
        fail(arena, "%s and %s hold no kernel, task graph or profile", first->path, inputs.items[1]->path);
    if (inputs.count > 2)
        fail(arena, "%s and the %zu other files hold no kernel, task graph or profile", first->path,
             inputs.count - 1);
    if (first->bytes.size == 0)
        fail(arena, "%s is empty", first->path);
    if (input_is(first, "unknown"))
        fail(arena, "%s is not a kind of file that Pipescope reads: it is no kernel, task graph or profile",
             first->path);
    fail(arena,
         "%s is a file of kind \"%s\", which cannot be analysed alone: add the file that it belongs to",
         first->path, first->kind);
}

static const char *kernel_named_by(Arena *arena, const cJSON *setup) {
    const cJSON *in_launch = json_get(json_get(setup, "launch"), "kernel");
    in_launch = in_launch ? in_launch : json_get(json_get(setup, "launch"), "op");
    return json_string_or(arena, "setup", setup, "kernel", cJSON_GetStringValue(in_launch));
}

static bool has_launch_by_shapes(const cJSON *setup) {
    const cJSON *launch = json_get(setup, "launch");
    return json_get(launch, "op") || json_get(launch, "inputs") || json_get(launch, "outputs") ||
           json_get(launch, "attrs");
}

// Shapes call for an operator, and any other launch, or tiling data, for a kernel.
static int priority_for(const Subject *subject, const cJSON *setup) {
    enum { ABOVE_ALL = 100 };
    const cJSON *edits = json_get(setup, "edits");
    if (subject->source != &operator_source)
        return subject->priority;
    if (has_launch_by_shapes(setup) || json_get(setup, "shapes"))
        return ABOVE_ALL + subject->priority;
    bool states_arguments = json_get(setup, "launch") || json_get(edits, "tiling") ||
                            json_get(edits, "struct") || json_get(edits, "values") ||
                            json_get(edits, "matmul");
    return states_arguments ? 0 : subject->priority;
}

// Shapes that name no operator must not go to one of several by chance.
static void require_only_operator(Arena *arena, Subjects subjects, const Subject *chosen) {
    Names names = {0};
    Text text = text_new(arena);
    LIST_EACH (subject, subjects) {
        size_t known = names.list.count;
        if (subject->source == &operator_source && subject->priority == chosen->priority &&
            names_add(arena, &names, subject->name) == known)
            text_printf(&text, "%s%s", known ? ", " : "", subject->name);
    }
    if (names.list.count > 1)
        fail(arena, "the files hold several operators, so name one with \"op\" or --op: %s",
             text_string(&text));
}

bool subject_is_named(Arena *arena, const Subject *subject, const char *name) {
    bool is_kernel = subject->source == &kernel_source;
    const Kernel *kernel = is_kernel ? kernel_find(arena, input_kernel_file(subject->input), name) : NULL;
    return strcmp(subject->name, kernel ? kernel->name : name) == 0;
}

typedef enum { FIT_NONE, FIT_TITLE, FIT_ANY_KERNEL, FIT_NAME } Fit;

// With no kernel of that name, the kernel source looks further, or says what there is. With no kernel file,
// it may be an operator of a profile.
static Fit fit_to_name(Arena *arena, const Subject *subject, const char *name) {
    if (subject_is_named(arena, subject, name))
        return FIT_NAME;
    if (subject->source == &kernel_source)
        return FIT_ANY_KERNEL;
    return strcmp(subject->title, name) == 0 ? FIT_TITLE : FIT_NONE;
}

Subject subject_choose(Arena *arena, Inputs inputs, const cJSON *setup) {
    Subjects subjects = subjects_list(arena, inputs);
    if (subjects.count == 0)
        fail_for_lack_of_subject(arena, inputs);
    const char *id = json_string_or(arena, "setup", setup, "subject", NULL);
    const char *kernel = id ? NULL : kernel_named_by(arena, setup);
    const Subject *best = NULL;
    Fit best_fit = FIT_TITLE;
    LIST_EACH (subject, subjects) {
        if (id && strcmp(subject->id, id) != 0)
            continue;
        Fit fit = kernel ? fit_to_name(arena, subject, kernel) : FIT_NAME;
        if (fit > best_fit ||
            (fit == best_fit && (!best || priority_for(subject, setup) > priority_for(best, setup)))) {
            best = subject;
            best_fit = fit;
        }
    }
    if (!best)
        fail(arena, "the open files hold nothing named \"%s\"", id ? id : kernel);
    if (!id && !kernel && best->source == &operator_source &&
        (has_launch_by_shapes(setup) || json_get(setup, "shapes")))
        require_only_operator(arena, subjects, best);
    return *best;
}
