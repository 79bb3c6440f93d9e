// What stands behind the public header: files, analyses by id, and the request being answered.
#pragma once

#include "analysis/analysis.h"
#include "base/failure.h"
#include "base/text_sink.h"
#include "pipescope.h"

typedef enum { COLUMN_U8, COLUMN_U16, COLUMN_U32, COLUMN_F64 } ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    size_t count;
    const void *data;
} Column;

typedef struct {
    Pipescope *session;
    Arena *arena;     // freed at the next call, or at once if this one fails
    const char *name; // the query's, for messages
    const cJSON *json;
    Json answer;
    const char *printed; // the answer, once it is sealed
    LIST(Column) columns;
} Request;

// engine/api/requests/NAME.c defines `const RequestType NAME_requests[]`, ended by {0}.
typedef struct {
    const char *name;
    void (*answer)(Request *request);
} RequestType;

extern const RequestType *const REQUESTS[];

struct Pipescope {
    Context context;
    Arena *arena;
    Arena *language_arena; // holds the catalogue
    Inputs inputs;
    uint32_t next_input_id;
    LIST(Analysis *) analyses;
    Request request;
    TextSink text_sink;
    char failure_answer[7 * sizeof(Failure)]; // written without allocating
};

// Prints the answer, which can fail. So it comes before any change to the session, and ends the answer.
void request_seal(Request *request);
// Adds a file and what it holds, all or nothing. Returns the inputs that were added.
Inputs session_add_file(Request *request, InputFile file);
// Takes over an analysis made in the request's arena, in place of the last with that id. It cannot fail
// afterwards.
void session_keep(Request *request, Analysis *analysis, const char *analysis_id);
// Frees the inputs that came with one file, and every analysis that used them.
void session_remove_file(Pipescope *session, const Input *input);
void inputs_to_json(Inputs inputs, Json files);

// The inputs whose ids the request's "files" lists, with all that they hold; else every input.
Inputs request_inputs(Request *request);
// The input whose id is the request's "file". Fails unless that is a kernel file that could be read.
const Input *request_kernel_input(Request *request);
// The analysis whose id this member gives; "main" if it is absent.
Analysis *request_analysis(Request *request, const char *key);
// The schedule that the request's "schedule" names; else the first.
const Schedule *request_schedule(Request *request, const Analysis *analysis);
// Answers "runs" (requests/runs.c).
void request_list_runs(Request *request);
// Bulk numbers for the answer, zeroed. They cross as typed arrays if the request has "columns": "binary".
void *request_add_column(Request *request, const char *name, ColumnType type, size_t count);
// A column of bytes that are not copied, and so must last until the next call.
void request_lend_bytes(Request *request, const char *name, Bytes bytes);
