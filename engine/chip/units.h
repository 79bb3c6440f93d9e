// The sizes in which the pipes work, on every chip that we know.
#pragma once

enum {
    BLOCK_BYTES = 32,
    REPEAT_BLOCKS = 8, // that a vector instruction takes at a time
    REPEAT_BYTES = REPEAT_BLOCKS * BLOCK_BYTES,
    FRACTAL_SIDE = 16, // rows of the cube's smallest matrix, each of one block
    FRACTAL_BYTES = FRACTAL_SIDE * BLOCK_BYTES,
    L0C_ROW_BYTES = 4 * FRACTAL_SIDE, // L0C holds a matrix as groups of 16 columns
    L0C_TILE_BYTES = FRACTAL_SIDE * L0C_ROW_BYTES,
    SORT_RECORD_BYTES = 8, // a score and its index
};
