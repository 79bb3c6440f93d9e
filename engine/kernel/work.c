// Whether a kernel has anything to do.
#include "arguments/score.h"
#include "arguments/survey.h"
#include "isa/decode.h"
#include "kernel/kernel.h"
#include "trace/decoded_op.h"

static bool is_pipe_work(Operation operation) {
    return operation_has(operation, MOVES_DATA) || operation == OP_VECTOR_FUNCTION;
}

static bool function_can_work(const KernelFile *file, const Function *function) {
    const Section *section = &file->sections.items[function->section];
    uint64_t start = function->address - section->address;
    if (!family_support(file->family)->is_executed || !bytes_hold(section->bytes, start, function->size))
        return true;
    for (uint64_t at = start; at + WORD_BYTES <= start + function->size; at += WORD_BYTES) {
        uint32_t word = (uint32_t)load_little_endian(section->bytes.data + at, WORD_BYTES);
        Operation operation = instruction_decode(file->family, word).operation;
        if (is_pipe_work(operation) || operation_has(operation, CALLS))
            return true;
    }
    return false;
}

bool kernel_can_work(const KernelFile *file, const Kernel *kernel) {
    for (CoreKind kind = 0; kind < CORE_KIND_COUNT; kind++)
        if (kernel->entries[kind] != NONE &&
            function_can_work(file, &file->functions.items[kernel->entries[kind]]))
            return true;
    return false;
}

static bool touches_tensor(const KernelModel *model) {
    const Run *run = model->run;
    uint32_t tiling = launch_tiling_place(model->launch).area;
    LIST_EACH (op, run->ops) {
        DecodedOp decoded;
        op_decode(run, op, &decoded);
        if (decoded.kind == DECODED_VECTOR || decoded.kind == DECODED_MATMUL)
            return true;
        bool reads =
            decoded.kind == DECODED_COPY && decoded.copy.from.space == SPACE_GM && decoded.copy.bytes;
        const Tensor *source = reads ? run_buffer_at(run, decoded.copy.from.base) : NULL;
        if (source && (uint32_t)(source - run->buffers.items) + 1 != tiling)
            return true;
    }
    return false;
}

bool kernel_did_work(const KernelModel *model) {
    // Where we chose the arguments, a few scalar stores are more likely a status word than the kernel's work.
    bool writes =
        model->launch->allows_missing_bytes ? run_writes_output(model->run) : run_written_bytes(model->run);
    return writes || (!program_copies_out(model->run->program) && touches_tensor(model));
}
