#include "api/session.h"
#include "base/text.h"

#include <string.h>

static void add_file(Request *request) {
    Arena *arena = request->arena;
    const char *path = json_required_string(arena, request->name, request->json, "path");
    const char *text = json_string_or(arena, path, request->json, "text", NULL);
    Bytes bytes = {(const uint8_t *)text, text ? strlen(text) : 0};
    if (!text && !bytes_from_hex(arena, json_required_string(arena, path, request->json, "hex"), &bytes))
        fail(arena, "%s: \"hex\" must be pairs of hexadecimal digits", path);
    const char *encoding = json_string_or(arena, path, request->json, "encoding", NULL);
    if (text && encoding)
        fail(arena, "%s: \"text\" is decoded already, so \"encoding\" goes with \"hex\"", path);
    session_add_file(request, (InputFile){path, bytes, encoding});
}

static void remove_files(Request *request) {
    Inputs chosen = request_inputs(request), outermost = {0};
    LIST_EACH (input, chosen)
        if (!(*input)->container)
            LIST_ADD(request->arena, outermost, *input);
    json_add_integer(request->answer, "removed", (int64_t)outermost.count);
    request_seal(request);
    LIST_EACH (input, outermost)
        session_remove_file(request->session, *input);
}

static void list_files(Request *request) {
    Inputs inputs = request_inputs(request);
    inputs_to_json(inputs, json_add_array(request->answer, "files"));
    Subjects subjects = subjects_list(request->arena, inputs);
    Json list = json_add_array(request->answer, "subjects");
    LIST_EACH (subject, subjects) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "id", subject->id);
        json_add_string(entry, "kind", subject->source->kind);
        json_add_string(entry, "title", subject->title);
        json_add_string(entry, "detail", subject->detail);
        json_add_integer(entry, "file", subject->input->id);
    }
}

const RequestType files_requests[] = {
    {"add_file", add_file}, {"remove_files", remove_files}, {"files", list_files}, {0}};
