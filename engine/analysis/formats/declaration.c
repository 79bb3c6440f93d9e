// What Triton and TileLang leave beside a kernel in their caches.
#include "elf/declaration.h"

#include "analysis/inputs.h"

enum { MAX_DECLARATION_BYTES = 8 << 20 };

static const char *recognise(const FileContent *file) {
    if (!file->text || file->bytes.size > MAX_DECLARATION_BYTES)
        return NULL;
    bool is_known = file_is_json(file) ? file_has_key(file, ".mix_mode") && file_has_key(file, ".target.arch")
                                       : triton_is_ir(file->text) || tilelang_is_source(file->text);
    return is_known ? "declaration" : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return triton_is_ir(input->text)         ? triton_read_ir(arena, input->text)
           : tilelang_is_source(input->text) ? tilelang_read(arena, input->text)
                                             : triton_read_metadata(arena, input->path, input->text);
}

const Format declaration_format = {.rank = 20, .recognise = recognise, .read = read};
