#include "analysis/measured/profiles.h"

static const char *recognise(const FileContent *file) {
    return viewer_data_recognise(file->bytes) ? KIND_VIEWER_DATA : NULL;
}

static const void *read_data(Arena *arena, const Input *input) {
    return viewer_data_read(arena, input->path, input->bytes);
}

static void unpack(Arena *arena, const Input *input, InputFiles *members) {
    const ViewerData *data = input->parsed;
    LIST_EACH (file, data->files)
        LIST_ADD(arena, *members, (InputFile){file->name, file->bytes});
}

// The file has no magic number, only a mark in each block's head.
const Format viewer_data_format = {30, recognise, read_data, unpack};
