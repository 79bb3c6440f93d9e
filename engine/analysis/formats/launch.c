#include "run/launch.h"
#include "analysis/inputs.h"

enum { MAX_LAUNCH_BYTES = 32 << 20, SMALL_LAUNCH_BYTES = 16 << 10, SHORT_FORM_BYTES = 1024 };

static const char *recognise(const FileContent *file) {
    size_t size = file->bytes.size;
    bool has_header =
        file_has_key(file, ".version") || file_has_key(file, ".kernel") || file_has_key(file, ".chip");
    bool has_args = file_has_key(file, ".args");
    bool has_buffer = file_has_key(file, ".*[].buffer") || file_has_key(file, ".*[].fields[].buffer");
    // Any two of the three, so that one with a misspelt member is told so.
    bool has_arguments = has_args + has_header + has_buffer >= 2 && (has_args || size < SMALL_LAUNCH_BYTES);
    bool is_short_form = size < SHORT_FORM_BYTES && file_has_key(file, ".blocks");
    bool is_of_msprof = file_has_key(file, ".test_cases[].param_desc");
    bool is_by_shapes = size < SMALL_LAUNCH_BYTES && !file_has_key(file, ".subject") &&
                        (file_has_key(file, ".inputs[].shape") || file_has_key(file, ".inputs[].dtype") ||
                         (file_has_key(file, ".op") && (has_header || file_has_key(file, ".attrs"))));
    return size <= MAX_LAUNCH_BYTES && (has_arguments || is_short_form || is_of_msprof || is_by_shapes)
               ? "launch"
               : NULL;
}

static const void *read(Arena *arena, const Input *input) {
    return launch_from_json(arena, input->path, json_parse(arena, input->path, input->text));
}

const Format launch_format = {.rank = 25, .recognise = recognise, .read = read};
