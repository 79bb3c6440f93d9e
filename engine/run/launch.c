#include "run/launch.h"

#include "base/text.h"

#include "base/failure.h"
#include "base/text.h"

#include <string.h>

Launch *launch_new(Arena *arena) {
    Launch *launch = NEW(arena, Launch);
    launch->name = "launch";
    launch_add_area(arena, launch, "arguments");
    return launch;
}

uint32_t launch_add_area(Arena *arena, Launch *launch, const char *name) {
    if (launch->areas.count > LIMIT_BUFFERS)
        fail_as(arena, FAILURE_LIMIT, "%s has more than the limit of %d buffers", launch->name,
                LIMIT_BUFFERS);
    LIST_ADD(arena, launch->areas, (LaunchArea){.tensor.name = name});
    return (uint32_t)launch->areas.count - 1;
}

void launch_put(Arena *arena, LaunchArea *area, uint32_t offset, Bytes bytes, bool assumed) {
    if (offset > LIMIT_AREA_BYTES || bytes.size > LIMIT_AREA_BYTES - offset)
        fail_as(arena, FAILURE_LIMIT, "the launch gives \"%s\" more than the limit of %d bytes",
                area->tensor.name, LIMIT_AREA_BYTES);
    size_t old_size = area->bytes.count, size = offset + bytes.size;
    if (size > old_size) {
        LIST_RESERVE(arena, area->bytes, size);
        LIST_RESERVE(arena, area->assumed, size);
        memset(area->bytes.items + old_size, 0, size - old_size);
        memset(area->assumed.items + old_size, 0, size - old_size);
        area->bytes.count = area->assumed.count = size;
    }
    if (bytes.size) {
        memcpy(area->bytes.items + offset, bytes.data, bytes.size);
        memset(area->assumed.items + offset, assumed, bytes.size);
    }
}

void launch_put_pointer(Arena *arena, LaunchArea *area, uint32_t offset, uint32_t target) {
    const uint8_t placeholder[sizeof(uint64_t)] = {0};
    launch_put(arena, area, offset, (Bytes){placeholder, sizeof placeholder}, false);
    LIST_ADD(arena, area->pointers, (LaunchPointer){offset, target});
}

bool launch_area_is_tiling(const LaunchArea *area) {
    return starts_with_word(area->tensor.name, "tiling") || ends_with_word(area->tensor.name, "tiling");
}

uint32_t launch_find_buffer(const Launch *launch, const char *name) {
    for (int is_exact = 1; is_exact >= 0; is_exact--)
        for (uint32_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++)
            if ((is_exact ? text_equals : same_word)(launch->areas.items[index].tensor.name, name))
                return index;
    return NONE;
}

uint32_t launch_require_buffer(Arena *arena, const Launch *launch, const char *name) {
    uint32_t found = launch_find_buffer(launch, name);
    if (found != NONE)
        return found;
    Text names = text_new(arena);
    for (size_t index = ARGUMENT_BLOCK + 1; index < launch->areas.count; index++)
        text_printf(&names, "%s%s", names.count ? ", " : "", launch->areas.items[index].tensor.name);
    if (!names.count)
        fail(arena, "there is no buffer \"%.80s\": this kernel takes none", name);
    fail(arena, "there is no buffer \"%.80s\"; the launch has %.800s", name, text_string(&names));
}

#define COPY_LIST(arena, list)                                                                               \
    ((list).capacity = (list).count,                                                                         \
     (list).items = arena_copy((arena), (list).items, (list).count * sizeof *(list).items))

Launch *launch_copy(Arena *arena, const Launch *launch) {
    Launch *copy = arena_copy(arena, launch, sizeof *launch);
    COPY_LIST(arena, copy->areas);
    COPY_LIST(arena, copy->branches);
    COPY_LIST(arena, copy->assumptions);
    LIST_EACH (area, copy->areas) {
        COPY_LIST(arena, area->bytes);
        COPY_LIST(arena, area->assumed);
        COPY_LIST(arena, area->pointers);
        COPY_LIST(arena, area->annotations);
    }
    return copy;
}

void launch_drop_pointers(LaunchArea *area, uint32_t offset, uint32_t size) {
    size_t kept = 0;
    LIST_EACH (pointer, area->pointers)
        if (pointer->offset + sizeof(uint64_t) <= offset || pointer->offset >= offset + size)
            area->pointers.items[kept++] = *pointer;
    area->pointers.count = kept;
}

static int compare_offsets(const void *a, const void *b) {
    return COMPARE(((const FieldAnnotation *)a)->offset, ((const FieldAnnotation *)b)->offset);
}

// False if the bytes are past the end, or some are taken already.
static bool claim(uint8_t *taken, size_t count, size_t offset, size_t size) {
    if (offset + size > count || memchr(taken + offset, true, size))
        return false;
    memset(taken + offset, true, size);
    return true;
}

void launch_add_annotations(Arena *arena, LaunchArea *area, FieldAnnotations added, bool replace) {
    size_t count = area->bytes.count;
    Arena *scratch = arena_new(arena);
    uint8_t *taken = NEW_ARRAY(scratch, uint8_t, count);
    if (replace)
        LIST_EACH (annotation, added)
            launch_drop_pointers(area, annotation->offset, scalar_bytes(annotation->type));
    LIST_EACH (pointer, area->pointers)
        claim(taken, count, pointer->offset, sizeof(uint64_t));
    const FieldAnnotations by_right[] = {replace ? added : area->annotations,
                                         replace ? area->annotations : added};
    area->annotations = (FieldAnnotations){0};
    for (size_t i = 0; i < COUNT_OF(by_right); i++)
        LIST_EACH (annotation, by_right[i])
            if (claim(taken, count, annotation->offset, scalar_bytes(annotation->type)))
                LIST_ADD(arena, area->annotations, *annotation);
    LIST_SORT(scratch, area->annotations, compare_offsets);
    arena_free(scratch);
}

bool launch_any_assumed(const LaunchArea *area, size_t offset, size_t size) {
    return size && memchr(area->assumed.items + offset, true, size);
}

uint64_t launch_annotation_value(const LaunchArea *area, const FieldAnnotation *annotation) {
    return load_little_endian(area->bytes.items + annotation->offset, scalar_bytes(annotation->type));
}

bool launch_gives_bytes(const Launch *launch, const Tensor *buffer) {
    LIST_EACH (area, launch->areas)
        if (area->bytes.count > 0 && area->tensor.role == ROLE_UNKNOWN &&
            text_equals(area->tensor.name, buffer->name))
            return true;
    return false;
}
