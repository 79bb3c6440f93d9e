// A device ELF: its code with relocations applied, its functions, and the kernels among them.
#pragma once

#include "base/bytes.h"
#include "base/list.h"
#include "chip/chip.h"

// Addresses are the file's own. The sections of a relocatable file are laid out from 0, code first.
typedef struct {
    const char *name;
    uint64_t flags, address, size;
    Bytes bytes; // relocated; empty for NOBITS
    uint32_t type;
    bool is_code;
    bool is_loaded; // code, constants or data that a core can read at `address`
} Section;

typedef struct {
    const char *name;
    uint64_t address, size;
    uint32_t section;
    bool is_global, is_weak;
    bool is_simt; // 950
} Function;

// One thing that can be launched: a function, or a pair of them for the two kinds of core.
typedef struct {
    const char *name;                  // without `_mix_aic` and `_mix_aiv`
    uint32_t entries[CORE_KIND_COUNT]; // in `functions`; NONE for a kind of core that is not started
    uint32_t vectors_per_block;        // 0 for a cube kernel, else 1 or 2
    bool has_mix_suffix;
    bool lacks_partner;      // a lone `_mix_` half that no meta record calls whole
    uint32_t argument_bytes; // as recorded, which can be too small; 0 when not recorded
    uint32_t blocks;         // 0 when not recorded
    bool has_tiling_key;
    uint64_t tiling_key;
    Bytes meta; // the raw records
} Kernel;

typedef struct {
    const char *name; // of the file, for messages
    Bytes bytes;
    uint32_t flags;
    Family family;
    bool is_relocatable;
    uint64_t page_base; // ADRP counts pages from this address: 0, but for files rewritten after linking
    uint32_t unresolved_relocations; // in code: an unknown type, a missing symbol, or a value out of reach
    LIST(Section) sections;
    LIST(Function) functions; // by address
    // Every global function, with pairs joined. Some are ordinary functions, which only their code tells.
    LIST(Kernel) kernels;
} KernelFile;

bool elf_is_elf(Bytes bytes);
bool elf_is_device(Bytes bytes);
// Fails if the file is cut short, damaged or for another machine. A file with no code is read.
KernelFile *elf_read(Arena *arena, const char *name, Bytes bytes);
// NULL if there is none.
const Section *elf_section(const KernelFile *file, const char *name);
const Function *elf_function_at(const KernelFile *file, uint64_t address);
// Without the `_mix_aic` or `_mix_aiv` of a mixed kernel's half.
size_t name_length_without_half(const char *name);
