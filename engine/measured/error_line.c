#include "measured/error_line.h"

#include "base/failure.h"
#include "base/text.h"
#include "base/words.h"

#include <ctype.h>
#include <string.h>

// A 910B unit latches bits [17:2] of the failing address: [9:2] in its value's low byte, the rest higher up.
static const struct {
    const char *name, *key;
    unsigned first_code_bit, last_code_bit, high_byte_shift;
} UNITS[] = {
    {"ccu", "ccu error info", 2, 8, 23},
    {"cube", "cube error info", 9, 19, 24},
    {"mte", "mte error info", 21, 48, 32},
    {"vec", "vec error info", 49, 62, 32},
};

// A space in the key stands for any white space, since terminals and mail fold long lines.
static const char *after_key(const char *at, const char *key) {
    for (; *key; key++) {
        if (*key == ' ' && isspace((unsigned char)*at))
            at += strspn(at, " \t\r\n");
        else if (tolower((unsigned char)*at++) != tolower((unsigned char)*key))
            return NULL;
    }
    return at;
}

static const char *find_key(const char *text, const char *key) {
    const char initials[] = {(char)tolower((unsigned char)*key), (char)toupper((unsigned char)*key), 0};
    for (const char *after; (text = strpbrk(text, initials)); text++)
        if ((after = after_key(text, key)))
            return after;
    return NULL;
}

// What follows the first "key:" or "key=", or NULL.
static const char *find_value(const char *text, const char *key) {
    while ((text = find_key(text, key))) {
        text += strspn(text, " \t\r\n");
        if (*text == ':' || *text == '=')
            return text + 1 + strspn(text + 1, " \t\r\n");
    }
    return NULL;
}

static bool read_hex(const char *at, uint64_t *value) {
    if (!at)
        return false;
    at += starts_with_word(at, "0x") ? 2 : 0;
    size_t digits = strspn(at, "0123456789abcdefABCDEF");
    char number[sizeof "0x" + 16] = "0x";
    memcpy(number + 2, at, MIN(digits, 16));
    return digits > 0 && digits <= 16 && parse_integer(number, value);
}

static bool find_hex(const char *text, const char *key, uint64_t *value) {
    return read_hex(find_value(text, key), value);
}

static size_t name_length(const char *at) {
    size_t length = 0;
    while (at && (isalnum((unsigned char)at[length]) || at[length] == '_'))
        length++;
    return length;
}

static void read_names(Arena *arena, const char *text, ErrorLine *line) {
    for (const char *at = text; !line->symbol && (at = find_value(at, "symbol"));) {
        size_t length = name_length(at);
        if (length && at[length] == '+' && read_hex(at + length + 1, &line->offset)) {
            line->symbol = arena_substring(arena, at, length);
            LIST_ADD(arena, line->names, line->symbol);
        }
    }
    static const char *const KEYS[] = {"kernel_name", "kernel info ext"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const char *name = find_value(text, KEYS[i]);
        if (name_length(name))
            LIST_ADD(arena, line->names, arena_substring(arena, name, name_length(name)));
    }
}

static void read_core(const char *text, ErrorLine *line) {
    const char *vector = find_key(text, "aivec"), *cube = find_key(text, "aicore error");
    uint64_t type;
    line->names_core = vector || cube;
    line->core = vector && (!cube || vector < cube) ? CORE_VECTOR : CORE_CUBE;
    if (find_hex(text, "coreType", &type)) {
        line->names_core = true;
        line->core = type ? CORE_VECTOR : CORE_CUBE;
    }
}

static bool read_runtimes_answer(Arena *arena, const char *text, ErrorLine *line) {
    if (!line->symbol && !find_hex(text, "rawPCOffset", &line->offset) &&
        !find_hex(text, "fixedPCOffset", &line->offset))
        return false;
    line->raw_offset = line->offset;
    line->is_exact = true;
    line->method = say(arena, "The runtime worked out this place itself.");
    return true;
}

// The name of the unit that failed, and the address bits that it latched. NULL if the log does not say.
static const char *latched_bits(const char *text, uint64_t *latched) {
    uint64_t code, value, high;
    if (find_value(text, "su error info") || !find_hex(text, "error code", &code))
        return NULL; // the 950 has other units, and it is not known where their bits lie
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (bits(code, UNITS[i].last_code_bit, UNITS[i].first_code_bit) &&
            find_hex(text, UNITS[i].key, &value)) {
            *latched = bits(value >> UNITS[i].high_byte_shift, 7, 0) << 8 | bits(value, 7, 0);
            return UNITS[i].name;
        }
    const char *cause = find_value(text, "errorStr"), *registers = find_key(text, "fixp_error0");
    const char *mention = cause ? find_key(cause, "fixp") : NULL;
    if (!mention || !registers || mention + strlen("_error0") >= registers ||
        !find_hex(text, "fixp_error0 info", &value) || !find_hex(text, "fixp_error1 info", &high))
        return NULL;
    *latched = bits(high, 7, 0) << 8 | bits(value, 7, 0);
    return "fixpipe";
}

// From its "core id" up to the next core's: a log has other lines with an "error code" or a "current".
static const char *first_core(Arena *arena, const char *text) {
    const char *start = find_value(text, "pc start"), *next;
    if (!start)
        return text;
    while ((next = find_key(text, "core id")) && next < start)
        text = next;
    return next ? arena_substring(arena, text, (size_t)(next - text)) : text;
}

static void read_registers(Arena *arena, const char *text, ErrorLine *line) {
    uint64_t current, second, latched;
    const char *start = find_value(text, "pc start");
    if (!read_hex(start, &line->start) ||
        !(find_hex(start, "current", &current) || find_hex(text, "current", &current) ||
          find_hex(text, "current pc", &current)))
        fail(arena, "this is not an AI Core error line: it needs \"pc start:\" and \"current:\" with their "
                    "addresses, or \"fixedPCOffset=\"");
    if (find_hex(text, "second pc start", &second) && second <= current &&
        (second > line->start || line->start > current))
        line->start = second;
    line->offset = line->raw_offset = current - line->start;
    const char *unit = latched_bits(text, &latched);
    line->is_exact = unit;
    if (unit)
        line->offset = (current >> 18 << 18 | latched << 2) - line->start;
    line->method =
        unit ? say(arena, "\"current\" was corrected with the address that the %s unit recorded.", unit)
             : say(arena, "This is where the scalar unit had got to. The log does not give the "
                          "failing instruction, which may be an earlier one.");
}

ErrorLine error_line_read(Arena *arena, const char *pasted) {
    ErrorLine line = {0};
    char *text = arena_string(arena, pasted);
    text_make_plain(text);
    read_names(arena, text, &line);
    read_core(text, &line);
    if (!read_runtimes_answer(arena, text, &line))
        read_registers(arena, first_core(arena, text), &line);
    return line;
}
