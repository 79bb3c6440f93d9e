#include "tasks/json_part.h"
#include "tests/support/check.h"

#include <string.h>

// Whether it was built; if so, it must be the tree that cJSON makes of the same text.
static bool builds_as_cjson(Arena *arena, PartBuilder *builder, const char *value) {
    const char *text = format_string(arena, "%s]", value), *at = text;
    const cJSON *part = part_build(builder, &at);
    if (!part) {
        CHECK(at == text);
        return false;
    }
    const cJSON *parsed = json_parse_substring(arena, "part", text, (size_t)(at - text));
    CHECK_STRING(json_print(arena, part, false), json_print(arena, parsed, false));
    return true;
}

static const char SAMPLE[] = "{\"a\": [1, -20, 0.1, -3e2, 18446744073709551615, [], {}], \"\": null,\n"
                             " \"b\\\"\": {\"c\": [true, false, \"x\\\\\\n\xe4\xb8\xad\"]}}";

TEST(a_part_with_any_byte_changed_or_cut_is_built_as_cjson_does_or_not_at_all) {
    PartBuilder builder = {arena};
    CHECK(builds_as_cjson(arena, &builder, SAMPLE));
    for (size_t i = 0; i < strlen(SAMPLE); i++) {
        builds_as_cjson(arena, &builder, arena_substring(arena, SAMPLE, i));
        for (const char *other = " ,:[]{}\"\\-.e0xu"; *other; other++) {
            char *changed = arena_string(arena, SAMPLE);
            changed[i] = *other;
            builds_as_cjson(arena, &builder, changed);
        }
    }
}

TEST(a_large_part_is_built_and_a_deep_one_is_left_to_cjson) {
    static const char *const ITEMS[] = {"1,", "12345678901234567890123456789012345678901234567890,",
                                        "\"a text that takes more room than its one node is given\","};
    for (size_t item = 0; item < COUNT_OF(ITEMS); item++) {
        Text text = text_new(arena);
        for (int i = 0; i < 2000; i++)
            text_add(&text, ITEMS[item]);
        CHECK(
            builds_as_cjson(arena, &(PartBuilder){arena}, format_string(arena, "[%s0]", text_string(&text))));
    }
    const char *deep = "0";
    for (int i = 0; i < 100; i++)
        deep = format_string(arena, "[%s]", deep);
    CHECK(!builds_as_cjson(arena, &(PartBuilder){arena}, deep));
}
