#include "analysis/kernel/tiling_files.h"

#include "base/text.h"

#include <string.h>

enum { MAX_GUESSED_BYTES = 4096, FEW_FILES = 4 };

// Sizes and counts are small, so many of their bytes are zero. Tensors are larger, or denser.
static bool looks_like_tiling(const Input *input) {
    size_t size = input->bytes.size, zeros = 0;
    if (!input_is(input, "unknown") || size == 0 || size > MAX_GUESSED_BYTES || size % 4)
        return false;
    for (size_t i = 0; i < size; i++)
        zeros += input->bytes.data[i] == 0;
    return zeros * 4 >= size;
}

static bool is_called_tiling(const Input *input) {
    return word_in(input->name, "tiling") != NULL;
}

static bool share_folder(const Input *a, const Input *b) {
    size_t length = (size_t)(a->name - a->path);
    return length == (size_t)(b->name - b->path) && strncmp(a->path, b->path, length) == 0;
}

// Among a few files, the latest wins. In a folder, only the name can tell it from other small binaries.
const Input *tiling_file_beside(Inputs inputs, const Input *kernel) {
    size_t outermost = 0, kernels = 0, candidates = 0;
    LIST_EACH (input, inputs) {
        outermost += !(*input)->container;
        kernels += input_is(*input, "kernel");
    }
    const Input *found = NULL;
    LIST_EACH (entry, inputs) {
        const Input *input = *entry;
        if (!looks_like_tiling(input))
            continue;
        if (outermost <= FEW_FILES && !input->container) {
            found = found && is_called_tiling(found) && !is_called_tiling(input) ? found : input;
            candidates = 1;
        } else if (is_called_tiling(input) && (kernels == 1 || share_folder(input, kernel))) {
            found = input;
            candidates++;
        }
    }
    return candidates == 1 ? found : NULL;
}

const Input *tiling_file_named(Inputs inputs, const char *path) {
    const Input *found = NULL;
    LIST_EACH (input, inputs)
        if (strcmp((*input)->name, base_name(path)) == 0)
            found = *input;
    return found;
}
