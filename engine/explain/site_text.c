#include "explain/site_text.h"

#include "base/i18n.h"
#include "trace/decoded_op.h"

#include <string.h>

static const char *memory_text(const Run *run, const Region *region) {
    const Tensor *buffer = region->space == SPACE_GM ? run_buffer_at(run, region->base) : NULL;
    return buffer ? buffer->name : space_name(region->space);
}

static void name_scalar_access(Arena *arena, const AccessOp *access, SiteText *text) {
    const char *space = space_name(access->space);
    text->label = text->route =
        access->writes ? say(arena, "scalar → %s", space) : say(arena, "%s → scalar", space);
    text->size = byte_size(arena, access->bytes);
}

static void name_transfer(Arena *arena, const Run *run, const CopyOp *copy, SiteText *text) {
    if (copy->from.space == SPACE_NONE) {
        text->label = text->route = say(arena, "fill %s", space_name(copy->to.space));
    } else {
        text->label =
            format_string(arena, "%s → %s", memory_text(run, &copy->from), memory_text(run, &copy->to));
        text->route =
            format_string(arena, "%s → %s", space_name(copy->from.space), space_name(copy->to.space));
    }
    text->size = byte_size(arena, copy->bytes);
}

SiteText site_text(Arena *arena, const Run *run, const Site *site) {
    DecodedOp op;
    op_decode(run, site->first_op, &op);
    SiteText text = {.instruction =
                         instruction_name(arena, run->program->family, run_instruction(run, site->first_op))};
    text.label = text.route =
        arena_substring(arena, text.instruction, strcspn(text.instruction + 1, ".") + 1);
    if (op.kind == DECODED_ACCESS)
        name_scalar_access(arena, &op.access, &text);
    else if (op.kind == DECODED_COPY)
        name_transfer(arena, run, &op.copy, &text);
    else if (op.kind == DECODED_MATMUL)
        text.size = format_string(arena, "%u × %u × %u", op.matmul.m, op.matmul.k, op.matmul.n);
    else if (op.kind == DECODED_VECTOR)
        text.size =
            op.vector.repeats == 1 ? say(arena, "1 repeat") : say(arena, "%u repeats", op.vector.repeats);
    if (site->varies)
        text.size = say(arena, "sizes vary");
    return text;
}
