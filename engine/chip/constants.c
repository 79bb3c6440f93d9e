#include "chip/constants.h"

#include "base/failure.h"
#include "base/i18n.h"
#include "base/text.h"

#include <string.h>

#define FROM_LOGS N_("read off the vendor simulator's logs")
#define FROM_TABLES N_("the vendor's performance tables")
#define FROM_PLATFORM N_("the vendor's platform files")
#define FROM_PLATFORM_OR_ASSUMPTION                                                                          \
    N_("the vendor's platform files; on the 950, assumed to be as from main memory")
#define FROM_EMULATOR N_("reported by an independent emulator")
#define FROM_LOGS_AND_BOARD N_("read off the simulator's logs or a board's profile, as the set is")
#define FROM_ASSUMPTION N_("assumed: no figure is published")

enum { OF_CHIP = -1 };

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
#define BAND(class, launches, share)
#include "chip/fitted.def"
#undef FITTED
#undef HELD_OUT
#undef BAND
    .set = SET_BOARD,
};

HeldOutError constants_held_out_error(LaunchClass wanted) {
    static const HeldOutError ERRORS[CLASS_COUNT] = {
#define FITTED(name, value)
#define HELD_OUT(launches, median, ninetieth)
#define BAND(class, launches, share) [class] = {launches, share},
#include "chip/fitted.def"
#undef FITTED
#undef HELD_OUT
#undef BAND
    };
    return ERRORS[wanted];
}

static double value_in(const Constants *constants, const Definition *definition) {
    return *(const double *)((const char *)constants + definition->offset);
}

static bool is_fitted(const Definition *definition, ConstantSet set) {
    return set == SET_BOARD && value_in(&FITTED_VALUES, definition) > 0;
}

static bool is_of_chip(const Definition *definition) {
    return definition->values[SET_BOARD] == OF_CHIP;
}

static double unfitted_value(const Constants *constants, const Definition *definition) {
    Constants of_chip = {.memory_rate_per_core = constants->chip->memory_rate,
                         .l2_rate_per_core = constants->chip->l2_rate};
    return is_of_chip(definition) ? value_in(&of_chip, definition) : definition->values[constants->set];
}

static double usual_value(const Constants *constants, const Definition *definition) {
    return is_fitted(definition, constants->set) ? value_in(&FITTED_VALUES, definition)
                                                 : unfitted_value(constants, definition);
}

static void set_value(Constants *constants, const Definition *definition, double value) {
    *(double *)((char *)constants + definition->offset) = value;
}

// Rates and sizes divide, and queues must hold something.
static int min_value(const Definition *definition) {
    const char *name = definition->name;
    return strstr(name, "_rate") || strstr(name, "_queue") || strstr(name, "_bytes") ||
                   strstr(name, "_lines") || strstr(name, "_width")
               ? 1
               : 0;
}

static void override(Arena *arena, Constants *constants, const cJSON *member) {
    const Definition *definition = DEFINITIONS;
    while (definition < DEFINITIONS + COUNT_OF(DEFINITIONS) && !same_word(definition->name, member->string))
        definition++;
    if (definition == DEFINITIONS + COUNT_OF(DEFINITIONS))
        fail(arena, "constants: there is none named \"%s\"; \"pipescope constants\" lists them",
             member->string);
    double least = min_value(definition), most = MOST_CONSTANT;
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
    constants->chip = chip;
    constants->set = chip->family == FAMILY_A5  ? SET_950
                     : same_word(name, "board") ? SET_BOARD
                                                : SET_SIMULATOR;
    for (const Definition *definition = DEFINITIONS; definition < DEFINITIONS + COUNT_OF(DEFINITIONS);
         definition++)
        set_value(constants, definition, usual_value(constants, definition));
    JSON_EACH (member, choice)
        if (!same_word(member->string, "set"))
            override(arena, constants, member);
    return constants;
}

const Constants *constants_over(Arena *arena, const Constants *base, const cJSON *choice) {
    if (choice && (!cJSON_IsObject(choice) || json_get(choice, "set")))
        return constants_for(arena, base->chip, choice);
    Constants *constants = NEW(arena, Constants);
    *constants = *base;
    JSON_EACH (member, choice)
        override(arena, constants, member);
    return constants;
}

// Main memory and L2 have clocks of their own. A core's own port moves so many bytes in each of its cycles.
// The vendor's simulator counts everything in cycles, and uses the clock only to print times.
Constants constants_at_clock(const Constants *constants, double mhz) {
    Constants scaled = *constants;
    if (mhz <= 0 || constants->set == SET_SIMULATOR)
        return scaled;
    double speedup = mhz / constants->chip->mhz;
    double *latencies[] = {&scaled.read_latency,    &scaled.latency_spread,   &scaled.latency_under_load,
                           &scaled.l2_read_latency, &scaled.write_latency,    &scaled.code_miss,
                           &scaled.data_miss,       &scaled.cache_write_back, &scaled.crowded_fetch,
                           &scaled.task_start,      &scaled.block_start,      &scaled.block_change};
    for (size_t i = 0; i < COUNT_OF(latencies); i++)
        *latencies[i] *= speedup;
    scaled.memory_rate_per_core /= speedup;
    scaled.l2_rate_per_core /= speedup;
    return scaled;
}

const char *constant_set_name(ConstantSet set) {
    return set == SET_BOARD ? "board" : "simulator";
}

static const char *source_of(const Constants *constants, const Definition *definition) {
    ConstantSet set = constants->set;
    if (value_in(constants, definition) != usual_value(constants, definition))
        return N_("set by you");
    if (is_fitted(definition, set))
        return N_("fitted to launches timed on boards");
    if (set == SET_950 && !is_of_chip(definition) &&
        definition->values[SET_950] == definition->values[SET_BOARD])
        return N_("assumed to be as on the 910B");
    return definition->source;
}

void constants_to_json(const Constants *constants, Json list) {
    for (const Definition *definition = DEFINITIONS; definition < DEFINITIONS + COUNT_OF(DEFINITIONS);
         definition++) {
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "name", definition->name);
        json_add_number(entry, "value", value_in(constants, definition));
        json_add_number(entry, "default", usual_value(constants, definition));
        json_add_number(entry, "unfitted", unfitted_value(constants, definition));
        json_add_integer(entry, "min", min_value(definition));
        json_add_integer(entry, "max", MOST_CONSTANT);
        json_add_string(entry, "meaning", translate(list.arena, definition->meaning));
        json_add_string(entry, "source", translate(list.arena, source_of(constants, definition)));
    }
}
