#include "analysis/fusion/scope.h"

#include "analysis/kernel/companions.h"
#include "analysis/kernel/kernel.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"
#include "tiling/scratch.h"

#include <string.h>

enum { MAX_BY_DEFAULT = 32 };

typedef struct {
    Analysis *analysis;
    Fusion *fusion;
    Subjects open;
    const KernelModel **models; // by open kernel, once made
    const Chip *chip;           // the setup's, or NULL
} Gathering;

Subjects open_kernels(Arena *arena, Inputs inputs) {
    Subjects listed = {0}, kernels = {0};
    kernel_source.list(arena, inputs, &listed);
    LIST_EACH (subject, listed) {
        subject->id = subject_id(arena, subject);
        if (*subject->name)
            LIST_ADD(arena, kernels, *subject);
    }
    return kernels;
}

static Subjects first_kernels(Arena *arena, Subjects kernels) {
    Subjects firsts = {0};
    LIST_EACH (kernel, kernels) {
        if (!firsts.count || LIST_LAST(firsts).input != kernel->input)
            LIST_ADD(arena, firsts, *kernel);
        else if (kernel->priority > LIST_LAST(firsts).priority) // a launch names it
            LIST_LAST(firsts) = *kernel;
    }
    return firsts;
}

static bool has_same_stem(const Input *a, const Input *b) {
    size_t length = (size_t)(a->name - a->path) + strcspn(a->name, ".");
    return strncmp(a->path, b->path, length + 1) == 0;
}

static bool has_namesake(Subjects open, const Subject *subject) {
    LIST_EACH (other, open)
        if (other != subject && strcmp(other->name, subject->name) == 0)
            return true;
    return false;
}

// With several kernels open, a launch must say whose it is: by a kernel's name that only one has, or by its
// own.
static const Launch *launch_of(Arena *arena, Inputs inputs, Subjects open, const Subject *subject) {
    const Input *file = subject->input;
    const Launch *named = NULL;
    LIST_EACH (input, inputs) {
        if (!input_is(*input, "launch"))
            continue;
        const Launch *launch = (*input)->parsed;
        const Kernel *kernel =
            launch->kernel ? kernel_find(arena, input_kernel_file(file), launch->kernel) : NULL;
        if (launch->kernel && (!kernel || strcmp(kernel->name, subject->name) != 0))
            continue;
        if (has_same_stem(*input, file) || (file->container && (*input)->container == file->container))
            return launch;
        named = launch->kernel ? launch : named;
    }
    return has_namesake(open, subject) ? NULL : named;
}

typedef struct {
    Arena *arena;
    const KernelFile *file;
    KernelRequest request;
    const KernelModel *model;
} Modelling;

static void make_model(void *argument) {
    Modelling *modelling = argument;
    modelling->model = kernel_model(modelling->arena, modelling->file, &modelling->request);
}

// NULL, with the cause, if this kernel cannot be modelled.
static const KernelModel *model_of(Gathering *gathering, const Subject *subject, Failure *failure) {
    Analysis *analysis = gathering->analysis;
    Arena *arena = analysis->arena;
    const KernelModel **model = &gathering->models[subject - gathering->open.items];
    if (*model)
        return *model;
    KernelRequest request = {
        .kernel = subject->name,
        .chip = gathering->chip,
        .launch = launch_of(arena, analysis->inputs, gathering->open, subject),
        .companion = kernel_companion(arena, analysis->inputs, subject->input),
        .constants = json_get(analysis->setup, "constants"),
        .instruction_limit =
            json_positive_or(arena, "setup", analysis->setup, "instruction_limit", 0, UINT32_MAX),
        .totals_only = true,
    };
    Modelling modelling = {arena, input_kernel_file(subject->input), request};
    return *model = attempt_input(arena, make_model, &modelling, failure) ? modelling.model : NULL;
}

static bool is_file_named(const Input *input, const char *name) {
    for (; input; input = input->container)
        if (strcmp(input->path, name) == 0 || strcmp(input->name, name) == 0)
            return true;
    return false;
}

static const Subject *find_named(const Gathering *gathering, const char *name) {
    LIST_EACH (subject, gathering->open)
        if (strcmp(subject->id, name) == 0)
            return subject;
    LIST_EACH (subject, gathering->open)
        if (strcmp(subject->name, name) == 0 || strcmp(subject->title, name) == 0 ||
            is_file_named(subject->input, name))
            return subject;
    fail(gathering->analysis->arena, "the open files hold nothing named \"%s\"", name);
}

static const Subject *find_built_as(const Gathering *gathering, const char *symbol) {
    LIST_EACH (subject, gathering->open)
        if (sub_kernel_is(symbol, subject->name))
            return subject;
    return NULL;
}

static void take_model(Gathering *gathering, SubKernel *kernel, const Subject *subject) {
    Arena *arena = gathering->analysis->arena;
    Failure failure;
    const KernelModel *model = model_of(gathering, subject, &failure);
    if (!model && !kernel->blocks)
        fail_again(arena, &failure);
    kernel->subject = subject->id;
    if (!model) {
        kernel->time_note = say(arena, "%s cannot be timed. %s", kernel->title, failure.message);
        return;
    }
    sub_kernel_take_model(arena, kernel, model);
    const Chip **chip = &gathering->fusion->chip;
    if (*chip && model->chip && model->chip->family != (*chip)->family)
        LIST_ADD(arena, gathering->analysis->notes,
                 say(arena,
                     "%s is for another family of chips than the %s, so it could not really be fused with "
                     "the others.",
                     kernel->title, (*chip)->name));
    *chip = *chip ? *chip : model->chip;
}

