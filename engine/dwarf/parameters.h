// What a function takes, from debug information or from its mangled name.
#pragma once

#include "dwarf/dwarf.h"

typedef enum {
    SHAPE_UNKNOWN,
    SHAPE_SIGNED,
    SHAPE_UNSIGNED, // also bool
    SHAPE_FLOAT,
    SHAPE_POINTER,
    SHAPE_STRUCT
} TypeShape;

// A scalar, or an array of them, within a structure. Nested structures are flattened: "cube.M", "parts[1].n".
typedef struct {
    const char *name, *type;
    TypeShape shape;
    uint32_t offset, size; // `size` is of one element
    uint32_t count;        // 1 unless it is an array
} StructMember;

typedef struct {
    const char *name; // NULL when not known
    const char *type; // as C++ writes it: "const float *"
    TypeShape shape;
    uint32_t size, alignment; // natural; 0 when not known, as for a structure in a mangled name
    bool points_to_const;
    uint32_t pointee_size;      // 0 when not known
    LIST(StructMember) members; // of a structure that is passed by value or pointed to
} DwarfParameter;

typedef LIST(DwarfParameter) Parameters;

// False if the function that starts at `address` is not described, or only its lines are.
bool dwarf_parameters(Arena *arena, const DebugInfo *info, uint64_t address, Parameters *parameters);

typedef struct {
    const char *name;      // "ns::scatter<float, int>"
    const char *signature; // the name with its parameter types
    Parameters parameters;
} Demangled;

// For an Itanium-mangled function name with no `_mix_` suffix. False for a plain name, and for the forms that
// kernels do not take (operators, arrays, function types, packs, expressions).
bool demangle(Arena *arena, const char *symbol, Demangled *result);
