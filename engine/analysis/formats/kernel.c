// A device ELF.
#include "analysis/inputs.h"
#include "elf/elf.h"
#include "elf/embedded.h"

// An ELF too short to name its machine, or with a damaged first line, is taken too, to be told why it fails.
static const char *recognise(const FileContent *file) {
    return elf_is_elf(file->bytes) && !elf_is_for_host(file->bytes) ? "kernel" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return elf_read(arena, input->path, input->bytes);
}

const Format kernel_format = {.rank = 10, .recognise = recognise, .read = read};
