#include "review/figures.h"

#include "base/i18n.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *key, *words;
} FIGURES[] = {{"outcome", N_("Outcome")},
               {"cycles", N_("Cycles")},
               {"microseconds", N_("Microseconds")},
               {"gm_read_bytes", N_("Bytes read")},
               {"gm_write_bytes", N_("Bytes written")},
               {"macs", N_("Multiply-adds")},
               {"measured_cycles", N_("Measured cycles")}};

void figures_of_report(const cJSON *report, Json figures) {
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        const char *key = FIGURES[i].key;
        json_add_copy(figures, key,
                      strcmp(key, "measured_cycles") == 0 ? json_get(json_get(report, "measured"), "cycles")
                                                          : json_get(json_get(report, "run"), key));
    }
}

static const char *shown(Arena *arena, const cJSON *figure) {
    if (cJSON_IsString(figure))
        return figure->valuestring;
    if (!cJSON_IsNumber(figure))
        return say(arena, "none");
    double value = figure->valuedouble;
    return value >= 0 && value < 1e15 && value == floor(value) ? grouped(arena, (uint64_t)value)
                                                               : format_string(arena, "%.10g", value);
}

const char *figures_difference(Arena *arena, const char *model, const cJSON *recorded, const cJSON *today) {
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        const cJSON *figure = json_get(recorded, FIGURES[i].key);
        const char *then = shown(arena, figure), *now = shown(arena, json_get(today, FIGURES[i].key));
        if (figure && strcmp(then, now) != 0)
            return say(arena,
                       "Today's model gives other figures than this review recorded with version %.40s. "
                       "%s: %.40s then, %s now.",
                       model, translate(arena, FIGURES[i].words), then, now);
    }
    return NULL;
}
