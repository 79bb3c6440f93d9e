// Where the releases of cJSON differ, and the engine must not.
#include "base/json.h"
#include "base/limits.h"
#include "tests/support/check.h"

static const char *printed_again(Arena *arena, const char *text) {
    Json copy = json_new_object(arena);
    json_add_copy(copy, "n", json_parse(arena, "test", text));
    return json_print(arena, json_get(copy.node, "n"), false);
}

TEST(numbers_print_alike_with_every_cjson) {
    CHECK_STRING(printed_again(arena, "[0,7.0,-2147483648,2147483648,1e15,0.1,0.7999999999999989,1e-7]"),
                 "[0,7,-2147483648,2147483648,1e+15,0.1,0.799999999999999,1e-07]");
}

TEST(a_negative_zero_keeps_its_sign) {
    CHECK_STRING(printed_again(arena, "-0.0"), "-0");
    CHECK_STRING(printed_again(arena, "[{\"f32\":-0.0},-0.5]"), "[{\"f32\":-0},-0.5]");
}

TEST(a_number_may_have_any_length) {
    CHECK_STRING(printed_again(arena, format_string(arena, "[%.100f]", 0.1)), "[0.1]");
}

_Static_assert(LIMIT_JSON_DEPTH < CJSON_NESTING_LIMIT, "our limit must be met before cJSON's");