// An entry of "kernels" names a kernel and may give its stream and time. A plain string is the name.
static void apply_entry(Gathering *gathering, SubKernel *kernel, const cJSON *entry) {
    Arena *arena = gathering->analysis->arena;
    if (entry && !cJSON_IsString(entry) && !cJSON_IsObject(entry) && !cJSON_IsNull(entry))
        fail(arena,
             "fusion: each of \"kernels\" must be a name, or an object with kernel, stream and microseconds");
    const char *name = cJSON_IsString(entry) ? cJSON_GetStringValue(entry)
                                             : json_string_or(arena, "fusion", entry, "kernel", NULL);
    if (!name && !kernel->name)
        fail(arena, "%s: \"%s\" is missing", "fusion: kernels", "kernel");
    const Subject *subject = name ? find_named(gathering, name) : find_built_as(gathering, kernel->name);
    if (name && gathering->fusion->scope.origin != SCOPE_COMPILED) {
        kernel->name = subject->name;
        kernel->title = subject->title;
    }
    if (json_get(entry, "stream"))
        kernel->stream = json_count_or(arena, "fusion", entry, "stream", 0, UINT32_MAX);
    if (json_get(entry, "microseconds")) {
        kernel->microseconds = microseconds_or(arena, "fusion", entry, "microseconds", 0);
        kernel->time_origin = KERNEL_TIME_GIVEN;
    }
    if (subject)
        take_model(gathering, kernel, subject);
}

static const cJSON *default_entries(Gathering *gathering) {
    Arena *arena = gathering->analysis->arena;
    Subjects firsts = first_kernels(arena, gathering->open);
    if (firsts.count == 0)
        fail(arena, "none of the open files holds a kernel to fuse");
    Json entries = json_add_array(json_new_object(arena), "kernels");
    for (size_t i = 0; i < MIN(firsts.count, MAX_BY_DEFAULT); i++)
        json_add_string(entries, NULL, firsts.items[i].id);
    if (firsts.count > MAX_BY_DEFAULT)
        analysis_note_gap(
            gathering->analysis,
            say(arena, "Only the first %d of the %zu kernel files are fused, until the kernels are named.",
                MAX_BY_DEFAULT, firsts.count));
    return entries.node;
}

static void take_descriptions(Analysis *analysis, FusionScope *scope) {
    LIST_EACH (input, analysis->inputs) {
        if (!input_is(*input, "companion") || !strstr((*input)->text, "\"sub_op"))
            continue;
        const cJSON *json = json_parse(analysis->arena, (*input)->path, (*input)->text);
        LIST_EACH (kernel, scope->kernels)
            sub_kernel_describe(analysis->arena, (*input)->path, json, kernel);
    }
}

void fusion_gather(Analysis *analysis, const FusionScope *stored, Fusion *fusion) {
    Arena *arena = analysis->arena;
    const char *chip = json_string_or(arena, "setup", analysis->setup, "chip", NULL);
    fusion->chip = chip ? tiling_chip(arena, "chip", chip) : NULL;
    Gathering gathering = {analysis, fusion, open_kernels(arena, analysis->inputs), .chip = fusion->chip};
    gathering.models = NEW_ARRAY(arena, const KernelModel *, gathering.open.count);
    const cJSON *entries =
        json_array_or_null(arena, "fusion", json_get(analysis->setup, "fusion"), "kernels");
    if (!stored && !json_first_child(entries))
        entries = default_entries(&gathering);
    size_t given = (size_t)cJSON_GetArraySize(entries),
           most = stored ? stored->kernels.count : LIMIT_SUB_KERNELS;
    if (given > most)
        fail(arena, "fusion: \"kernels\" has %zu entries, but there can be only %zu", given, most);
    FusionScope *scope = &fusion->scope;
    *scope = stored ? (FusionScope){stored->name, stored->origin, .dumped = stored->dumped}
                    : (FusionScope){analysis->subject.name};
    const cJSON *entry = json_first_child(entries);
    for (size_t i = 0; i < (stored ? most : given); i++, entry = entry ? entry->next : NULL) {
        SubKernel kernel = stored ? stored->kernels.items[i] : (SubKernel){0};
        apply_entry(&gathering, &kernel, entry);
        LIST_ADD(arena, scope->kernels, kernel);
    }
    take_descriptions(analysis, scope);
    if (scope->origin != SCOPE_DUMPED)
        scope_link(arena, scope);
    fusion->chip_is_assumed = !fusion->chip;
    fusion->chip = fusion->chip ? fusion->chip : chip_default(FAMILY_A2);
}

WrittenOptions written_options(Arena *arena, const char *where, const cJSON *json, const Chip *chip) {
    const cJSON *options = json_get(json, "options");
    return (WrittenOptions){
        .where = json_string_or(arena, where, json, "options_name", "options"),
        .text = !options                  ? ""
                : cJSON_IsString(options) ? options->valuestring
                                          : json_print(arena, options, false),
        .path = path_require(arena, where, json_string_or(arena, where, json, "path", NULL)),
        .fallback = PATH_CAPTURED,
        .release = release_require(arena, where, json_string_or(arena, where, json, "release", NULL)),
        .chip = chip,
    };
}
