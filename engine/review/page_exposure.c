#include "review/page_exposure.h"

#include "base/failure.h"
#include "isa/assemble.h"
#include "review/strip.h"

typedef struct {
    Arena *arena;
    Exposures *exposures;
    const char *key, *text;
} Typed;

// A disassembly has its constant data in hexadecimal, where nobody would notice a path.
static void expose_assembled(void *argument) {
    const Typed *typed = argument;
    Bytes elf = assemble(typed->arena, typed->key, typed->text)->elf;
    expose_kernel(typed->arena, typed->exposures, typed->key, elf_read(typed->arena, typed->key, elf));
}

static void expose_typed(Typed typed) {
    expose_paths(typed.arena, typed.exposures, typed.key, typed.text);
    Failure failure; // a program with a slip in it may be shared too
    if (looks_like_assembly(typed.arena, typed.text))
        attempt_input(typed.arena, expose_assembled, &typed, &failure);
}

void expose_page_states(Arena *arena, Exposures *exposures, const cJSON *view) {
    const cJSON *states = json_get(view, "states");
    JSON_EACH (state, cJSON_IsObject(states) ? states : NULL) {
        LIST(const cJSON *) pending = {0};
        LIST_ADD(arena, pending, state);
        for (size_t i = 0; i < pending.count; i++) {
            const cJSON *item = pending.items[i];
            if (cJSON_IsString(item))
                expose_typed((Typed){arena, exposures, state->string, item->valuestring});
            JSON_EACH (child, item)
                LIST_ADD(arena, pending, child);
        }
    }
}
