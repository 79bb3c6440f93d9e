#include "analysis/inputs.h"

#include "base/encoding.h"
#include "base/failure.h"
#include "base/i18n.h"
#include "base/limits.h"
#include "base/text.h"
#include "tensor/array.h"
#include "tensor/typed_shape.h"

#include <stdio.h>
#include <string.h>

// Of what no archive's allowance counts: the paths of members, and the kernels that text assembles to.
#define LIMIT_MADE_BYTES (128 * MEBIBYTE)

enum { HEAD_BYTES = 1 << 18 };

typedef struct {
    Input *input;
    InputFiles members;
} Reading;

static const Format *ask_formats(const FileContent *file, const char **kind) {
    for (int rank = 0; rank <= MAX_FORMAT_RANK; rank++)
        for (const Format *const *format = FORMATS; *format; format++)
            if ((*format)->rank == rank && (*kind = (*format)->recognise(file)))
                return *format;
    *kind = "unknown";
    return NULL;
}

// The keys near the start tell nearly every file, so a large one is seldom gone through twice.
static const Format *recognise(Input *input) {
    FileContent file = {arena_new(input->arena), input->bytes, input->text};
    file.keys = json_keys(file.scratch, file.text ? file.text : "", HEAD_BYTES);
    const Format *format = ask_formats(&file, &input->kind);
    if (!format && file.keys.is_partial) {
        file.keys = json_keys(file.scratch, file.text, SIZE_MAX);
        format = ask_formats(&file, &input->kind);
    }
    if (!format && file.keys.is_unbalanced) { // its reader will name the slip
        file.keys.ignores_places = true;
        format = ask_formats(&file, &input->kind);
    }
    arena_free(file.scratch);
    return format;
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
    const Format *format = input_is(input, "array") ? NULL : recognise(input);
    if (format && format->read)
        input->parsed = format->read(input->arena, input);
    if (format && format->unpack) {
        if (container_depth(input) >= LIMIT_CONTAINER_DEPTH)
            fail_as(input->arena, FAILURE_LIMIT, "%s: containers are nested deeper than the limit of %d",
                    input->path, LIMIT_CONTAINER_DEPTH);
        format->unpack(input->arena, input, &reading->members);
    }
}

// Elements are neither decoded as text nor told by their content.
static void read_array(Input *input, const ArrayFile *file) {
    Arena *arena = input->arena;
    if (!file->is_borrowed)
        input->bytes.data = arena_copy(arena, input->bytes.data, input->bytes.size);
    input->kind = "array";
    if (!file->dtype && !file->shape) {
        input->parsed = array_of_file(arena, input->path, input->bytes);
        return;
    }
    if (!file->dtype || !file->shape)
        fail(arena, "%s needs both a dtype and a shape, or neither", input->path);
    Array array = {{input->path, shape_from_text(arena, input->path, file->shape),
                    .type = type_require(arena, input->path, file->dtype)},
                   input->bytes};
    if (tensor_byte_count(&array.tensor) != array.bytes.size)
        fail(arena, "%s has %s bytes, which does not fit %s:%s", input->path,
             grouped(arena, array.bytes.size), type_numpy_name(array.tensor.type),
             shape_text(arena, &array.tensor.shape));
    input->parsed = arena_copy(arena, &array, sizeof array);
}

static Input *new_input(Arena *arena, InputFile file, const Input *container) {
    const char *path = path_decode(arena, file.path, container ? NULL : file.encoding);
    if (file.bytes.size > LIMIT_FILE_BYTES)
        fail_as(arena, FAILURE_LIMIT, "%s is larger than the limit of %zu MiB", path,
                LIMIT_FILE_BYTES / MEBIBYTE);
    Input *input = NEW(arena, Input);
    input->arena = arena;
    input->container = container;
    input->path =
        container ? format_string(arena, "%s/%s", container->path, path) : arena_string(arena, path);
    input->name = base_name(input->path);
    input->bytes = file.bytes;
    if (file.array) {
        read_array(input, file.array);
        return input;
    }
    input->bytes.data = (const uint8_t *)bytes_as_string(arena, file.bytes);
    input->encoding = file.encoding ? arena_string(arena, file.encoding) : NULL;
    input->has_undecoded_name = !file.encoding && !text_is_utf8(file.path);
    DecodedText decoded = text_decode_checked(arena, input->bytes, file.encoding);
    input->text = decoded.text;
    input->has_undecoded_text = decoded.has_undecoded;
    input->kind = "unknown";
    return input;
}

const Input *input_told_apart(Arena *arena, InputFile file) {
    Input *input = new_input(arena, file, NULL);
    recognise(input);
    return input;
}

// Text in another encoding may be why it cannot be read.
static void advise_on_encoding(const Input *input, Failure *failure) {
    if (failure->kind != FAILURE_INPUT || !input->has_undecoded_text)
        return;
    size_t length = strlen(failure->message);
    snprintf(failure->message + length, sizeof failure->message - length, "\n%s",
             encoding_advice(input->arena, input->name));
}

void inputs_read(Arena *arena, InputFile file, uint32_t *next_id, Inputs *inputs) {
    encoding_require(arena, file.encoding);
    LIST(Input *) found = {0};
    LIST_ADD(arena, found, new_input(arena, file, NULL));
    const char *path = found.items[0]->path;
    uint64_t made = 0;
    for (size_t i = 0; i < found.count; i++) {
        Reading reading = {.input = found.items[i]};
        Failure failure;
        if (!attempt_input(arena, read_input, &reading, &failure)) {
            advise_on_encoding(reading.input, &failure);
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
            LIST_ADD(arena, found, new_input(arena, *member, reading.input));
        }
        reading.input->id = (*next_id)++;
        LIST_ADD(arena, *inputs, reading.input);
    }
}

bool input_is(const Input *input, const char *kind) {
    return !input->problem && strcmp(input->kind, kind) == 0;
}

size_t inputs_closeness(const Input *a, const Input *b) {
    static const char WORD_ENDS[] = "/\\._- "; // and the path's end, which strchr finds too
    size_t words = 0;
    for (const char *left = a->path, *right = b->path;; left++, right++) {
        bool both_end = strchr(WORD_ENDS, *left) && strchr(WORD_ENDS, *right);
        words += both_end;
        if (*left != *right || !*left)
            return 2 * words - (both_end && *left != *right);
    }
}

const Input *inputs_nearest(Inputs inputs, const char *kind, const Input *near) {
    const Input *nearest = NULL;
    size_t best = 0;
    LIST_EACH (entry, inputs) {
        size_t closeness = near ? inputs_closeness(near, *entry) : 0;
        if (input_is(*entry, kind) && closeness >= best) {
            nearest = *entry;
            best = closeness;
        }
    }
    return nearest;
}
