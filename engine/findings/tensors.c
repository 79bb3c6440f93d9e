#include "findings/tensors.h"

#include "chip/units.h"
#include "trace/places.h"

#include <string.h>

bool is_guesswork(const Checks *checks, uint8_t marks) {
    return marks & MARK_DATA || (marks & MARK_ASSUMED && !checks->model->launch->is_tiled_by_host);
}

static const Tensor *first_input(const Run *run) {
    LIST_EACH (buffer, run->buffers)
        if (buffer->role == ROLE_INPUT || buffer->role == ROLE_INOUT)
            return buffer;
    return NULL;
}

// A careless InferShape copies the first input's shape, as we do where there is none. The kernel may then
// fill a tensor of another size, where an element-wise one that goes wrong reads as far as it writes, or
// leaves gaps.
static bool has_doubtful_shape(const Checks *checks, const Tensor *tensor) {
    const Run *run = checks->run;
    const Tensor *input = first_input(run);
    const BufferUse *uses = checks->global->uses.buffers;
    const Coverage *coverage = &checks->global->coverage[tensor - run->buffers.items];
    if (tensor->shape_source == SHAPE_GIVEN || !input || !input->type ||
        memcmp(input->shape.sizes, tensor->shape.sizes, sizeof tensor->shape.sizes) != 0)
        return tensor->shape_source == SHAPE_ASSUMED;
    uint64_t written = uses[tensor - run->buffers.items].writes.reach,
             read = uses[input - run->buffers.items].reads.reach;
    bool is_dense = checks->model->outcome != OUTCOME_ENDS || coverage->gap_count == 0 ||
                    coverage->first_gap.start - tensor->address >= written;
    uint64_t read_alike = read * type_bits(tensor->type) / type_bits(input->type);
    bool is_rounding = !uses[tensor - run->buffers.items].writes.is_by_scalar && written % BLOCK_BYTES == 0 &&
                       MAX(written, read_alike) - MIN(written, read_alike) < BLOCK_BYTES;
    return written > 0 && is_dense && written != read_alike && !is_rounding;
}

FindingBuilder *finding_on_size(Checks *checks, const char *rule, uint8_t marks, const Tensor *tensor,
                                const char *message, const char *remedy) {
    if (!has_doubtful_shape(checks, tensor))
        return finding_fault(checks, rule, marks, message, remedy);
    uint64_t written = checks->global->uses.buffers[tensor - checks->run->buffers.items].writes.reach;
    FindingBuilder *builder = finding_warning(
        checks, rule, marks,
        say(checks->arena,
            "%s This rests on its shape, which is only a copy of the first input's; the kernel writes %s "
            "elements.",
            message, grouped(checks->arena, written * 8 / type_bits(tensor->type))),
        say(checks->arena,
            "Give the shape that the caller allocates, with --output-shape %s=..., to be sure.",
            tensor->name));
    builder->finding.is_suspected_error = true;
    return builder;
}

void finding_set_tensor(Checks *checks, FindingBuilder *builder, Extent range) {
    const Tensor *buffer = run_buffer_near(checks->run, range.start);
    if (buffer)
        builder->finding.tensor =
            (TensorPart){buffer->name, (int64_t)(range.start - buffer->address), range.end - range.start};
}

const char *range_text(Checks *checks, Extent range) {
    Region region = region_read(SPACE_GM, range.start, range.end - range.start);
    return run_describe_region(checks->arena, checks->run, &region);
}
