; The sub-kernels of fused.json. Each handles one tile for each block, and so takes a few microseconds:
; short enough that the gaps between separate launches matter.

.chip Ascend910B3
.blocks 8
.arg x
.arg y
.arg z

SIDE = 128
ELEMENTS = SIDE * SIDE
TILE = ELEMENTS * 2                     ; bytes of f16

; z = x + y
.kernel add_residual, vector
    .buffer values, UB, TILE
    .buffer residuals, UB, TILE

    let offset = BLOCKID * TILE
    copy values, x + offset, TILE
    copy residuals, y + offset, TILE
    sync MTE2, VECTOR
    vec_add.f16 values, values, residuals, ELEMENTS
    sync VECTOR, MTE3
    copy z + offset, values, TILE
    END

; z = x * y, element by element
.kernel apply_gate, vector
    .buffer gated, UB, TILE
    .buffer gates, UB, TILE

    let offset = BLOCKID * TILE
    copy gated, x + offset, TILE
    copy gates, y + offset, TILE
    sync MTE2, VECTOR
    vec_mul.f16 gated, gated, gates, ELEMENTS
    sync VECTOR, MTE3
    copy z + offset, gated, TILE
    END

; z = x y, where y is one tile of weights
.kernel project, cube
    .buffer rows_l1, L1, TILE
    .buffer weights_l1, L1, TILE
    .buffer rows_l0, L0A, TILE
    .buffer weights_l0, L0B, TILE
    .buffer sums, L0C, ELEMENTS * 4

    let offset = BLOCKID * TILE
    load_matrix.f16 rows_l1, x + offset, SIDE, SIDE, stride=SIDE
    load_matrix.f16 weights_l1, y, SIDE, SIDE, stride=SIDE
    sync MTE2, MTE1
    load_operand.f16 rows_l0, rows_l1, SIDE, SIDE
    load_operand.f16 weights_l0, weights_l1, SIDE, SIDE
    sync MTE1, CUBE
    matmul.f16 sums, rows_l0, weights_l0, SIDE, SIDE, SIDE
    sync CUBE, FIXP
    store_matrix.f16 z + offset, sums, SIDE, SIDE, stride=SIDE
    END
