#include "arguments/hints.h"

#include "dwarf/parameters.h"
#include "isa/program.h"

enum { MIN_ALIGNMENT = 4, MAX_PARAMETERS = 512, GRID_BYTES = 4 };

static void place_parameters(Arena *arena, ArgumentHints *hints, Parameters parameters) {
    uint64_t offset = 0;
    LIST_EACH (parameter, parameters) {
        if (!parameter->size || hints->parameters.count > MAX_PARAMETERS)
            return;
        offset = round_up(offset, MAX(parameter->alignment, (uint32_t)MIN_ALIGNMENT));
        if (parameter->shape != SHAPE_STRUCT)
            LIST_ADD(arena, hints->parameters,
                     (ParameterPlace){(uint32_t)offset, parameter->size, parameter->name,
                                      parameter->shape == SHAPE_POINTER});
        else
            LIST_EACH (member, parameter->members)
                if (member->count == 1)
                    LIST_ADD(arena, hints->parameters,
                             (ParameterPlace){(uint32_t)offset + member->offset, member->size, member->name,
                                              member->shape == SHAPE_POINTER});
        offset += parameter->size;
    }
}

static void place_pointer(Arena *arena, ArgumentHints *hints, const char *name, const Tensor *tensor) {
    uint32_t offset = (uint32_t)hints->parameters.count * POINTER_BYTES;
    LIST_ADD(arena, hints->parameters, (ParameterPlace){offset, POINTER_BYTES, name, true, tensor});
}

// In some builds an absent tensor takes no pointer, and a list takes one for each of its tensors.
static bool has_pointer_for_each(const Companion *companion) {
    if (companion->pointers)
        return companion->pointers == companion->tensors.count + companion->workspaces;
    LIST_EACH (tensor, companion->tensors)
        if (!tensor->shape.rank)
            return false;
    return true;
}

// Some builds list no parameters, and then the tensors and the workspaces are all that is known to come
// first. A mixed operator takes the address for its cross-core flags first, which the companion does not
// count.
static void place_tensors(Arena *arena, ArgumentHints *hints, const Kernel *kernel,
                          const Companion *companion) {
    uint32_t named = (uint32_t)companion->tensors.count + companion->workspaces;
    hints->lists_all = companion->pointers && companion->pointers >= named;
    uint32_t before_tiling = hints->lists_all ? companion->pointers : named;
    uint32_t pointers = before_tiling + (companion->tiling_bytes > 0);
    bool is_in_order = has_pointer_for_each(companion);
    if (!hints->lists_all && !companion->tensors.count)
        return;
    if (kernel->has_mix_suffix && kernel->argument_bytes > pointers * POINTER_BYTES)
        place_pointer(arena, hints, "sync", NULL);
    for (uint32_t i = 0; i < MIN(before_tiling, (uint32_t)MAX_PARAMETERS); i++) {
        const Tensor *tensor = i < companion->tensors.count ? &companion->tensors.items[i] : NULL;
        if (i + companion->workspaces >= before_tiling)
            place_pointer(arena, hints, "workspace", NULL);
        else
            place_pointer(arena, hints, tensor ? tensor->name : NULL, is_in_order ? tensor : NULL);
    }
    if (companion->tiling_bytes > 0)
        place_pointer(arena, hints, "tiling", NULL);
}

static void place_declared(Arena *arena, ArgumentHints *hints, const KernelFile *file,
                           const Companion *companion) {
    if (companion->is_of_triton && file->family == FAMILY_A2)
        place_pointer(arena, hints, "sync", NULL);
    uint32_t offset = (uint32_t)hints->parameters.count * POINTER_BYTES;
    LIST_EACH (argument, companion->arguments) {
        uint32_t size = argument->is_pointer ? POINTER_BYTES : type_bytes(argument->tensor.type);
        if (!size)
            return;
        offset = (uint32_t)round_up(offset, MAX(size, (uint32_t)MIN_ALIGNMENT));
        LIST_ADD(
            arena, hints->parameters,
            (ParameterPlace){offset, size, argument->tensor.name, argument->is_pointer, &argument->tensor});
        offset += size;
    }
    hints->grid_offset = companion->is_of_triton ? offset - GRID_AXES * GRID_BYTES : 0;
}

void hints_fit_grid(const ArgumentHints *hints, Launch *launch) {
    LaunchArea *area = &launch->areas.items[ARGUMENT_BLOCK];
    uint64_t left = launch->blocks;
    for (uint32_t axis = GRID_AXES; hints->grid_offset && axis-- > 0;) {
        uint32_t offset = hints->grid_offset + axis * GRID_BYTES;
        if (offset + GRID_BYTES > area->bytes.count)
            continue;
        if (launch_any_assumed(area, offset, GRID_BYTES))
            store_little_endian(area->bytes.items + offset, axis ? 1 : MAX(left, 1U), GRID_BYTES);
        left /= MAX(load_little_endian(area->bytes.items + offset, GRID_BYTES), 1U);
    }
}

static const Function *entry_of(const KernelFile *file, const Kernel *kernel) {
    return &file->functions
                .items[kernel->entries[kernel->entries[CORE_VECTOR] != NONE ? CORE_VECTOR : CORE_CUBE]];
}

ArgumentHints hints_gather(Arena *arena, const KernelFile *file, const Kernel *kernel,
                           const Companion *companion) {
    ArgumentHints hints = {.blocks = kernel->blocks ? kernel->blocks : companion ? companion->blocks : 0};
    hints.is_task = !function_is_launched(file, entry_of(file, kernel));
    if (hints.is_task)
        return hints; // its one parameter is the address of the slots
    const char *problem;
    const DebugInfo *debug = companion ? NULL : dwarf_read(arena, file, &problem);
    Parameters parameters = {0};
    Demangled demangled;
    hints.is_of_companion = companion && !companion->arguments.count;
    if (companion && companion->arguments.count)
        place_declared(arena, &hints, file, companion);
    else if (companion)
        place_tensors(arena, &hints, kernel, companion);
    else if (debug && dwarf_parameters(arena, debug, entry_of(file, kernel)->address, &parameters))
        place_parameters(arena, &hints, parameters);
    else if (demangle(arena, kernel->name, &demangled))
        place_parameters(arena, &hints, demangled.parameters);
    return hints;
}

const ParameterPlace *hints_parameter_at(const ArgumentHints *hints, uint32_t offset) {
    LIST_EACH (parameter, hints->parameters)
        if (offset - parameter->offset < parameter->size)
            return parameter;
    return NULL;
}

bool function_is_launched(const KernelFile *file, const Function *function) {
    const Section *section = &file->sections.items[function->section];
    uint64_t start = function->address - section->address;
    if (!bytes_hold(section->bytes, start, function->size))
        return false;
    bool returns = false;
    for (uint64_t end = start + function->size; end >= start + WORD_BYTES; end -= WORD_BYTES) {
        Operation operation =
            instruction_decode(
                FAMILY_A2, (uint32_t)load_little_endian(section->bytes.data + end - WORD_BYTES, WORD_BYTES))
                .operation;
        if (operation == OP_END)
            return true;
        returns |= operation == OP_RET;
    }
    return !returns;
}
