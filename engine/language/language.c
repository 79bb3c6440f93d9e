#include "language/language.h"

#include "base/failure.h"
#include "base/list.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static const Translation CHINESE[] = {
#define PAIR(english, translated) {english, translated},
#include "language/zh/advice.def"
#include "language/zh/files.def"
#include "language/zh/host.def"
#include "language/zh/host_cann.def"
#include "language/zh/host_libc.def"
#include "language/zh/kernels.def"
#include "language/zh/programs.def"
#include "language/zh/tensors.def"
#include "language/zh/timing.def"
#include "language/zh/values.def"
#undef PAIR
};

static int compare_english(const void *a, const void *b) {
    return strcmp(((const Translation *)a)->english, ((const Translation *)b)->english);
}

static bool is_language(const char *code, const char *language) {
    return starts_with_word(code, language) && (!code[2] || code[2] == '-' || code[2] == '_');
}

const char *language_of(Arena *arena) {
    return arena_context(arena)->catalogue ? "zh" : "en";
}

const Catalogue *catalogue_for(Arena *arena, const char *code) {
    if (is_language(code, "en"))
        return NULL;
    if (!is_language(code, "zh"))
        fail(arena, "the language must be \"en\" or \"zh\", not \"%s\"", code);
    Translation *entries = arena_copy(arena, CHINESE, sizeof CHINESE);
    sort_stable(arena, entries, COUNT_OF(CHINESE), sizeof(Translation), compare_english);
    Catalogue *catalogue = NEW(arena, Catalogue);
    *catalogue = (Catalogue){entries, COUNT_OF(CHINESE)};
    return catalogue;
}
