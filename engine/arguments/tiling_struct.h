// Reads the tiling struct of a C++ header, or of what people paste from one (docs/tiling-structs.md).
#pragma once

#include "elf/elf.h"
#include "run/launch.h"

enum { LIMIT_STRUCT_MEMBERS = 4096, LIMIT_TILING_BYTES = 64 << 10, LIMIT_STRUCT_TEXT_BYTES = 1 << 20 };

// A text that starts so is read as version 0.1.0 read it, for the sake of its reviews: the last struct
// counts, with all fields under #if and with #pragma pack on the macros too, and names have no namespaces.
#define FIRST_RULES_MARK "#pragma pipescope rules_0_1"

// What selects one struct among several. Any part may be absent.
typedef struct {
    const char *type_name; // the user's choice
    const char *kernel;
    bool has_tiling_key;
    uint64_t tiling_key;
} StructQuery;

typedef struct {
    const char *name;         // with its namespaces; "" if it has none
    FieldAnnotations members; // flattened, with names such as "cube.M" and "shape[2]"
    uint32_t size;
    uint32_t cube_offset; // of its first TCubeTiling, or NONE
    const char *note;     // why it was taken, where there was a choice; or NULL
} TilingStruct;

// `kernel` may be NULL.
StructQuery struct_query(const char *type_name, const Kernel *kernel);
// `name` is for messages. A failure in the struct names its line.
TilingStruct tiling_struct_read(Arena *arena, const char *name, const char *text, StructQuery query);
// Those that a query's `type_name` can choose.
Strings tiling_struct_names(Arena *arena, const char *name, const char *text);
// The vendor's TCubeTiling.
TilingStruct tiling_struct_of_matmul(Arena *arena);
