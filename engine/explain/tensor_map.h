// Who wrote and read which part of a tensor (docs/tensors.md). Cells count bytes, so the least gap shows.
#pragma once

#include "check/touches.h"

#define SEVERAL_BLOCKS (NONE - 1)

// A cell has the last of these that holds for any byte of it.
typedef enum {
    CELL_UNTOUCHED,
    CELL_READ,
    CELL_WRITTEN,
    CELL_ADDED,
    CELL_REWRITTEN,
    CELL_READ_OUTSIDE,
    CELL_GAP,
    CELL_WRITTEN_OUTSIDE,
    CELL_STATES
} CellState;

typedef struct {
    CellState state;
    int64_t focus;                            // the offset of the first byte in that state
    uint64_t bytes, read, written, rewritten; // within the tensor
    uint64_t read_outside, written_outside;
    uint32_t reader, writer; // a block, NONE or SEVERAL_BLOCKS
} TensorCell;

// The bytes from `from` are folded into lines of `pitch`. A cell is `cell_bytes` of each of `cell_lines`.
typedef struct {
    int64_t from, to; // offsets in the tensor, which may lie outside it
    uint64_t pitch, cell_bytes, cell_lines;
    uint32_t rows, columns;
} TensorGrid;

typedef struct {
    uint8_t wanted; // WANTS_READS and WANTS_WRITES
    bool marks_gaps;
    TensorGrid grid;
    TensorCell *cells;        // by row
    TensorCell before, after; // all that lies outside the tensor, on the grid or not
    TensorCell whole;         // all that lies within it
} TensorMap;

// Of an element; 1 where places go by bytes.
uint32_t tensor_unit_bytes(const Tensor *tensor);
// Its size, with the start of any overrun; or as far as it is touched, if its size is not known.
int64_t tensor_shown_bytes(const Tensor *tensor, const BufferUse *use);
// In at most so many rows and columns. Lines are the tensor's own rows if the range has enough of them.
TensorGrid tensor_grid(const Tensor *tensor, int64_t from, int64_t to, uint32_t rows, uint32_t columns);
// `maps` is as Run.buffers, and those that want anything have a grid. False if `effort` did not last.
bool tensor_maps_fill(Arena *arena, const Run *run, TensorMap *maps, uint64_t effort);
