#include "api/session.h"
#include "base/text.h"
#include "report/graph_export.h"

enum { LIMIT_OPEN_NODES = 1000 };

static Strings read_open(Request *request) {
    Strings open = {0};
    JSON_EACH (id, json_array_or_null(request->arena, request->name, request->json, "open")) {
        if (!cJSON_IsString(id))
            fail(request->arena, "%s: \"open\" must list the ids of folded nodes", request->name);
        if (open.count == LIMIT_OPEN_NODES)
            fail_as(request->arena, FAILURE_LIMIT, "%s: \"open\" lists more than the limit of %d ids",
                    request->name, LIMIT_OPEN_NODES);
        LIST_ADD(request->arena, open, id->valuestring);
    }
    return open;
}

static void answer_graph(Request *request) {
    Arena *arena = request->arena;
    const char *name = json_required_string(arena, request->name, request->json, "graph");
    const char *format = json_string_or(arena, request->name, request->json, "format", "json");
    if (!same_word(format, "json") && !same_word(format, "svg") && !same_word(format, "dot"))
        fail(arena, "%s: the format must be json, svg or dot, not \"%s\"", request->name, format);
    const Graph *graph =
        analysis_graph(arena, request_analysis(request, "analysis"), name, read_open(request));
    if (same_word(format, "dot"))
        json_add_string(request->answer, "text", graph_to_dot(arena, graph));
    else if (same_word(format, "svg"))
        json_add_string(request->answer, "text", graph_to_svg(arena, graph, graph_layout(arena, graph)));
    else
        graph_to_json(graph, graph_layout(arena, graph), request->answer);
}

const RequestType graph_requests[] = {{"graph", answer_graph}, {0}};
