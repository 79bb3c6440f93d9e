#include "analysis/measured/profiles.h"

static const char *recognise(const FileContent *file) {
    return file->text && sim_log_recognise(file->text) ? KIND_SIMULATOR_LOG : NULL;
}

static const void *read_log(Arena *arena, const Input *input) {
    return sim_log_read(arena, input->path, input->text);
}

const Format simulator_log_format = {20, recognise, read_log};
