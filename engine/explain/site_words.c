#include "explain/site_words.h"

#include "base/words.h"
#include "trace/decoded_op.h"

#include <string.h>

static const char *memory_words(const Run *run, const Region *region) {
    const Tensor *buffer = region->space == SPACE_GM ? run_buffer_at(run, region->base) : NULL;
    return buffer ? buffer->name : space_name(region->space);
}

static void name_scalar_access(Arena *arena, const AccessOp *access, SiteWords *words) {
    const char *space = space_name(access->space);
    words->label = words->route =
        access->writes ? say(arena, "scalar → %s", space) : say(arena, "%s → scalar", space);
    words->size = byte_size(arena, access->bytes);
}

static void name_transfer(Arena *arena, const Run *run, const CopyOp *copy, SiteWords *words) {
    if (copy->from.space == SPACE_NONE) {
        words->label = words->route = say(arena, "fill %s", space_name(copy->to.space));
    } else {
        words->label =
            format_string(arena, "%s → %s", memory_words(run, &copy->from), memory_words(run, &copy->to));
        words->route =
            format_string(arena, "%s → %s", space_name(copy->from.space), space_name(copy->to.space));
    }
    words->size = byte_size(arena, copy->bytes);
}

SiteWords site_words(Arena *arena, const Run *run, const Site *site) {
    DecodedOp op;
    op_decode(run, site->first_op, &op);
    SiteWords words = {
        .instruction = instruction_name(arena, run->program->family, run_instruction(run, site->first_op))};
    words.label = words.route =
        arena_substring(arena, words.instruction, strcspn(words.instruction + 1, ".") + 1);
    if (op.kind == DECODED_ACCESS)
        name_scalar_access(arena, &op.access, &words);
    else if (op.kind == DECODED_COPY)
        name_transfer(arena, run, &op.copy, &words);
    else if (op.kind == DECODED_MATMUL)
        words.size = format_string(arena, "%u × %u × %u", op.matmul.m, op.matmul.k, op.matmul.n);
    else if (op.kind == DECODED_VECTOR)
        words.size =
            op.vector.repeats == 1 ? say(arena, "1 repeat") : say(arena, "%u repeats", op.vector.repeats);
    if (site->varies)
        words.size = say(arena, "sizes vary");
    return words;
}
