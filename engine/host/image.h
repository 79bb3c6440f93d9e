// A shared library as it lies in memory: what the loader's stages and the process share. It does not change
// once it is loaded, so copies of a process have the same one.
#pragma once

#include "base/list.h"
#include "host/process.h"

enum {
    LIMIT_IMAGE_BYTES = 128 << 20,
    LIMIT_THREAD_BYTES = 1 << 20,
    LIMIT_IMPORTS = 8192,
    // A stub is this wide, so that a read within imported data still tells which it was.
    STUB_BYTES = 4096,
    // The thread pointer is at the start of its region, and thread-local data follows the control block.
    THREAD_DATA_OFFSET = 256,
};

typedef struct {
    const char *name;
    uint64_t address, size; // an import's address is 0 until a relocation asks for it
    bool is_defined, is_weak, is_function, is_data, is_indirect;
} ImageSymbol;

typedef LIST(ImageSymbol) ImageSymbols;

typedef struct {
    const char *name;
    StandIn call; // or NULL
} ImportStub;

// In the image, from its start.
typedef struct {
    uint64_t offset, size;
} ImageTable;

// A word that is to hold what a function of the library gives, plus an addend.
typedef struct {
    uint64_t address, resolver, addend;
} IndirectWord;

typedef struct LoadedImage {
    ImageSymbols symbols;       // the dynamic ones
    ImageSymbols local_symbols; // unless it is stripped
    ImageTable relocations, call_relocations, packed_relocations, constructors, thread_data;
    LIST(IndirectWord) indirect_words;
    const Import *client_imports;
    uint32_t import_count;
    LIST(ImportStub) stubs;
} LoadedImage;

// Chooses the architecture, and fills the image's region and the tables above.
void image_map(HostProcess *process, Bytes library);
// Fails unless the table lies in the image.
Bytes image_table(HostProcess *process, ImageTable table);
_Noreturn void image_fail_as_damaged(HostProcess *process, const char *part);
void image_relocate(HostProcess *process);

// Of its stub or its data; 0 for a weak one that we lack.
uint64_t import_address(HostProcess *process, const ImageSymbol *symbol);
// Only while the library is loaded.
uint64_t import_add_stub(HostProcess *process, const char *name, StandIn call);
// NULL if the address is in none.
const ImportStub *import_stub_at(const HostProcess *process, uint64_t address);
bool import_pattern_fits(const char *pattern, const char *name);
// Demangled, without parameters, and fit to show.
const char *symbol_shown(Arena *arena, const char *name);
