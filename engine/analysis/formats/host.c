// A host object, library or program, a static archive, or a model (.om), with device ELFs inside.
// A library may instead hold operators' tiling functions.
#include "elf/embedded.h"

#include "analysis/operator/package.h"
#include "base/text.h"

static const char *recognise(const FileContent *file) {
    bool is_host = elf_is_for_host(file->bytes) || bytes_start_with(file->bytes, "!<arch>\n", 8) ||
                   (!file->text && bytes_start_with(file->bytes, "IMOD", 4));
    return is_host ? "host" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return host_library_recognise(input->bytes) ? NEW(arena, TilingLibrary) : NULL;
}

static void unpack(Arena *arena, const Input *input, InputFiles *members) {
    EmbeddedFiles files = embedded_files_find(arena, input->path, input->bytes);
    if (files.count == 0 && !input->container && !input->parsed) // every package holds plain host libraries
        embedded_fail_as_empty(arena, input->path, input->bytes);
    LIST_EACH (file, files)
        LIST_ADD(arena, *members,
                 (InputFile){format_string(arena, "device-0x%zx.o", file->offset), file->bytes});
}

const Format host_format = {.rank = 10, .recognise = recognise, .read = read, .unpack = unpack};
