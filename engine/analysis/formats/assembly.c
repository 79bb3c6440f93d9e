// Assembly text. It unpacks to the kernel that it assembles to, and to the launch that it carries.
#include "analysis/inputs.h"
#include "isa/assemble.h"

#include <string.h>

static const char *recognise(const FileContent *file) {
    return file->text && looks_like_assembly(file->scratch, file->text) ? "assembly" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return assemble(arena, input->path, input->text);
}

static void unpack(Arena *arena, const Input *input, InputFiles *members) {
    const Assembly *assembly = input->parsed;
    const char *dot = strrchr(input->name, '.');
    int stem = (int)(dot ? (size_t)(dot - input->name) : strlen(input->name));
    LIST_ADD(arena, *members, (InputFile){format_string(arena, "%.*s.o", stem, input->name), assembly->elf});
    if (assembly->launch)
        LIST_ADD(arena, *members,
                 (InputFile){format_string(arena, "%.*s.launch.json", stem, input->name),
                             text_bytes(assembly->launch)});
}

const Format assembly_format = {.rank = 30, .recognise = recognise, .read = read, .unpack = unpack};
