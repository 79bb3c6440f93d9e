// Finds where the pieces of a JSON text end, without checking them, for readers of files too large for one
// tree. The text must end with a NUL, and each function stops there at the latest.
#pragma once

#include <stddef.h>

static inline const char *json_after_space(const char *at) {
    while ((unsigned char)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

// From after an opening quote to the closing one.
static inline const char *json_string_end(const char *at) {
    for (;; at++) {
        while (*at != '"' && *at != '\\' && *at)
            at++;
        if (*at != '\\')
            return at;
        at += at[1] != 0;
    }
}

// From an opening bracket to the closing one.
const char *json_nested_end(const char *at);
