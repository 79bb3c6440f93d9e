// The .json beside an operator's kernel file.
#include "elf/companion.h"

#include "analysis/inputs.h"

enum { MAX_COMPANION_BYTES = 8 << 20 }; // it is read as one tree

static const char *recognise(const FileContent *file) {
    bool is_companion = file_has_key(file, ".binFileName") && file_has_key(file, ".kernelName");
    return is_companion && file->bytes.size <= MAX_COMPANION_BYTES ? "companion" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return companion_read(arena, input->path, input->text);
}

const Format companion_format = {.rank = 20, .recognise = recognise, .read = read};
