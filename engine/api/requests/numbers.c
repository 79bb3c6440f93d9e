// How an element was made, and what events read and wrote (docs/values.md).
#include "analysis/kernel/values.h"
#include "api/session.h"
#include "base/i18n.h"
#include "isa/print.h"
#include "report/values_json.h"
#include "teach/examples.h"

enum { USUAL_STEPS = 24, MOST_STEPS = 200, MOST_EVENTS = 16 };

static const KernelModel *model_with_values(Request *request, const Analysis *analysis) {
    if (!kernel_values(analysis->kernel))
        fail(request->arena, "%s did not run with values; give the setup \"data\"", analysis->subject.title);
    return analysis->kernel;
}

static void element_trail(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = model_with_values(request, analysis);
    uint32_t area = launch_require_buffer(
        arena, model->launch, json_required_string(arena, request->name, request->json, "tensor"));
    Array array = kernel_result(arena, model, area);
    array.tensor = tensor_of_parts(array.tensor);
    const DataType type = array.tensor.type;
    uint64_t offset = json_count_or(arena, request->name, request->json, "offset", 0, BUFFER_SPACING);
    uint32_t steps = json_positive_or(arena, request->name, request->json, "steps", USUAL_STEPS, MOST_STEPS);
    uint64_t element = 8 * offset / type_bits(type);
    if (element >= shape_element_count(&array.tensor.shape)) {
        json_add_array(request->answer, "steps");
        json_add_string(request->answer, "unfollowed", say(arena, "It lies outside the tensor."));
        return;
    }
    json_add_string(request->answer, "place", tensor_element_name(arena, &array.tensor, element));
    json_add_string(request->answer, "value",
                    element_text(arena, array_element(array.bytes.data, type, element), type));
    const WrongValues *wrong = analysis_wrong_values(analysis, area - 1);
    if (wrong && element_is_wrong(wrong, element))
        json_add_string(request->answer, "expected",
                        element_text(arena, array_element(wrong->expected, wrong->expected_type, element),
                                     wrong->expected_type));
    Trail trail = trail_follow(arena, model, element_trail_start(model, area, element), steps);
    trail_to_json(analysis, &trail, request->answer);
}

static Observed event_asked(Request *request, const KernelModel *model, const cJSON *number) {
    const Schedule *schedule = model->timing->schedule;
    if (!cJSON_IsNumber(number) ||
        !(number->valuedouble >= 0 && number->valuedouble < (double)schedule->events.count))
        fail(request->arena, "%s: the timeline has no such event", request->name);
    const Event *event = &schedule->events.items[(size_t)number->valuedouble];
    bool is_work = event->kind != EVENT_STALL && event->owner < model->run->traces.count;
    return (Observed){{event->owner, is_work && event->subject != NONE
                                         ? (uint32_t)place_rank(model->run, event_place(event))
                                     : is_work ? NONE
                                               : 0},
                      is_work ? program_index(model->program, event->address) : NONE};
}

static void event_values(Request *request) {
    Arena *arena = request->arena;
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *timed = analysis->kernel;
    if (!timed || !timed->timing)
        fail(arena, "%s is no kernel that was run, so it cannot be stepped through", analysis->subject.title);
    bool is_example =
        !kernel_values(timed) && json_bool_or(arena, request->name, request->json, "example", false);
    const KernelModel *model = is_example ? run_on_examples(arena, timed, example_data(arena, timed))
                                          : model_with_values(request, analysis);
    LIST(Observed) observed = {0};
    JSON_EACH (number, json_array_or_null(arena, request->name, request->json, "events")) {
        LIST_ADD(arena, observed, event_asked(request, timed, number));
        if (observed.count > MOST_EVENTS || LIST_LAST(observed).place.trace != observed.items->place.trace)
            fail(arena, "%s: \"events\" may list %d events, all of one core", request->name, MOST_EVENTS);
    }
    if (model)
        observe_operations(arena, model, observed.items, observed.count);
    json_add_bool(request->answer, "is_example", is_example);
    Json list = json_add_array(request->answer, "events");
    LIST_EACH (each, observed) {
        Json json = json_add_object(list, NULL), read = json_add_array(json, "read");
        Json written = json_add_array(json, "written");
        if (!model || !each->took_effect || !each->operands.count)
            continue;
        const Instruction *instruction = &model->program->code[each->code_index];
        json_add_string(json, "pipe", pipe_name(instruction->pipe));
        json_add_string(json, "instruction", instruction_name(arena, model->program->family, instruction));
        LIST_EACH (operand, each->operands)
            elements_to_json(model->run, operand,
                             json_add_object(operand->region.writes ? written : read, NULL));
    }
}

const RequestType numbers_requests[] = {
    {"element_trail", element_trail}, {"event_values", event_values}, {0}};
