#include "api/session.h"
#include "chip/chip.h"

static void analyze(Request *request) {
    const char *code_index = json_string_or(request->arena, request->name, request->json, "analysis", "main");
    const cJSON *setup = json_get(request->json, "setup");
    if (setup && !cJSON_IsObject(setup))
        fail(request->arena, "%s: \"setup\" must be an object", request->name);
    Analysis *analysis = analysis_make(request->arena, request_inputs(request), setup);
    analysis_report(analysis, request->answer);
    session_keep(request, analysis, code_index);
}

static void report(Request *request) {
    analysis_report(request_analysis(request, "analysis"), request->answer);
}

static void list_chips(Request *request) {
    Json chips = json_add_array(request->answer, "chips");
    for (const Chip *chip = CHIPS; chip < CHIPS + CHIP_COUNT; chip++) {
        Json entry = json_add_object(chips, NULL);
        json_add_string(entry, "name", chip->name);
        json_add_string(entry, "family", family_name(chip->family));
        json_add_integer(entry, "mhz", chip->mhz);
        json_add_integer(entry, "cube_cores", chip->cores[CORE_CUBE]);
        json_add_integer(entry, "vector_cores", chip->cores[CORE_VECTOR]);
        Json capacities = json_add_object(entry, "bytes");
        for (Space space = SPACE_UB; space < SPACE_COUNT; space++)
            json_add_integer(capacities, space_name(space), chip_capacity(chip, space));
    }
}

const RequestType analysis_requests[] = {
    {"analyze", analyze}, {"report", report}, {"chips", list_chips}, {0}};
