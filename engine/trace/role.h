// What a buffer in global memory is to its kernel.
#pragma once

typedef enum {
    BUFFER_ROLE_UNKNOWN,
    BUFFER_INPUT,
    BUFFER_OUTPUT,
    BUFFER_INOUT,
    BUFFER_WORKSPACE,
    BUFFER_ROLES
} BufferRole;

// NULL for BUFFER_ROLE_UNKNOWN.
static inline const char *role_name(BufferRole role) {
    static const char *const NAMES[BUFFER_ROLES] = {0, "input", "output", "inout", "workspace"};
    return NAMES[role];
}
