// Shared by the files of the decoder.
#pragma once

#include "chip/units.h"
#include "trace/decoded_op.h"

void copy_decode(const Run *run, const Op *op, DecodedOp *decoded);
void fixpipe_decode(const Instruction *instruction, const Op *op, CopyOp *copy);
void matmul_decode(const Instruction *instruction, const Op *op, MatmulOp *matmul);
void vector_decode(const Instruction *instruction, const Op *op, const OpExtra *extra, DecodedOp *decoded);

static inline void copy_set_bursts(CopyOp *copy, uint64_t bursts, uint64_t burst_bytes, bool are_adjacent) {
    copy->bytes = bursts * burst_bytes;
    bool joined = are_adjacent && bursts > 1 && copy->bytes <= UINT32_MAX;
    copy->bursts = joined ? 1 : (uint32_t)MIN(bursts, UINT32_MAX);
    copy->burst_bytes = (uint32_t)(joined ? copy->bytes : burst_bytes);
}
