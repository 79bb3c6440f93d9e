#include "tensor/array.h"

#define MAX_ELEMENTS ((uint64_t)1 << 48)

uint64_t shape_element_count(const Shape *shape) {
    uint64_t count = 1;
    for (uint32_t i = 0; i < shape->rank; i++) {
        uint64_t size = (uint64_t)shape->sizes[i];
        if (size == 0)
            return 0;
        count = size <= MAX_ELEMENTS / count ? count * size : UINT64_MAX;
    }
    return count;
}

uint64_t tensor_byte_count(const Tensor *tensor) {
    if (!tensor->type || !shape_is_fixed(&tensor->shape))
        return 0;
    uint64_t bytes;
    return tensor_size(tensor, &bytes) ? bytes : UINT64_MAX;
}

void shape_index_of(const Shape *shape, uint64_t element, int64_t index[MAX_DIMENSIONS]) {
    for (uint32_t axis = shape->rank; axis-- > 0; element /= (uint64_t)shape->sizes[axis])
        index[axis] = (int64_t)(element % (uint64_t)shape->sizes[axis]);
}

const Array *array_of_file(Arena *arena, const char *name, Bytes bytes) {
    Array array = npy_is_start_of(bytes) ? npy_read(arena, name, bytes) : (Array){{name}, bytes};
    return arena_copy(arena, &array, sizeof array);
}
