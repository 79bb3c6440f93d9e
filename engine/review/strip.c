#include "review/strip.h"

#include "base/map.h"
#include "base/text.h"
#include "elf/object.h"

#include <string.h>

static const char META_PREFIX[] = ".ascend.meta.";

static bool is_unwanted(const KernelFile *file, const bool *unwanted, uint64_t address) {
    const Function *function = elf_function_at(file, address);
    return function && unwanted[function - file->functions.items];
}

static void blank_code(Arena *arena, const KernelFile *file, const bool *unwanted, ObjectSection *section) {
    uint64_t base = section->origin->address;
    uint8_t *code = arena_copy(arena, section->bytes, (size_t)section->size);
    for (size_t offset = 0; offset + 4 <= section->size; offset += 4)
        if (is_unwanted(file, unwanted, base + offset))
            memset(code + offset, 0, 4);
    section->bytes = code;
    size_t kept = 0;
    LIST_EACH (relocation, section->relocations)
        if (!is_unwanted(file, unwanted, base + relocation->offset))
            section->relocations.items[kept++] = *relocation;
    section->relocations.count = kept;
}

static void remove_functions(Arena *arena, const KernelFile *file, const bool *unwanted, Object *object) {
    Names removed = {0};
    size_t kept = 0;
    LIST_EACH (function, object->functions) {
        if (is_unwanted(file, unwanted,
                        object->sections.items[function->section].origin->address + function->offset))
            names_add(arena, &removed, function->name);
        else
            object->functions.items[kept++] = *function;
    }
    object->functions.count = kept;
    LIST_EACH (section, object->sections) {
        if (section->origin->is_code && section->bytes)
            blank_code(arena, file, unwanted, section);
        if (starts_with_word(section->name, META_PREFIX) &&
            names_find(&removed, section->name + strlen(META_PREFIX)) != NONE)
            section->name = META_PREFIX;
    }
}

// Any other section may hold anything, such as the command that built the file.
static bool is_read(const Section *section) {
    return section->is_loaded || starts_with_word(section->name, META_PREFIX) ||
           same_word(section->name, "__CCE_KernelArgSize");
}

Bytes kernel_strip(Arena *arena, const KernelFile *file, const bool *unwanted) {
    Object object = object_read(arena, file);
    LIST_EACH (section, object.sections)
        if (section->bytes && !is_read(section->origin))
            section->bytes = NEW_ARRAY(arena, uint8_t, (size_t)section->size);
    if (unwanted)
        remove_functions(arena, file, unwanted, &object);
    return object_write(arena, &object);
}

void expose_kernel(Arena *arena, Exposures *exposures, const char *name, const KernelFile *file) {
    LIST_EACH (section, file->sections) {
        if (section->is_code || !is_read(section))
            expose_data_paths(arena, exposures, name, section->bytes);
        else
            expose_data(arena, exposures, name, section->bytes);
    }
}
