// Version 0.1.0 passed over members of launches and setups that are now refused. They had no effect on its
// figures, so a review opens as it did once they are taken out.
#include "share/upgrade.h"

#include "analysis/inputs.h"
#include "analysis/setup.h"
#include "arguments/struct_upgrade.h"
#include "base/failure.h"
#include "base/text.h"
#include "run/launch.h"

#include <string.h>

static cJSON *member_to_change(const cJSON *object, const char *key) {
    return (cJSON *)json_get(object, key);
}

static bool upgrade_launch(Arena *arena, cJSON *launch) {
    return launch && !launch_is_of_msprof(launch) && json_drop_stray_members(arena, launch, LAUNCH_MEMBERS);
}

// With a companion that lists no parameters, the tiling data was named after its place, as in "tiling6+4".
static void upgrade_tiling_places(cJSON *values) {
    const size_t stem = strlen("tiling");
    JSON_EACH (value, cJSON_IsObject(values) ? values : NULL) {
        char *key = value->string;
        size_t digits = starts_with_word(key, "tiling") ? strspn(key + stem, "0123456789") : 0;
        if (digits && key[stem + digits] == '+')
            memmove(key + stem, key + stem + digits, strlen(key + stem + digits) + 1);
    }
}

static void upgrade_setup(Arena *arena, cJSON *setup) {
    if (!json_get(setup, "launch"))
        upgrade_tiling_places(member_to_change(json_get(setup, "edits"), "values"));
    json_drop_stray_members(arena, setup, SETUP_MEMBERS);
    struct_upgrade_edits(arena, member_to_change(setup, "edits"));
    upgrade_launch(arena, member_to_change(setup, "launch"));
    cJSON *limit = member_to_change(setup, "instruction_limit");
    if (cJSON_IsNumber(limit) && limit->valuedouble == 0)
        cJSON_Delete(cJSON_DetachItemViaPointer(setup, limit));
}

typedef struct {
    Arena *arena;
    ReviewFile *file;
    cJSON *entry; // in the document's list of files
} FileUpgrade;

static void upgrade_file(void *argument) {
    FileUpgrade *upgrade = argument;
    Arena *arena = upgrade->arena;
    ReviewFile *file = upgrade->file;
    const Input *input = input_told_apart(arena, (InputFile){file->path, file->bytes});
    cJSON *launch = input_is(input, "launch") ? json_parse(arena, file->path, input->text) : NULL;
    if (!upgrade_launch(arena, launch))
        return;
    file->bytes = text_bytes(json_print(arena, launch, false));
    cJSON_SetNumberHelper(member_to_change(upgrade->entry, "bytes"), (double)file->bytes.size);
}

Review review_read_upgraded(Arena *arena, const char *name, const char *text) {
    Review review = review_read(arena, name, text);
    for (ReviewSide side = 0; side < SIDE_COUNT; side++) {
        const cJSON *described = json_get(review.document, review_side_name(side));
        upgrade_setup(arena, member_to_change(described, "setup"));
        cJSON *entry = (cJSON *)json_first_child(json_get(described, "files"));
        LIST_EACH (file, review.files[side]) {
            Failure ignored; // a damaged file is refused when it is added
            attempt_input(arena, upgrade_file, &(FileUpgrade){arena, file, entry}, &ignored);
            entry = entry->next;
        }
    }
    return review;
}
