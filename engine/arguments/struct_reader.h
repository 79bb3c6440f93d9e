// What the two halves of the tiling struct's reader share: struct_types.c knows types, constants and layout,
// and tiling_struct.c knows declarations.
#pragma once

#include "arguments/struct_tokens.h"
#include "arguments/tiling_struct.h"
#include "base/failure.h"
#include "base/map.h"

typedef struct {
    Arena *arena;
    const char *name;
    const StructToken *at;
    Names type_names;
    LIST(TilingStruct) types; // a scalar has one member, with no name
    Names constant_names;
    LIST(uint64_t) constants;
    uint32_t packing; // the greatest alignment, under #pragma pack
    Indexes pushed_packings;
    size_t members_made;
} StructReader;

// Fails with the file and the line of the token at hand.
_Noreturn void struct_fail(const StructReader *reader, const char *cause);
bool struct_sees(const StructReader *reader, const char *text);
// Takes the token if it has this text.
bool struct_takes(StructReader *reader, const char *text);
void struct_expect(StructReader *reader, const char *text);
const char *struct_read_name(StructReader *reader);

void struct_define_scalars(StructReader *reader);
void struct_define_type(StructReader *reader, const char *name, TilingStruct type);
// NULL if there is none.
const TilingStruct *struct_find_type(const StructReader *reader, const char *name);
TilingStruct struct_read_type(StructReader *reader);
// False, and at the name, if the type is not known.
bool struct_try_type(StructReader *reader, TilingStruct *type);
// A number or a constant.
bool struct_read_factor(StructReader *reader, uint64_t *value);

// At the expression. One that cannot be computed defines nothing.
void struct_define_constant(StructReader *reader, const char *name);
uint32_t struct_read_length(StructReader *reader);

// `length` is 0 for a member that is no array, and `name` is NULL for a base.
void struct_add_member(StructReader *reader, TilingStruct *whole, const TilingStruct *type, const char *name,
                       uint32_t length);
