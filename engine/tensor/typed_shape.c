#include "tensor/typed_shape.h"

#include "base/failure.h"
#include "base/text.h"
#include "tensor/written_shape.h"

#include <string.h>

static const char DIGITS[] = "0123456789";

static char *trimmed(Arena *arena, const char *text) {
    static const char SPACE[] = " \t\n";
    text += strspn(text, SPACE);
    size_t length = strlen(text);
    while (length && strchr(SPACE, text[length - 1]))
        length--;
    return arena_substring(arena, text, length);
}

static char *with_commas_as(Arena *arena, const char *text, const char *replacement) {
    Text result = text_new(arena);
    for (; *text; text++)
        text_add_bytes(&result, *text == ',' ? replacement : text, *text == ',' ? strlen(replacement) : 1);
    return text_string(&result);
}

// Of a number such as 16,384 at `at`; 0 if there is none.
static size_t grouped_number_length(const char *at) {
    size_t first = strspn(at, DIGITS), length = first;
    while (at[length] == ',' && strspn(at + length + 1, DIGITS) == 3)
        length += 4;
    return first >= 1 && first <= 3 && *at != '0' && length > first ? length : 0;
}

// Commas separate in [16,384] and in 4,128,2048. They may group if they are the whole text, or if other
// commas have a space after them.
static void refuse_grouped_number(Arena *arena, const char *where, const char *text) {
    bool has_spaced_commas = strstr(text, ", ");
    for (const char *at = text; *at; at += MAX(strspn(at, DIGITS), 1)) {
        size_t length = grouped_number_length(at);
        if (!length || (length < strlen(text) && !has_spaced_commas))
            continue;
        const char *number = arena_substring(arena, at, length);
        fail(arena, "%s: %s could be one size or several. Write %s or %s.", where, number,
             with_commas_as(arena, number, ""),
             with_commas_as(arena, number, has_spaced_commas ? ", " : "x"));
    }
}

// Where nothing else separates sizes, 8*2048 has two.
static void take_stars_as_separators(char *text) {
    if (!strpbrk(text, "xX,") && !strstr(text, "×"))
        for (char *star; (star = strchr(text, '*'));)
            *star = 'x';
}

static const char *without_wrapper(char *text) {
    static const char WRAPPER[] = "torch.Size(";
    if (!starts_with_word(text, WRAPPER) || !ends_with_word(text, ")"))
        return text;
    text[strlen(text) - 1] = 0;
    return text + strlen(WRAPPER);
}

static void refuse_hexadecimal(Arena *arena, const char *where, const char *text) {
    for (const char *at = text; *at; at += MAX(word_length(at), 1))
        if (starts_with_word(at, "0x"))
            fail(arena,
                 "%s: 0x could start a hexadecimal number or an empty shape. Write sizes in decimal, "
                 "and an empty shape as [0, 8].",
                 where);
}

Shape shape_from_text(Arena *arena, const char *where, const char *text) {
    char *plain = trimmed(arena, scanner_new(arena, where, text, (Terms){0}).text);
    refuse_grouped_number(arena, where, plain);
    refuse_hexadecimal(arena, where, plain);
    take_stars_as_separators(plain);
    Scanner scanner = scanner_new(arena, where, without_wrapper(plain), (Terms){0});
    Shape shape = shape_read_to_end(&scanner)->shape;
    if (shape.rank && !shape_is_fixed(&shape))
        fail(arena, "%s: a size cannot be negative. Give the sizes of one real launch.", where);
    return shape.rank ? shape : (Shape){1, {1}};
}
