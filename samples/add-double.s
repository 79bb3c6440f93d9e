; z = x + y, with two buffers for each tensor.
;
; Tiles use the two halves in turn, and each half has its own flags. So one tile comes in while the tile
; before it is added and copied out. Compare it with add-single.s, which does the same work.

.chip Ascend910B3
.blocks 8
.arg x
.arg y
.arg z

TILES = 8                               ; for each block
ELEMENTS = 8192                         ; f32 values in a tile
TILE = ELEMENTS * 4                     ; bytes

.kernel add_double, vector
    .buffer x_local, UB, 2 * TILE
    .buffer y_local, UB, 2 * TILE
    .buffer z_local, UB, 2 * TILE

    let first = BLOCKID * (TILES * TILE)
    let x_block = x + first
    let y_block = y + first
    let z_block = z + first

    ; Both halves start out free.
    set_flag VECTOR, MTE2, 0
    set_flag VECTOR, MTE2, 1
    set_flag MTE3, VECTOR, 0
    set_flag MTE3, VECTOR, 1

    for tile in 0..TILES
        let offset = tile * TILE
        let half = tile & 1
        let slot = half * TILE

        ; Copy in
        wait_flag VECTOR, MTE2, half    ; the addition two tiles back has read this half
        copy x_local + slot, x_block + offset, TILE
        copy y_local + slot, y_block + offset, TILE
        set_flag MTE2, VECTOR, half

        ; Compute
        wait_flag MTE2, VECTOR, half    ; the inputs have arrived
        wait_flag MTE3, VECTOR, half    ; the result two tiles back has left
        vec_add.f32 z_local + slot, x_local + slot, y_local + slot, ELEMENTS
        set_flag VECTOR, MTE2, half
        set_flag VECTOR, MTE3, half

        ; Copy out
        wait_flag VECTOR, MTE3, half    ; the result is ready
        copy z_block + offset, z_local + slot, TILE
        set_flag MTE3, VECTOR, half
    endfor

    ; Leave no flag set for the next kernel.
    wait_flag VECTOR, MTE2, 0
    wait_flag VECTOR, MTE2, 1
    wait_flag MTE3, VECTOR, 0
    wait_flag MTE3, VECTOR, 1
    END
