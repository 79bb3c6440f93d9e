#include "api/inputs.h"

#include "api/registry.h"
#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"

#include <string.h>

// Of what no archive's allowance counts: the paths of members, and the kernels that text assembles to.
#define LIMIT_MADE_BYTES (128 * MEBIBYTE)

typedef struct {
    Input *input;
    Members members;
} Reading;

static int compare_ranks(const void *a, const void *b) {
    return COMPARE((*(const Format *const *)a)->rank, (*(const Format *const *)b)->rank);
}

static const Format *recognise(Input *input) {
    Arena *scratch = arena_new(input->arena);
    LIST(const Format *) formats = {0};
    for (const Format *const *format = FORMATS; *format; format++)
        LIST_ADD(scratch, formats, *format);
    LIST_SORT(scratch, formats, compare_ranks);
    const Format *found = NULL;
    for (size_t i = 0; i < formats.count && !found; i++) {
        const char *kind = formats.items[i]->recognise(scratch, input);
        if (kind) {
            found = formats.items[i];
            input->kind = kind;
        }
    }
    arena_free(scratch);
    return found;
}

static int container_depth(const Input *input) {
    int depth = 0;
    for (; input->container; input = input->container)
        depth++;
    return depth;
}

static void read_input(void *argument) {
    Reading *reading = argument;
    Input *input = reading->input;
    const Format *format = recognise(input);
    if (format && format->read)
        input->parsed = format->read(input->arena, input);
    if (format && format->unpack) {
        if (container_depth(input) >= LIMIT_CONTAINER_DEPTH)
            fail_as(input->arena, FAILURE_LIMIT, "%s: containers are nested deeper than the limit of %d",
                    input->path, LIMIT_CONTAINER_DEPTH);
        format->unpack(input->arena, input, &reading->members);
    }
}

static Input *new_input(Arena *arena, const char *path, Bytes bytes, const Input *container) {
    if (bytes.size > LIMIT_FILE_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB", path,
                LIMIT_FILE_BYTES / MEBIBYTE);
    Input *input = NEW(arena, Input);
    input->arena = arena;
    input->container = container;
    input->path =
        container ? format_string(arena, "%s/%s", container->path, path) : arena_string(arena, path);
    input->name = base_name(input->path);
    input->bytes =
        (Bytes){(const uint8_t *)arena_substring(arena, (const char *)bytes.data, bytes.size), bytes.size};
    input->text = text_decode(arena, input->bytes);
    input->kind = "unknown";
    return input;
}

void inputs_read(Arena *arena, const char *path, Bytes bytes, uint32_t *next_id, Inputs *inputs) {
    LIST(Input *) found = {0};
    LIST_ADD(arena, found, new_input(arena, path, bytes, NULL));
    uint64_t made = 0;
    for (size_t i = 0; i < found.count; i++) {
        Reading reading = {.input = found.items[i]};
        Failure failure;
        if (!attempt_input(arena, read_input, &reading, &failure)) {
            if (i == 0 || failure.kind == FAILURE_LIMIT)
                fail_again(arena, &failure);
            reading.input->problem = arena_string(arena, failure.message);
            reading.members.count = 0;
        }
        if (found.count + reading.members.count > LIMIT_FILES)
            fail_as(arena, FAILURE_LIMIT, "%s holds more than the limit of %d files", path, LIMIT_FILES);
        LIST_EACH (member, reading.members) {
            made +=
                strlen(reading.input->path) + (input_is(reading.input, "assembly") ? member->bytes.size : 0);
            if (made > LIMIT_MADE_BYTES)
                fail_as(arena, FAILURE_LIMIT, "%s expands past the limit of %zu MiB.", path,
                        LIMIT_MADE_BYTES / MEBIBYTE);
            LIST_ADD(arena, found, new_input(arena, member->path, member->bytes, reading.input));
        }
        reading.input->id = (*next_id)++;
        LIST_ADD(arena, *inputs, reading.input);
    }
}

bool input_is(const Input *input, const char *kind) {
    return !input->problem && strcmp(input->kind, kind) == 0;
}

const Input *inputs_nearest(Inputs inputs, const char *kind, const Input *near) {
    const Input *nearest = NULL;
    size_t longest = 0;
    LIST_EACH (entry, inputs) {
        size_t shared = 0;
        while (near && near->path[shared] && near->path[shared] == (*entry)->path[shared])
            shared++;
        if (input_is(*entry, kind) && shared >= longest) {
            nearest = *entry;
            longest = shared;
        }
    }
    return nearest;
}
