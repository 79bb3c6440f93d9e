// Every analysis that the files call for: each kernel with each launch that is meant for it, and each task
// graph.
#include "analysis/file_use.h"
#include "analysis/kernel/companions.h"
#include "analysis/kernel/launch_files.h"
#include "analysis/kernel/tiling_files.h"
#include "analysis/operator/operator.h"
#include "api/session.h"
#include "base/i18n.h"

#include <string.h>

typedef struct {
    const Input *file;
    Inputs closest; // the kernel files that it is meant for
} LaunchFile;

typedef struct {
    Arena *arena;
    Inputs inputs;
    const cJSON *setup;
    const Launch *stated; // the setup's, or NULL
    LIST(LaunchFile) launches;
    Inputs shared; // what any kernel may use, such as its profile
    Map *used;     // the ids of the files that some run takes
    Json runs;
} Listing;

// Other kernels' files are left out, or each analysis would list them all again.
static void add_kernel_files(const Listing *listing, const Subject *kernel, const Input *launch_file,
                             Json ids) {
    const Launch *launch = launch_file ? launch_file->parsed : listing->stated;
    const Input *named =
        launch && launch->tiling_file ? tiling_file_named(listing->inputs, launch->tiling_file) : NULL;
    const Input *own[] = {kernel->input, launch_file,
                          inputs_companion(listing->arena, listing->inputs, kernel->input),
                          named ? named : tiling_file_beside(listing->inputs, kernel->input)};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (!own[i])
            continue;
        json_add_integer(ids, NULL, own[i]->id);
        map_put(listing->arena, listing->used, own[i]->id, 0);
    }
    LIST_EACH (input, listing->shared)
        json_add_integer(ids, NULL, (*input)->id);
}

static void add_run(const Listing *listing, const Subject *subject, const Input *launch_file,
                    bool takes_stated) {
    Json run = json_add_object(listing->runs, NULL);
    json_add_string(run, "id", subject->id);
    json_add_string(run, "kind", subject->source->kind);
    json_add_string(run, "title", subject->title);
    if (launch_file && !launch_is_carried(launch_file))
        json_add_string(run, "launch_file", launch_file->path);
    if (subject->is_superseded)
        json_add_bool(run, "is_superseded", true);
    Json request = json_add_object(run, "request");
    json_add_string(request, "query", "analyze");
    json_add_string(request, "analysis", "run");
    Json ids = json_add_array(request, "files"), setup = json_add_object(request, "setup");
    if (subject->source == &kernel_source)
        add_kernel_files(listing, subject, launch_file, ids);
    else
        LIST_EACH (input, listing->inputs)
            if (subject->source != &operator_source || !input_is(*input, "launch") || *input == launch_file)
                json_add_integer(ids, NULL, (*input)->id);
    json_add_string(setup, "subject", subject->id);
    JSON_EACH (member, listing->setup) {
        bool is_launch = same_word(member->string, "launch") || same_word(member->string, "launch_name");
        if (!same_word(member->string, "subject") && !same_word(member->string, "kernel") &&
            (takes_stated || !is_launch))
            json_add_copy(setup, member->string, member);
    }
}

// A kernel with none of its own takes the nearest that names it: one launch may serve two builds.
static Inputs launches_of(const Listing *listing, const Subject *kernel, bool takes_stated) {
    Inputs own = {0}, carried = {0}, naming = {0};
    LIST_EACH (launch, listing->launches) {
        const Launch *parsed = launch->file->parsed;
        if (!launch_suits(listing->arena, parsed, kernel))
            continue;
        bool is_closest = inputs_have_copy(launch->closest, kernel->input),
             is_carried = launch_is_carried(launch->file);
        Inputs *list = is_closest                      ? (is_carried ? &carried : &own)
                       : parsed->kernel && !is_carried ? &naming
                                                       : NULL;
        if (list)
            LIST_ADD(listing->arena, *list, launch->file);
    }
    if (own.count || takes_stated)
        return own;
    if (!carried.count && naming.count)
        LIST_ADD(listing->arena, carried, inputs_nearest(naming, "launch", kernel->input));
    return carried;
}

// A stated launch that names one kernel of a file chooses that kernel.
static void add_kernel_runs(const Listing *listing, const Subject *kernel) {
    bool takes_stated = listing->stated && launch_suits(listing->arena, listing->stated, kernel);
    bool is_passed_by =
        listing->stated && !takes_stated && launch_kernel_in(listing->arena, listing->stated, kernel->input);
    Inputs launches = launches_of(listing, kernel, takes_stated || is_passed_by);
    if (takes_stated || (!launches.count && !is_passed_by))
        add_run(listing, kernel, NULL, takes_stated);
    LIST_EACH (launch, launches)
        add_run(listing, kernel, *launch, false);
}

