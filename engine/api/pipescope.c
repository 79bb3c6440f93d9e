// The public functions. Each runs its work inside `attempt`, in an arena of its own.
#include "api/session.h"
#include "base/limits.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    size_t bytes;
} COLUMN_TYPES[] = {{"u8", 1}, {"u16", 2}, {"u32", 4}, {"f64", 8}};

typedef struct {
    Pipescope *session;
    const char *text;      // the request
    const InputFile *file; // or the file to add
    const char *answer;
} Call;

Pipescope *pipescope_open(void) {
    Pipescope *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->context.memory_limit = LIMIT_MEMORY_BYTES;
    session->arena = arena_new_root(&session->context);
    if (session->arena)
        return session;
    free(session);
    return NULL;
}

void pipescope_close(Pipescope *session) {
    if (session)
        arena_free(session->arena);
    free(session);
}

void pipescope_on_progress(Pipescope *session, PipescopeProgress callback, void *user) {
    session->context.progress = callback;
    session->context.progress_user = user;
}

void pipescope_cancel(Pipescope *session) {
    session->context.is_cancelled = true;
}

void pipescope_on_text(Pipescope *session, PipescopeWrite callback, void *user) {
    session->text_sink = (TextSink){callback, user};
}

void *request_add_column(Request *request, const char *name, ColumnType type, size_t count) {
    void *data = arena_alloc(request->arena, count, COLUMN_TYPES[type].bytes);
    LIST_ADD(request->arena, request->columns, (Column){name, type, count, data});
    return data;
}

void request_lend_bytes(Request *request, const char *name, Bytes bytes) {
    LIST_ADD(request->arena, request->columns, (Column){name, COLUMN_U8, bytes.size, bytes.data});
}

const void *pipescope_column(const Pipescope *session, size_t index, size_t *bytes) {
    *bytes = 0;
    if (index >= session->request.columns.count)
        return NULL;
    const Column *column = &session->request.columns.items[index];
    *bytes = column->count * COLUMN_TYPES[column->type].bytes;
    return column->data;
}

// Printed here because cJSON takes ten times as long for arrays of numbers.
static const char *column_as_json(Arena *arena, const Column *column) {
    Text text = text_new(arena);
    size_t bytes = COLUMN_TYPES[column->type].bytes;
    text_add_char(&text, '[');
    for (size_t i = 0; i < column->count; i++) {
        double value = column->type == COLUMN_F64
                           ? ((const double *)column->data)[i]
                           : (double)load_little_endian((const uint8_t *)column->data + i * bytes, bytes);
        text_printf(&text, "%s%.15g", i ? "," : "", value);
    }
    text_add_char(&text, ']');
    return text_string(&text);
}

static void add_columns(Request *request) {
    bool binary =
        same_word(json_string_or(request->arena, request->name, request->json, "columns", ""), "binary");
    Json columns = json_add_object(request->answer, "columns");
    LIST_EACH (column, request->columns) {
        if (binary) {
            Json entry = json_add_object(columns, column->name);
            json_add_integer(entry, "index", column - request->columns.items);
            json_add_string(entry, "type", COLUMN_TYPES[column->type].name);
        } else {
            json_add_raw(columns, column->name, column_as_json(request->arena, column));
        }
    }
}

static const RequestType *find_request_type(Request *request) {
    for (const RequestType *const *group = REQUESTS; *group; group++)
        for (const RequestType *type = *group; type->name; type++)
            if (same_word(type->name, request->name))
                return type;
    fail(request->arena, "there is no query named \"%s\"", request->name);
}

static void answer_call(void *argument) {
    Call *call = argument;
    Request *request = &call->session->request;
    request->arena = arena_new(call->session->arena);
    request->answer = json_new_object(request->arena);
    if (call->file) {
        session_add_file(request, *call->file);
    } else {
        request->json = json_parse(request->arena, "request", call->text);
        request->name = json_required_string(request->arena, "request", request->json, "query");
        find_request_type(request)->answer(request);
        if (request->columns.count)
            add_columns(request);
    }
    request_seal(request);
    call->answer = request->printed;
}

static void forget_request(Pipescope *session) {
    arena_free(session->request.arena);
    session->request = (Request){.session = session};
}

static const char *answer_with_failure(Pipescope *session, Failure *failure) {
    static const char *const KINDS[] = {"input", "limit", "memory", "input", "cancelled"};
    text_mend_utf8(failure->message);
    cJSON message = {.type = cJSON_String, .valuestring = failure->message};
    char *answer = session->failure_answer;
    size_t room = sizeof session->failure_answer;
    size_t length = (size_t)snprintf(answer, room, "{\"failed\":\"%s\",", KINDS[failure->kind]);
    if (failure->kind == FAILURE_FOREIGN)
        length += (size_t)snprintf(answer + length, room - length, "\"is_foreign\":true,");
    if (failure->line)
        length += (size_t)snprintf(answer + length, room - length, "\"line\":%u,\"column\":%u,",
                                   failure->line, failure->column);
    length += (size_t)snprintf(answer + length, room - length, "\"error\":");
    cJSON_PrintPreallocated(&message, answer + length, (int)(room - length - 2), false);
    length += strlen(answer + length);
    snprintf(answer + length, room - length, "}");
    return answer;
}

static const char *answer(Call call) {
    Failure failure;
    // The caller may pass in a part of the last answer, so that is freed only afterwards.
    Arena *last = call.session->request.arena;
    call.session->request = (Request){.session = call.session};
    call.session->context.is_cancelled = false;
    bool succeeded = attempt(call.session->arena, answer_call, &call, &failure);
    arena_free(last);
    if (succeeded)
        return call.answer;
    forget_request(call.session);
    return answer_with_failure(call.session, &failure);
}

const char *pipescope_add_file(Pipescope *session, const char *path, const void *bytes, size_t size) {
    return pipescope_add_encoded_file(session, path, bytes, size, NULL);
}

const char *pipescope_add_encoded_file(Pipescope *session, const char *path, const void *bytes, size_t size,
                                       const char *encoding) {
    return answer((Call){.session = session, .file = &(InputFile){path, {bytes, size}, encoding}});
}

const char *pipescope_add_array(Pipescope *session, const char *path, const char *dtype, const char *shape,
                                const void *bytes, size_t size, int borrows) {
    ArrayFile array = {dtype, shape, borrows};
    return answer((Call){.session = session, .file = &(InputFile){path, {bytes, size}, .array = &array}});
}

const char *pipescope_request(Pipescope *session, const char *json) {
    return answer((Call){.session = session, .text = json});
}
