// C or C++ text, for the heat map. It is matched to the debug information by its name.
#include "analysis/inputs.h"

#include <string.h>

static const char *const SIGNS[] = {"#include", "#pragma", "#define", "__aicore__", "__global__"};

static const char *recognise(const FileContent *file) {
    for (size_t i = 0; file->text && !file_is_json(file) && i < COUNT_OF(SIGNS); i++)
        if (strstr(file->text, SIGNS[i]))
            return "source";
    return NULL;
}

const Format source_format = {.rank = 40, .recognise = recognise};
