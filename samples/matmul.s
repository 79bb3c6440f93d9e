; The product c = a b of row-major f16 matrices, in tiles of 128 x 128.
;
; Operands travel GM -> L1 (MTE2) -> L0A and L0B (MTE1). The cube sums the products along K in L0C, and the
; fixpipe writes the finished tile. L1, L0A, L0B and L0C each have two halves, so all four pipes overlap.

.chip Ascend910B3
.blocks 8
.arg a
.arg b
.arg c

M = 1024
K = 512
N = 512
SIDE = 128                              ; of a tile
TILE = SIDE * SIDE * 2                  ; bytes of an f16 tile
SUMS = SIDE * SIDE * 4                  ; bytes of a tile of f32 sums
ACROSS = N / SIDE

.kernel matmul, cube
    .buffer a_l1, L1, 2 * TILE
    .buffer b_l1, L1, 2 * TILE
    .buffer a_l0, L0A, 2 * TILE
    .buffer b_l0, L0B, 2 * TILE
    .buffer sums, L0C, 2 * SUMS

    ; Both halves of every buffer start out free.
    for side in 0..2
        set_flag MTE1, MTE2, side
        set_flag CUBE, MTE1, side
        set_flag FIXP, CUBE, side
    endfor

    let half = 0                        ; of L1, L0A and L0B
    let sums_half = 0
    for tile in BLOCKID..M / SIDE * ACROSS, step=BLOCKDIM
        let row = tile / ACROSS * SIDE
        let column = tile % ACROSS * SIDE
        let a_rows = a + row * (K * 2)
        let b_columns = b + column * 2
        let result = sums + sums_half * SUMS
        wait_flag FIXP, CUBE, sums_half ; the tile before last has left L0C

        for k in 0..K, step=SIDE
            let slot = half * TILE

            wait_flag MTE1, MTE2, half  ; this half of L1 has been read
            load_matrix.f16 a_l1 + slot, a_rows + k * 2, SIDE, SIDE, stride=K
            load_matrix.f16 b_l1 + slot, b_columns + k * (N * 2), SIDE, SIDE, stride=N
            sync MTE2, MTE1, half

            wait_flag CUBE, MTE1, half  ; this half of L0A and L0B has been multiplied
            load_operand.f16 a_l0 + slot, a_l1 + slot, SIDE, SIDE
            load_operand.f16 b_l0 + slot, b_l1 + slot, SIDE, SIDE
            set_flag MTE1, MTE2, half
            sync MTE1, CUBE, half

            matmul.f16 result, a_l0 + slot, b_l0 + slot, SIDE, SIDE, SIDE, accumulate=k
            set_flag CUBE, MTE1, half
            let half = 1 - half
        endfor

        sync CUBE, FIXP, sums_half
        store_matrix.f16 c + (row * N + column) * 2, result, SIDE, SIDE, stride=N
        set_flag FIXP, CUBE, sums_half
        let sums_half = 1 - sums_half
    endfor

    ; Leave no flag set for the next kernel.
    for side in 0..2
        wait_flag MTE1, MTE2, side
        wait_flag CUBE, MTE1, side
        wait_flag FIXP, CUBE, side
    endfor
    END
