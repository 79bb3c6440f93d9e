#include "chip/constants.h"
#include "api/session.h"

static void list_constants(Request *request) {
    const char *name = json_string_or(request->arena, request->name, request->json, "chip", NULL);
    const Chip *chip = name ? chip_require(request->arena, request->name, name) : chip_default(FAMILY_A2);
    if (chip->family != FAMILY_A2 && chip->family != FAMILY_A5)
        fail(request->arena, "%s is not timed, so it has no constants", chip->name);
    const Constants *constants = constants_for(request->arena, chip, json_get(request->json, "constants"));
    json_add_string(request->answer, "chip", chip->name);
    json_add_string(request->answer, "set", constant_set_name(constants->set));
    constants_to_json(constants, json_add_array(request->answer, "constants"));
}

const RequestType constants_requests[] = {{"constants", list_constants}, {0}};
