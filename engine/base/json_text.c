#include "base/json_text.h"

const char *json_nested_end(const char *at) {
    for (size_t depth = 0; *at; at++) {
        if (*at == '"') {
            at = json_string_end(at + 1);
            if (!*at)
                break;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if ((*at == '}' || *at == ']') && --depth == 0) {
            break;
        }
    }
    return at;
}
