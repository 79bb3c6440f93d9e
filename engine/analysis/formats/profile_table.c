#include "analysis/measured/profiles.h"

static const char *recognise(const FileContent *file) {
    return file->text && table_recognise(file->scratch, file->text) != TABLE_OTHER ? KIND_PROFILE_TABLE
                                                                                   : NULL;
}

static const void *read_table(Arena *arena, const Input *input) {
    return table_read(arena, input->path, input->text);
}

const Format profile_table_format = {26, recognise, read_table};
