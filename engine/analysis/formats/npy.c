// NumPy's arrays. One is read only when the setup's `data` names it, so that a folder may hold any.
#include "analysis/inputs.h"
#include "tensor/array.h"

static const char *recognise(const FileContent *file) {
    return npy_is_start_of(file->bytes) ? "npy" : NULL;
}

const Format npy_format = {.rank = 10, .recognise = recognise};
