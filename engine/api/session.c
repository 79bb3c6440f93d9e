#include "api/session.h"

#include "base/encoding.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

void request_seal(Request *request) {
    if (!request->printed)
        request->printed = json_print(request->arena, request->answer.node, false);
}

Inputs session_add_file(Request *request, InputFile file) {
    Pipescope *session = request->session;
    Arena *arena = arena_new(request->arena);
    uint32_t next_id = session->next_input_id;
    Inputs added = {0};
    inputs_read(arena, file, &next_id, &added);
    if (session->inputs.count + added.count > LIMIT_FILES)
        fail_as(arena, FAILURE_LIMIT, "%s: more than the limit of %d files would be open", file.path,
                LIMIT_FILES);
    inputs_to_json(added, json_add_array(request->answer, "files"));
    request_seal(request);
    LIST_RESERVE(session->arena, session->inputs, session->inputs.count + added.count);
    LIST_EACH (input, added)
        session->inputs.items[session->inputs.count++] = *input;
    session->next_input_id = next_id;
    arena_adopt(session->arena, arena);
    return added;
}

static size_t analysis_index(const Pipescope *session, const char *analysis_id) {
    size_t index = 0;
    while (index < session->analyses.count && strcmp(session->analyses.items[index]->id, analysis_id) != 0)
        index++;
    return index;
}

void session_keep(Request *request, Analysis *analysis, const char *analysis_id) {
    Pipescope *session = request->session;
    analysis->id = arena_string(analysis->arena, analysis_id);
    request_seal(request);
    size_t index = analysis_index(session, analysis_id);
    if (index == session->analyses.count) {
        LIST_ADD(session->arena, session->analyses, analysis);
    } else {
        arena_free(session->analyses.items[index]->arena);
        session->analyses.items[index] = analysis;
    }
    arena_adopt(session->arena, analysis->arena);
}

static bool uses_arena(const Analysis *analysis, const Arena *arena) {
    LIST_EACH (input, analysis->inputs)
        if ((*input)->arena == arena)
            return true;
    return false;
}

void session_remove_file(Pipescope *session, const Input *input) {
    Arena *arena = input->arena;
    size_t kept = 0;
    LIST_EACH (analysis, session->analyses) {
        if (uses_arena(*analysis, arena))
            arena_free((*analysis)->arena);
        else
            session->analyses.items[kept++] = *analysis;
    }
    session->analyses.count = kept;
    kept = 0;
    LIST_EACH (other, session->inputs)
        if ((*other)->arena != arena)
            session->inputs.items[kept++] = *other;
    session->inputs.count = kept;
    arena_free(arena);
}

void inputs_to_json(Inputs inputs, Json files) {
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        Json file = json_add_object(files, NULL);
        json_add_integer(file, "id", input->id);
        json_add_string(file, "path", input->path);
        json_add_string(file, "kind", input->kind);
        json_add_integer(file, "bytes", (int64_t)input->bytes.size);
        json_add_string(file, "problem", input->problem);
        if (input->has_undecoded_name)
            json_add_string(file, "encoding_advice", encoding_advice(files.arena, input->path));
        if (input->container)
            json_add_integer(file, "container", input->container->id);
    }
}

Inputs request_inputs(Request *request) {
    const cJSON *ids = json_array_or_null(request->arena, request->name, request->json, "files");
    if (!ids)
        return request->session->inputs;
    Map wanted = {0};
    JSON_EACH (item, ids) {
        uint64_t id;
        if (!json_integer(item, &id))
            fail(request->arena, "%s: \"files\" must list file ids", request->name);
        map_put(request->arena, &wanted, id, 0);
    }
    Inputs chosen = {0};
    LIST_EACH (entry, request->session->inputs) {
        const Input *holder = *entry;
        while (holder && map_get(&wanted, holder->id) == NONE)
            holder = holder->container;
        if (holder)
            LIST_ADD(request->arena, chosen, *entry);
    }
    return chosen;
}

const Input *request_kernel_input(Request *request) {
    uint64_t id = json_count_or(request->arena, request->name, request->json, "file", NONE, NONE);
    LIST_EACH (input, request->session->inputs) {
        if ((*input)->id == id && (*input)->problem)
            fail(request->arena, "%s", (*input)->problem);
        if ((*input)->id == id && input_is(*input, "kernel"))
            return *input;
    }
    fail(request->arena, "%s: \"file\" must be the id of a kernel file", request->name);
}

Analysis *request_analysis(Request *request, const char *key) {
    const char *analysis_id = json_string_or(request->arena, request->name, request->json, key, "main");
    size_t index = analysis_index(request->session, analysis_id);
    if (index == request->session->analyses.count)
        fail(request->arena, "%s: there is no analysis named \"%s\"; send \"analyze\" first", request->name,
             analysis_id);
    return request->session->analyses.items[index];
}

const Schedule *request_schedule(Request *request, const Analysis *analysis) {
    const char *id = json_string_or(request->arena, request->name, request->json, "schedule", NULL);
    LIST_EACH (schedule, analysis->schedules)
        if (!id || strcmp((*schedule)->id, id) == 0)
            return *schedule;
    if (!analysis->schedules.count)
        fail(request->arena, "%s has no timeline", analysis->subject.title);
    Text ids = text_new(request->arena);
    LIST_EACH (schedule, analysis->schedules)
        text_printf(&ids, "%s%s", ids.count ? ", " : "", (*schedule)->id);
    fail(request->arena, "%s has no such timeline; it has %s", analysis->subject.title, text_string(&ids));
}
