// The ports and attributes of the analysed operator, for an editor.
#include "analysis/operator/operator.h"
#include "api/session.h"

static void describe_operator(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const OperatorRun *run = analysis->operator_run;
    if (!run)
        fail(request->arena, "%s is no operator with a tiling function", analysis->subject.title);
    json_add_string(request->answer, "name", run->definition->name);
    json_add_string(request->answer, "chip", run->call.chip->name);
    Json list = json_add_array(request->answer, "operators");
    Subjects subjects = subjects_list(request->arena, analysis->inputs);
    LIST_EACH (subject, subjects) {
        if (subject->source != &operator_source)
            continue;
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "subject", subject->id);
        json_add_string(entry, "name", subject->name);
    }
    operator_ports_to_json(run, request->answer);
}

const RequestType operator_requests[] = {{"operator", describe_operator}, {0}};
