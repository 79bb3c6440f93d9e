; y = relu(x w + residual), with the cube and vector cores of each block working together.
;
; The cube core multiplies 128 rows at a time and leaves the product in a workspace in global memory. Each of
; its two vector cores takes 64 of those rows. The workspace has two slots, and cross-core flags say when a
; slot is full and when it is free again.

.chip Ascend910B3
.blocks 4
.arg x
.arg w
.arg residual
.arg y
.arg workspace

ROUNDS = 6                              ; tiles for each block
SIDE = 128                              ; of a tile
TILE = SIDE * SIDE * 2                  ; bytes of an f16 tile
PRODUCT = SIDE * SIDE * 4               ; bytes of an f32 tile
SHARE = PRODUCT / 2                     ; one vector core's rows of it
FULL = 0                                ; cross-core flags, one for each slot
FREE = 2

.kernel matmul_relu, cube
    .buffer w_l1, L1, TILE
    .buffer x_l1, L1, TILE
    .buffer w_l0, L0B, TILE
    .buffer x_l0, L0A, TILE
    .buffer product, L0C, PRODUCT

    let x_block = x + BLOCKID * (ROUNDS * TILE)
    let slots = workspace + BLOCKID * (2 * PRODUCT)

    ; The weights stay in L0B throughout.
    load_matrix.f16 w_l1, w, SIDE, SIDE
    sync MTE2, MTE1
    load_operand.f16 w_l0, w_l1, SIDE, SIDE

    set_flag MTE1, MTE2
    set_flag CUBE, MTE1
    set_flag FIXP, CUBE

    for round in 0..ROUNDS
        let slot = round & 1

        wait_flag MTE1, MTE2
        load_matrix.f16 x_l1, x_block + round * TILE, SIDE, SIDE
        sync MTE2, MTE1

        wait_flag CUBE, MTE1
        load_operand.f16 x_l0, x_l1, SIDE, SIDE
        set_flag MTE1, MTE2
        sync MTE1, CUBE

        wait_flag FIXP, CUBE
        matmul.f16 product, x_l0, w_l0, SIDE, SIDE, SIDE
        set_flag CUBE, MTE1
        sync CUBE, FIXP

        if round >= 2
            cross_wait FREE + slot      ; both vector cores have read this slot
        endif
        store_matrix.f32 slots + slot * PRODUCT, product, SIDE, SIDE
        set_flag FIXP, CUBE
        cross_set FIXP, FULL + slot
    endfor

    ; Leave no flag set for the next kernel.
    wait_flag MTE1, MTE2
    wait_flag CUBE, MTE1
    wait_flag FIXP, CUBE
    cross_wait FREE
    cross_wait FREE + 1
    END

.kernel matmul_relu, vector
    .buffer sums, UB, 2 * SHARE
    .buffer extra, UB, 2 * SHARE

    let mine = SUBBLOCKID * SHARE
    let slots = workspace + BLOCKID * (2 * PRODUCT) + mine
    let first = BLOCKID * (ROUNDS * PRODUCT) + mine
    let residual_block = residual + first
    let y_block = y + first

    set_flag MTE3, MTE2, 0
    set_flag MTE3, MTE2, 1

    for round in 0..ROUNDS
        let slot = round & 1
        let result = sums + slot * SHARE
        let addend = extra + slot * SHARE

        wait_flag MTE3, MTE2, slot      ; the result two rounds back has left
        copy addend, residual_block + round * PRODUCT, SHARE
        cross_wait FULL + slot          ; the cube core has written this slot
        copy result, slots + slot * PRODUCT, SHARE
        cross_set MTE2, FREE + slot
        sync MTE2, VECTOR, slot

        vec_add.f32 result, result, addend, SHARE / 4
        barrier VECTOR
        vec_relu.f32 result, result, SHARE / 4
        sync VECTOR, MTE3, slot

        copy y_block + round * PRODUCT, result, SHARE
        set_flag MTE3, MTE2, slot
    endfor

    wait_flag MTE3, MTE2, 0
    wait_flag MTE3, MTE2, 1
    END
