#include "analysis/measured/profiles.h"
#include "measured/csv.h"

static const char *recognise(Arena *scratch, const Input *input) {
    return input->text && csv_recognise(scratch, input->text) != TABLE_OTHER ? KIND_PROFILE_TABLE : NULL;
}

static const void *read_table(Arena *arena, const Input *input) {
    return csv_read(arena, input->path, input->text);
}

const Format profile_table_format = {26, recognise, read_table};
