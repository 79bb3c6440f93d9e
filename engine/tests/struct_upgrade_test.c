#include "arguments/struct_upgrade.h"
#include "arguments/tiling_struct.h"
#include "base/text.h"
#include "tests/support/check.h"

#include <string.h>

static const cJSON *upgraded(Arena *arena, const char *edits) {
    cJSON *json = json_parse(arena, "edits", edits);
    struct_upgrade_edits(arena, json);
    return json;
}

static bool is_marked(Arena *arena, const char *edits) {
    return starts_with_word(json_get(upgraded(arena, edits), "struct")->valuestring, FIRST_RULES_MARK);
}

TEST(a_stored_struct_is_marked_only_if_it_would_now_be_read_otherwise) {
    CHECK(!is_marked(arena, "{\"struct\": \"struct T { int a; TCubeTiling cube; };\"}"));
    CHECK(is_marked(arena, "{\"struct\": \"struct T {\\n#if 0\\nint a;\\n#endif\\nint b; };\"}"));
    CHECK(is_marked(arena, "{\"struct\": \"struct A { int a; }; struct B { int b; };\"}"));
    CHECK(!is_marked(arena,
                     "{\"struct\": \"struct A { int a; }; struct B { int b; };\", \"struct_type\": \"\"}"));
}

TEST(a_stored_value_for_the_cubes_layout_gets_the_vendors_name) {
    const cJSON *values =
        json_get(upgraded(arena, "{\"values\": {\"cube.layoutInfo[14]:u32\": 1}}"), "values");
    CHECK(strcmp(values->child->string, "cube.CLayoutInfoS2:u32") == 0);
}
