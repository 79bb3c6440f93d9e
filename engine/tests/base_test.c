#include "base/encoding.h"
#include "base/i18n.h"
#include "base/json.h"
#include "base/map.h"
#include "tests/support/check.h"

#include <string.h>

#define BYTES_OF(literal) ((Bytes){(const uint8_t *)(literal), sizeof(literal) - 1})

TEST(text_reads_the_same_however_it_was_saved) {
    CHECK_STRING(text_decode(arena, BYTES_OF("\xef\xbb\xbfx\r\ny\rz"), "gb18030"), "x\ny\nz");
    CHECK_STRING(text_decode(arena, BYTES_OF("\xff\xfex\0\r\0\n\0\x2d\x4e"), NULL), "x\n\xe4\xb8\xad");
    CHECK_STRING(text_decode(arena, BYTES_OF("\xfe\xff\0x\xd8\x3d\xde\x00"), NULL), "x\xf0\x9f\x98\x80");
    CHECK(text_decode(arena, BYTES_OF("x\0y"), NULL) == NULL);
    CHECK_STRING(text_decode(arena, BYTES_OF("\xd6\xd0\r\n\xff"), "gb18030"), "中\n" REPLACEMENT_CHARACTER);
    CHECK_STRING(path_decode(arena, "中/\xd6\xd0.o", "gb18030"), "中/中.o");
    CHECK_STRING(path_decode(arena, "中/\xd6\xd0.o", NULL), "中/%D6%D0.o");
    CHECK_STRING(text_as_utf8(arena, "x\xffy"), "x\xef\xbf\xbdy");
}

TEST(an_unusual_byte_is_found_wherever_it_stands_in_a_long_text) {
    enum { LENGTH = 16500 };
    char *text = memset(arena_alloc(arena, LENGTH + 1, 1), 'a', LENGTH);
    Bytes bytes = text_bytes(text);
    for (size_t at = 0; at + 3 <= LENGTH; at += at < 40 || at > 16340 ? 1 : 97) {
        text[at] = '\r';
        CHECK(text_survey(bytes).has_return);
        text[at] = 0;
        CHECK(text_survey(bytes).has_nul);
        text[at] = '\xff';
        CHECK(!text_survey(bytes).is_utf8);
        memcpy(text + at, "中", 3);
        TextSurvey clean = text_survey(bytes);
        CHECK(clean.is_utf8 && !clean.has_nul && !clean.has_return);
        memset(text + at, 'a', 3);
    }
}

TEST(long_integers_survive_json) {
    const cJSON *json =
        json_parse(arena, "f", "{\"a\":18446744073709551615,\"b\":-9007199254740993,\"c\":1.5}");
    uint64_t value;
    CHECK(json_integer(json_get(json, "a"), &value) && value == UINT64_MAX);
    CHECK(json_integer(json_get(json, "B"), &value) && (int64_t)value == -9007199254740993);
    CHECK(!json_integer(json_get(json, "c"), &value));
}

TEST(an_exact_key_wins_over_the_first_in_another_case) {
    const cJSON *json = json_parse(arena, "f", "{\"aB\":1,\"AB\":2,\"ab\":3,\"a\":null,\"x[\":4}");
    CHECK(json_get(json, "ab")->valueint == 3 && json_get(json, "Ab")->valueint == 1);
    CHECK(!json_get(json, "a") && !json_get(json, "abc") && !json_get(json, "x{"));
}

static void parse_broken_json(void *arena) {
    json_parse(arena, "launch.json", "{\n \"a\": tru }  ");
}

TEST(broken_json_names_file_and_line) {
    CHECK_CONTAINS(failure_of(arena, parse_broken_json, arena), "launch.json: line 2");
}

TEST(names_are_kept_once) {
    Names names = {0};
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < 1000; i++)
            CHECK_EQUAL(names_add(arena, &names, format_string(arena, "name %d", i)), i);
    CHECK_EQUAL(names_find(&names, "name 1000"), NONE);
}

static int compare_tens(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a / 10, *(const uint32_t *)b / 10);
}

TEST(sorting_keeps_the_order_of_equals) {
    uint32_t values[] = {31, 12, 30, 11, 25, 19, 2}, sorted[] = {2, 12, 11, 19, 25, 31, 30};
    sort_stable(arena, values, COUNT_OF(values), sizeof values[0], compare_tens);
    for (size_t i = 0; i < COUNT_OF(values); i++)
        CHECK_EQUAL(values[i], sorted[i]);
}

TEST(freeing_an_arena_frees_its_children_but_not_those_adopted) {
    size_t before = arena_context(arena)->memory_used;
    Arena *request = arena_new(arena), *kept = arena_new(request);
    arena_alloc(arena_new(request), 70000, 1);
    arena_alloc(kept, 50000, 1);
    arena_adopt(arena, kept);
    arena_free(request);
    CHECK_EQUAL(arena_context(arena)->memory_used - before, 50000);
}

TEST(numbers_read_easily) {
    CHECK_STRING(grouped(arena, 1234567), "1,234,567");
    CHECK_STRING(byte_size(arena, 1536), "1.5 KiB");
}
