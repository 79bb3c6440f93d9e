// Device ELFs inside host objects, libraries, programs and models, all of which embed them uncompressed.
#pragma once

#include "base/bytes.h"
#include "base/list.h"

typedef struct {
    size_t offset;
    Bytes bytes;
    bool is_relocatable;
} Embedded;

typedef LIST(Embedded) EmbeddedFiles;

// Linked files come first. Exact copies are left out, and so is an object whose kernels a linked file has.
// Fails if all that it finds is cut short.
EmbeddedFiles embedded_files_find(Arena *arena, const char *name, Bytes bytes);
// Says why a file in which nothing was found is of no use.
_Noreturn void embedded_fail_as_empty(Arena *arena, const char *name, Bytes bytes);

// An ELF with a whole header that names another machine.
bool elf_is_for_host(Bytes bytes);
bool elf_is_64_bit_little_endian(Bytes bytes);
// Such as "x86-64".
const char *elf_machine_name(Arena *arena, Bytes bytes);
