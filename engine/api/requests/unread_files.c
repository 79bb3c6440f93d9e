// The files that an analysis was given and could make nothing of.
#include "analysis/file_use.h"
#include "api/session.h"

static void unread_files(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    Json files = json_add_array(request->answer, "files");
    LIST_EACH (input, analysis->inputs) {
        const char *message = (*input)->container ? NULL : why_unread(request->arena, analysis, *input);
        if (!message)
            continue;
        Json file = json_add_object(files, NULL);
        json_add_integer(file, "id", (*input)->id);
        json_add_string(file, "path", (*input)->path);
        json_add_string(file, "message", message);
    }
}

const RequestType unread_files_requests[] = {{"unread_files", unread_files}, {0}};
