#include "chip/constants.h"
#include "analysis/kernel/kernel.h"
#include "api/session.h"
#include "report/run_json.h"

static void list_constants(Request *request) {
    const char *name = json_string_or(request->arena, request->name, request->json, "chip", NULL);
    const Chip *chip = name ? chip_require(request->arena, request->name, name) : chip_default(FAMILY_A2);
    if (!family_support(chip->family)->is_timed)
        fail(request->arena, "%s is not timed, so it has no constants", chip->name);
    const Constants *constants = constants_for(request->arena, chip, json_get(request->json, "constants"));
    json_add_string(request->answer, "chip", chip->name);
    json_add_string(request->answer, "set", constant_set_name(constants->set));
    constants_to_json(constants, json_add_array(request->answer, "constants"));
}

// The total alone for other constants. Nothing is executed again, so a fit can ask thousands of times.
static void retime(Request *request) {
    const Analysis *analysis = request_analysis(request, "analysis");
    const KernelModel *model = analysis->kernel;
    if (!model || !model->timing)
        fail(request->arena, "%s is no timed kernel", analysis->subject.title);
    TimingOptions options = model->options;
    options.constants =
        constants_over(request->arena, options.constants, json_get(request->json, "constants"));
    options.event_budget = 0;
    Schedule *schedule = timing_run(request->arena, model->run, &options)->schedule;
    schedule->basis = model->timing->schedule->basis;
    run_time_to_json(schedule, request->answer);
    retime_what_if(analysis, options, schedule->cycles, request->answer);
}

const RequestType constants_requests[] = {{"constants", list_constants}, {"retime", retime}, {0}};
