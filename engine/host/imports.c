// Binds each import to a stand-in, to data of ours, or to a stub that stops when it is used.
#include "base/failure.h"
#include "host/image.h"
#include "host/runtime/runtime.h"

#include <string.h>

enum { LONGEST_IMPORT_NAME = 2048 };

bool import_pattern_fits(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

const Import *const RUNTIME_IMPORTS[RUNTIME_TABLE_COUNT] = {
    HEAP_IMPORTS,     C_STRING_IMPORTS,   PRINT_IMPORTS,     NUMBER_IMPORTS, MATH_IMPORTS,
    LANGUAGE_IMPORTS, STD_STRING_IMPORTS, CONTAINER_IMPORTS, STREAM_IMPORTS,
};

static StandIn find_in_table(const Import *table, const char *name) {
    for (const Import *import = table; import && import->pattern; import++)
        if (import_pattern_fits(import->pattern, name))
            return import->call;
    return NULL;
}

static StandIn find_stand_in(const HostProcess *process, const char *name) {
    StandIn call = find_in_table(process->image->client_imports, name);
    for (size_t i = 0; !call && i < RUNTIME_TABLE_COUNT; i++)
        call = find_in_table(RUNTIME_IMPORTS[i], name);
    return call;
}

uint64_t import_add_stub(HostProcess *process, const char *name, StandIn call) {
    LIST_ADD(process->arena, process->image->stubs, (ImportStub){name, call});
    return region_start(REGION_STUBS) + (uint64_t)STUB_BYTES * (process->image->stubs.count - 1);
}

const ImportStub *import_stub_at(const HostProcess *process, uint64_t address) {
    uint64_t index = (address - region_start(REGION_STUBS)) / STUB_BYTES;
    return index < process->image->stubs.count ? &process->image->stubs.items[index] : NULL;
}

uint64_t import_address(HostProcess *process, const ImageSymbol *symbol) {
    if (++process->image->import_count > LIMIT_IMPORTS)
        fail_as(process->arena, FAILURE_LIMIT, "%s has more than %d imports", process->name, LIMIT_IMPORTS);
    bool is_sensible = strnlen(symbol->name, LONGEST_IMPORT_NAME) < LONGEST_IMPORT_NAME;
    uint64_t data = is_sensible ? runtime_data(process, symbol->name) : 0;
    if (data)
        return data;
    StandIn call = is_sensible && !symbol->is_data ? find_stand_in(process, symbol->name) : NULL;
    return call || !symbol->is_weak ? import_add_stub(process, symbol->name, call) : 0;
}
