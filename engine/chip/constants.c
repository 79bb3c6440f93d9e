#include "chip/constants.h"

#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"

#include <string.h>

#define FROM_LOGS WORDS("read off the vendor simulator's logs")
#define FROM_TABLES WORDS("the vendor's performance tables")
#define FROM_PLATFORM WORDS("the vendor's platform files")
#define FROM_EMULATOR WORDS("reported by an independent emulator")
#define FROM_LOGS_AND_BOARD WORDS("read off the simulator's logs or a board's profile, as the set is")
#define FROM_ASSUMPTION WORDS("assumed: no figure is published")

typedef struct {
    const char *name;
    size_t offset;
    double values[SET_COUNT];
    const char *meaning, *source;
} Definition;

static const Definition DEFINITIONS[] = {
#define CONSTANT(name, simulator, board, a5, meaning, source)                                                \
    {#name, offsetof(Constants, name), {simulator, board, a5}, meaning, source},
#include "chip/constants.def"
#undef CONSTANT
};

static const Constants FITTED_VALUES = {
#define FITTED(name, value) .name = (value),
#define HELD_OUT(launches, median, ninetieth)
#include "chip/fitted.def"
#undef FITTED
#undef HELD_OUT
    .set = SET_BOARD,
};

HeldOutError constants_held_out_error(void) {
#define FITTED(name, value)
#define HELD_OUT(launches, median, ninetieth) return (HeldOutError){launches, median, ninetieth};
#include "chip/fitted.def"
#undef FITTED
#undef HELD_OUT
}

static double value_in(const Constants *constants, const Definition *definition) {
    return *(const double *)((const char *)constants + definition->offset);
}

static bool is_fitted(const Definition *definition, ConstantSet set) {
    return set == SET_BOARD && value_in(&FITTED_VALUES, definition) > 0;
}

static double usual_value(const Definition *definition, ConstantSet set) {
    return is_fitted(definition, set) ? value_in(&FITTED_VALUES, definition) : definition->values[set];
}

static void set_value(Constants *constants, const Definition *definition, double value) {
    *(double *)((char *)constants + definition->offset) = value;
}

static void override(Arena *arena, Constants *constants, const cJSON *member) {
    const Definition *definition = DEFINITIONS;
    while (definition < DEFINITIONS + COUNT_OF(DEFINITIONS) && !same_word(definition->name, member->string))
        definition++;
    if (definition == DEFINITIONS + COUNT_OF(DEFINITIONS))
        fail(arena, "constants: there is none named \"%s\"; \"pipescope constants\" lists them",
             member->string);
    // Rates and sizes divide, and queues must hold something.
    bool is_positive = strstr(definition->name, "_rate") || strstr(definition->name, "_queue") ||
                       strstr(definition->name, "_bytes") || strstr(definition->name, "_lines") ||
                       strstr(definition->name, "_width");
    double least = is_positive ? 1 : 0, most = 1e6;
    if (!cJSON_IsNumber(member) || !(member->valuedouble >= least && member->valuedouble <= most))
        fail(arena, "constants: \"%s\" must be a number from %.0f to %.0f", definition->name, least, most);
    constants->is_overridden |= member->valuedouble != value_in(constants, definition);
    set_value(constants, definition, member->valuedouble);
}

const Constants *constants_for(Arena *arena, const Chip *chip, const cJSON *choice) {
    if (choice && !cJSON_IsString(choice) && !cJSON_IsObject(choice))
        fail(arena, "constants: give the name of a set, or an object of names and values");
    const char *name = cJSON_IsString(choice) ? cJSON_GetStringValue(choice)
                                              : json_string_or(arena, "constants", choice, "set", "board");
    if (!same_word(name, "board") && !same_word(name, "simulator"))
        fail(arena, "constants: the set must be \"board\" or \"simulator\", not \"%s\"", name);
    Constants *constants = NEW(arena, Constants);
    constants->set = chip->family == FAMILY_A5  ? SET_950
                     : same_word(name, "board") ? SET_BOARD
                                                : SET_SIMULATOR;
    for (const Definition *definition = DEFINITIONS; definition < DEFINITIONS + COUNT_OF(DEFINITIONS);
         definition++)
        set_value(constants, definition, usual_value(definition, constants->set));
    JSON_EACH (member, choice)
        if (!same_word(member->string, "set"))
            override(arena, constants, member);
    return constants;
}

const char *constant_set_name(ConstantSet set) {
    return set == SET_BOARD ? "board" : "simulator";
}

static const char *source_of(const Constants *constants, const Definition *definition) {
    ConstantSet set = constants->set;
    if (value_in(constants, definition) != usual_value(definition, set))
        return WORDS("set by you");
    if (is_fitted(definition, set))
        return WORDS("fitted to launches timed on boards");
    if (set == SET_950 && definition->values[SET_950] == definition->values[SET_BOARD])
        return WORDS("assumed to be as on the 910B");
    return definition->source;
}

void constants_to_json(const Constants *constants, Json list) {
    for (const Definition *definition = DEFINITIONS; definition < DEFINITIONS + COUNT_OF(DEFINITIONS);
         definition++) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "name", definition->name);
        json_add_number(entry, "value", value_in(constants, definition));
        json_add_number(entry, "default", usual_value(definition, constants->set));
        json_add_number(entry, "unfitted", definition->values[constants->set]);
        json_add_string(entry, "meaning", translate(list.arena, definition->meaning));
        json_add_string(entry, "source", translate(list.arena, source_of(constants, definition)));
    }
}
