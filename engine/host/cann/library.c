// Loads a tiling library, and learns its operators.
#include "base/failure.h"
#include "host/cann/cann.h"
#include "host/image.h"

#include <string.h>

static bool mentions(Bytes bytes, const char *name) {
    return bytes_find(bytes, name, strlen(name)) != NULL;
}

// Every library of a package has the registry of IMPL_OP, so only one that is named for tiling is taken by
// that.
bool host_library_recognise(Bytes bytes) {
    enum { TYPE_AT = 16, SHARED_OBJECT = 3 };
    return bytes_start_with(bytes, "\177ELF", 4) && bytes_hold(bytes, TYPE_AT, 2) &&
           load_little_endian(bytes.data + TYPE_AT, 2) == SHARED_OBJECT &&
           (mentions(bytes, "_ZN3ops11OpAICoreDef9GetTilingE") ||
            (mentions(bytes, "GetOpImplFunctions")
                 ? mentions(bytes, "opmaster") || mentions(bytes, "optiling.so") ||
                       !mentions(bytes, "libcust_op")
                 : mentions(bytes, "_ZN3ops11OpAICoreDef9SetTilingE")));
}

static const Import *all_imports(Arena *arena) {
    static const Import *const TABLES[] = {OP_DEF_IMPORTS, TILING_DEF_IMPORTS, PLATFORM_IMPORTS,
                                           LOG_IMPORTS,    ATTRIBUTE_IMPORTS,  ENUMERATION_IMPORTS,
                                           OBJECT_IMPORTS};
    LIST(Import) imports = {0};
    for (size_t i = 0; i < COUNT_OF(TABLES); i++)
        for (const Import *import = TABLES[i]; import->pattern; import++)
            LIST_ADD(arena, imports, *import);
    LIST_ADD(arena, imports, (Import){0});
    return imports.items;
}

typedef struct {
    HostProcess *process;
    HostLibrary *library;
} RegistryReading;

static void read_registry(void *argument) {
    RegistryReading *reading = argument;
    op_impl_read(reading->process->arena, reading->process, &reading->library->operators);
}

const HostLibrary *host_library_load(Arena *arena, const char *name, Bytes bytes) {
    CannState *state = NEW(arena, CannState);
    state->registration = registration_new(arena);
    HostProcess *process = process_map(arena, name, bytes, all_imports(arena), state);
    state->chip_name_function = import_add_stub(process, "rtGetSocVersion", platform_copy_chip_name);
    process_construct(process);
    HostLibrary *library = NEW(arena, HostLibrary);
    *library =
        (HostLibrary){process->architecture->name, registration_finish(arena, state->registration), process};
    state->registration = NULL;
    Failure failure;
    if (!attempt_input(arena, read_registry, &(RegistryReading){process, library}, &failure))
        fail(arena, "%s: its list of operators cannot be read: %s", name, failure.message);
    return library;
}
