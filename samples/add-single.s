; z = x + y, with one buffer for each tensor.
;
; Each tile is copied in (MTE2), added (VECTOR) and copied out (MTE3). The next tile cannot come in until the
; addition has read this one, so the pipes mostly take turns. add-double.s does the same work sooner.

.chip Ascend910B3
.blocks 8
.arg x
.arg y
.arg z

TILES = 8                               ; for each block
ELEMENTS = 8192                         ; f32 values in a tile
TILE = ELEMENTS * 4                     ; bytes

.kernel add_single, vector
    .buffer x_local, UB, TILE
    .buffer y_local, UB, TILE
    .buffer z_local, UB, TILE

    let first = BLOCKID * (TILES * TILE)
    let x_block = x + first
    let y_block = y + first
    let z_block = z + first

    ; The buffers start out free.
    set_flag VECTOR, MTE2
    set_flag MTE3, VECTOR

    for tile in 0..TILES
        let offset = tile * TILE

        ; Copy in
        wait_flag VECTOR, MTE2          ; the last addition has read the inputs
        copy x_local, x_block + offset, TILE
        copy y_local, y_block + offset, TILE
        set_flag MTE2, VECTOR

        ; Compute
        wait_flag MTE2, VECTOR          ; the inputs have arrived
        wait_flag MTE3, VECTOR          ; the last result has left
        vec_add.f32 z_local, x_local, y_local, ELEMENTS
        set_flag VECTOR, MTE2
        set_flag VECTOR, MTE3

        ; Copy out
        wait_flag VECTOR, MTE3          ; the result is ready
        copy z_block + offset, z_local, TILE
        set_flag MTE3, VECTOR
    endfor

    ; Leave no flag set for the next kernel.
    wait_flag VECTOR, MTE2
    wait_flag MTE3, VECTOR
    END
