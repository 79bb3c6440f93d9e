#include "arguments/complete.h"

#include "base/words.h"

const Launch *arguments_complete(Arena *arena, const Program *program, const Kernel *kernel, const Chip *chip,
                                 const Launch *given) {
    (void)program, (void)chip;
    Launch *launch = arena_copy(arena, given, sizeof *given);
    if (!launch->blocks) {
        launch->blocks = MAX(kernel->blocks, 1U);
        launch->blocks_assumed = !kernel->blocks;
        if (launch->blocks_assumed)
            LIST_ADD(arena, launch->assumptions, say(arena, "blocks = %u", launch->blocks));
    }
    if (launch->has_arguments)
        return launch;
    launch->areas = launch_new(arena)->areas;
    for (uint32_t offset = 0; offset < MAX(kernel->argument_bytes, 256U); offset += sizeof(uint64_t)) {
        uint32_t area = launch_add_area(arena, launch, format_string(arena, "arg%u", offset / 8));
        launch_put_pointer(arena, &launch->areas.items[ARGUMENT_BLOCK], offset, area);
    }
    LIST_ADD(arena, launch->assumptions, say(arena, "every argument is a pointer to unknown data"));
    return launch;
}
