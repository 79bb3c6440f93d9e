#include "base/json_stream.h"
#include "tests/support/check.h"

typedef struct {
    Arena *arena;
    const char *text, *printed;
} Reading;

static void parse_whole(void *argument) {
    Reading *reading = argument;
    reading->printed = json_print(reading->arena, json_parse(reading->arena, "f", reading->text), false);
}

static void read_part(void *argument) {
    Reading *reading = argument;
    JsonStream stream = json_stream_open(reading->arena, "f", reading->text);
    reading->printed = json_print(reading->arena, json_stream_part(&stream), false);
    json_stream_close(&stream);
}

// Whether it was read; if so, it must be the tree that cJSON makes of the same text.
static bool reads_as_cjson(Arena *arena, const char *text) {
    Reading whole = {arena, text}, part = {arena, text};
    bool is_valid = !failure_of(arena, parse_whole, &whole);
    CHECK_EQUAL(!failure_of(arena, read_part, &part), is_valid);
    if (is_valid)
        CHECK_STRING(part.printed, whole.printed);
    return is_valid;
}

static const char SAMPLE[] = "{\"a\": [1, -20, 0.1, -3e2, 18446744073709551615, [], {}], \"\": null,\n"
                             " \"b\\\"\": {\"c\": [true, false, \"x\\\\\\n\\u00e9\xe4\xb8\xad\"]}}";

TEST(a_part_with_any_byte_changed_or_cut_is_read_or_refused_as_by_cjson) {
    CHECK(reads_as_cjson(arena, SAMPLE));
    for (size_t i = 0; i < strlen(SAMPLE); i++) {
        CHECK(!reads_as_cjson(arena, arena_substring(arena, SAMPLE, i)));
        for (const char *other = " ,:[]{}\"\\-.e0xu"; *other; other++) {
            char *changed = arena_string(arena, SAMPLE);
            changed[i] = *other;
            reads_as_cjson(arena, changed);
        }
    }
}

TEST(a_part_may_be_large_or_deep_up_to_the_limit) {
    Text text = text_new(arena);
    for (int i = 0; i < 2000; i++)
        text_add(&text, "1,12345678901234567890123456789012345678901234567890,\"a text\",");
    CHECK(reads_as_cjson(arena, format_string(arena, "[%s0]", text_string(&text))));
    const char *deep = "0";
    for (int i = 0; i < 200; i++)
        deep = format_string(arena, "[%s]", deep);
    CHECK(reads_as_cjson(arena, deep));
    Reading deeper = {arena, format_string(arena, "[%s]", deep)};
    CHECK_CONTAINS(failure_of(arena, read_part, &deeper), "f: JSON is nested deeper than the limit");
}

TEST(a_stream_passes_over_the_members_that_are_not_read) {
    JsonStream stream = json_stream_open(
        arena, "f", "{\"a\": {\"rows\": [9]}, \"rows\": null, \"b\": \"]\", \"rows\": [1, 2]}");
    Text rows = text_new(arena);
    json_stream_enter(&stream, '{');
    while (json_stream_next_member(&stream))
        for (const cJSON *row; same_word(stream.key, "rows") && (row = json_stream_next_row(&stream));)
            text_add(&rows, json_print(arena, row, false));
    json_stream_close(&stream);
    CHECK_STRING(text_string(&rows), "12");
}
