#include "review/exposure.h"

#include "base/slice.h"
#include "base/text.h"
#include "review/paths.h"

#include <ctype.h>
#include <string.h>

enum { MIN_PATH_BYTES = 6, MIN_TEXT_BYTES = 8, MIN_WORD_LETTERS = 3 };
enum { MAX_EXPOSURES = 1000, MAX_SHOWN_BYTES = 300 };

void expose(Arena *arena, Exposures *exposures, Exposure exposure) {
    size_t length = strnlen(exposure.text, MAX_SHOWN_BYTES);
    uint32_t index = names_add_substring(arena, &exposures->texts, exposure.text, length);
    exposure.text = exposures->texts.list.items[index];
    if (index == exposures->list.count)
        LIST_ADD(arena, exposures->list, exposure);
}

void expose_paths(Arena *arena, Exposures *exposures, const char *file, const char *text) {
    while (*text) {
        Slice taken = take_line(&text);
        const char *line = arena_substring(arena, taken.start, taken.length);
        if (holds_path(line))
            expose(arena, exposures, (Exposure){file, line + strspn(line, " \t"), true});
    }
}

// Bytes past ASCII count, whatever their encoding: folders often have Chinese names.
static bool is_text_byte(uint8_t byte) {
    return (byte >= ' ' && byte != 0x7f) || byte == '\n' || byte == '\t';
}

static bool has_word(const char *text) {
    size_t letters = 0;
    for (; *text && letters < MIN_WORD_LETTERS; text++)
        letters = islower((unsigned char)*text) ? letters + 1 : 0;
    return letters == MIN_WORD_LETTERS;
}

static void scan(Arena *arena, Exposures *exposures, const char *file, Bytes data, bool wants_words) {
    Text run = text_new(arena);
    for (size_t start = 0, end = 0; start < data.size; start = ++end) {
        while (end < data.size && is_text_byte(data.data[end]))
            end++;
        if (end - start < MIN_PATH_BYTES)
            continue;
        run.count = 0;
        text_add_bytes(&run, data.data + start, end - start);
        const char *text = text_string(&run);
        bool is_c_string = (start == 0 || !data.data[start - 1]) && (end == data.size || !data.data[end]);
        if (!has_word(text))
            continue;
        while (isspace((unsigned char)LIST_LAST(run)))
            run.items[--run.count] = 0;
        if (holds_path(text))
            expose(arena, exposures, (Exposure){file, text, true});
        else if (wants_words && is_c_string && run.count >= MIN_TEXT_BYTES && text_is_utf8(text))
            expose(arena, exposures, (Exposure){file, text, false});
    }
}

void expose_data(Arena *arena, Exposures *exposures, const char *file, Bytes data) {
    scan(arena, exposures, file, data, true);
}

void expose_data_paths(Arena *arena, Exposures *exposures, const char *file, Bytes data) {
    scan(arena, exposures, file, data, false);
}

static void add_entries(const Exposures *exposures, bool are_paths, Json list) {
    size_t count = 0;
    LIST_EACH (exposure, exposures->list) {
        if (exposure->is_path != are_paths || count++ >= MAX_EXPOSURES)
            continue;
        Json entry = json_add_object(list, NULL);
        json_add_string(entry, "file", exposure->file);
        json_add_string(entry, "text", exposure->text);
        json_add_bool(entry, "is_path", exposure->is_path);
    }
}

void exposures_to_json(const Exposures *exposures, Json list) {
    add_entries(exposures, true, list);
    add_entries(exposures, false, list);
}
