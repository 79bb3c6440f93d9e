// Names for the symbols and addresses of a library.
#include "base/shown_text.h"
#include "host/image.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_SHOWN_NAME = 200 };

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

// Takes a name that follows its length, or else nothing.
static Bytes take_identifier(const char **cursor) {
    const char *at = *cursor;
    size_t length = 0;
    while (is_digit(*at) && length <= LONGEST_SHOWN_NAME)
        length = 10 * length + (size_t)(*at++ - '0');
    if (!length || strnlen(at, length) < length)
        return (Bytes){0};
    *cursor = at + length;
    return (Bytes){(const uint8_t *)at, length};
}

// NULL for a name with a template or an operator in it, which says more as it is.
static const char *qualified_name(Arena *arena, const char *at) {
    bool is_nested = *at == 'N';
    at += strspn(at, "NKL");
    Text text = text_new(arena);
    if (text_starts_with(at, "St")) {
        text_add(&text, "std");
        at += 2;
    }
    Bytes last = {0};
    do {
        at += *at == 'L';
        bool is_special = last.size && (*at == 'C' || *at == 'D') && is_digit(at[1]);
        if (!is_special)
            last = take_identifier(&at);
        if (!last.size)
            return NULL;
        if (bytes_start_with(last, "_GLOBAL__N", strlen("_GLOBAL__N")))
            continue;
        text_printf(&text, "%s%s", text.count ? "::" : "", is_special && *at == 'D' ? "~" : "");
        text_add_bytes(&text, last.data, last.size);
        at += is_special ? 2 : 0;
    } while (is_nested && *at != 'E');
    return text_string(&text);
}

const char *symbol_shown(Arena *arena, const char *name) {
    const char *start = arena_substring(arena, name, strnlen(name, LONGEST_SHOWN_NAME));
    const char *qualified = text_starts_with(start, "_Z") ? qualified_name(arena, start + 2) : NULL;
    return text_as_shown(arena, qualified ? qualified : start);
}

uint64_t process_export(const HostProcess *process, const char *name) {
    LIST_EACH (symbol, process->image->symbols)
        if (symbol->is_defined && !strcmp(symbol->name, name))
            return symbol->address;
    return 0;
}

static const ImageSymbol *function_at(const ImageSymbols *symbols, uint64_t address) {
    LIST_EACH (symbol, *symbols)
        if (symbol->is_defined && symbol->is_function && address - symbol->address < symbol->size)
            return symbol;
    return NULL;
}

const char *process_place(Arena *arena, const HostProcess *process, uint64_t address) {
    if (address >> REGION_SHIFT != REGION_IMAGE)
        return format_string(arena, "0x%" PRIx64, address);
    const ImageSymbol *function = function_at(&process->image->local_symbols, address);
    if (!function)
        function = function_at(&process->image->symbols, address);
    return format_string(arena, "%s+0x%" PRIx64,
                         function ? symbol_shown(arena, function->name)
                                  : text_as_shown(arena, base_name(process->name)),
                         address - (function ? function->address : region_start(REGION_IMAGE)));
}