// An operator is run on the shapes that it was given, and never gated on shapes that we chose.
static void add_operator_runs(const Listing *listing, const Subject *subject, bool is_chosen) {
    Inputs launches = operator_launch_files(listing->arena, listing->inputs, subject);
    if (is_chosen && (listing->stated || launches.count == 0))
        add_run(listing, subject, NULL, true);
    LIST_EACH (launch, launches)
        add_run(listing, subject, *launch, false);
}

static void gather_files(Listing *listing) {
    static const char *const NOT_SHARED[] = {"kernel",  "launch", "companion", "unknown", "source",
                                             "archive", "host",   "assembly",  "review"};
    LIST_EACH (input, listing->inputs) {
        if (input_is(*input, "launch"))
            LIST_ADD(listing->arena, listing->launches,
                     (LaunchFile){*input, launch_closest_files(listing->arena, listing->inputs, *input)});
        bool is_shared = !(*input)->problem;
        for (size_t i = 0; i < COUNT_OF(NOT_SHARED); i++)
            is_shared &= !input_is(*input, NOT_SHARED[i]);
        if (is_shared)
            LIST_ADD(listing->arena, listing->shared, *input);
    }
}

static void add_unused(Json unused, const Input *input, const char *message) {
    Json entry = json_add_object(unused, NULL);
    json_add_string(entry, "path", input->path);
    json_add_string(entry, "kind", input->kind);
    json_add_string(entry, "message", message);
}

static void list_unused(const Listing *listing, Subjects subjects, const Analysis *analysis, Json unused) {
    LIST_EACH (input, listing->inputs) {
        const char *why =
            (*input)->problem ? (*input)->problem : why_unread(listing->arena, analysis, *input);
        if (why && map_get(listing->used, (*input)->id) == NONE)
            add_unused(unused, *input, why);
    }
    LIST_EACH (launch, listing->launches) {
        const Launch *parsed = launch->file->parsed;
        bool has_operator = false;
        LIST_EACH (subject, subjects)
            has_operator |= launch_suits_operator(parsed, subject);
        if (parsed->shapes && !has_operator)
            add_unused(unused, launch->file,
                       say(listing->arena,
                           "%s is a launch by shapes, and no file holds its operator's tiling function.",
                           launch->file->path));
        if (!launch->closest.count && parsed->kernel)
            add_unused(unused, launch->file,
                       say(listing->arena, "%s is a launch of %s, and no file holds that kernel.",
                           launch->file->path, parsed->kernel));
    }
}

void request_list_runs(Request *request) {
    Arena *arena = request->arena;
    const cJSON *setup = json_get(request->json, "setup"), *stated = json_get(setup, "launch");
    const char *id = json_string_or(arena, "setup", setup, "subject", NULL);
    const char *name = id ? NULL : json_string_or(arena, "setup", setup, "kernel", NULL);
    Listing listing = {arena, request_inputs(request), setup, .used = NEW(arena, Map),
                       .runs = json_add_array(request->answer, "runs")};
    if (stated)
        listing.stated =
            launch_from_json(arena, json_string_or(arena, "setup", setup, "launch_name", "launch"), stated);
    gather_files(&listing);
    Subjects subjects = subjects_list(arena, listing.inputs);
    // Shapes are those of one operator or kernel, and so narrow the gate to it.
    if (json_get(setup, "shapes") || (listing.stated && listing.stated->shapes)) {
        id = subject_choose(arena, listing.inputs, setup).id;
        name = NULL;
    }
    LIST_EACH (subject, subjects) {
        if ((id && strcmp(subject->id, id) != 0) || (name && !subject_is_named(arena, subject, name)))
            continue;
        subject->is_superseded &= !id;
        if (subject->source == &kernel_source)
            add_kernel_runs(&listing, subject);
        else if (subject->source == &operator_source)
            add_operator_runs(&listing, subject, id || name);
        else if (subject->source == &tasks_source || input_is(subject->input, "fusion"))
            add_run(&listing, subject, NULL, false);
    }
    const Analysis *analysis =
        json_get(request->json, "analysis") ? request_analysis(request, "analysis") : NULL;
    list_unused(&listing, subjects, analysis, json_add_array(request->answer, "unused"));
}

const RequestType runs_requests[] = {{"runs", request_list_runs}, {0}};
