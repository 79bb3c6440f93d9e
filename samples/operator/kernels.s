; The kernels of LeakyReluSample, one for each tiling key of host.cpp.
;
; The build assembles this once for each element type. It fills in $NAME, $TYPE (f16 or f32) and $WIDTH, in bytes.

.arg x
.arg y
.arg workspace
.arg tiling

WIDTH = $WIDTH

; Where the tiling data has its fields.
TOTAL_LENGTH = 0
BLOCK_LENGTH = 4
TILE_LENGTH = 8
SLOPE = 12

; Key 1: a block's share is one tile, so there is nothing to overlap.
.kernel $NAME_1, vector
    let fields = tiling
    LD.b32 X1, [fields, TOTAL_LENGTH]
    LD.b32 X2, [fields, BLOCK_LENGTH]
    LD.b32 X3, [fields, SLOPE]
    if WIDTH == 2
        CONV.f322f16 X3, X3
    endif
    let first = BLOCKID * X2
    let length = min(X2, X1 - first)
    let x_local = UB(0)
    let y_local = UB(X2 * WIDTH)

    copy x_local, x + first * WIDTH, length * WIDTH
    sync MTE2, VECTOR
    vec_muls.$TYPE y_local, x_local, X3, length
    barrier VECTOR
    vec_max.$TYPE y_local, y_local, x_local, length
    sync VECTOR, MTE3
    copy y + first * WIDTH, y_local, length * WIDTH
    END

; Key 2: tiles use two pairs of buffers in turn, so one comes in while the one before it is worked on.
.kernel $NAME_2, vector
    let fields = tiling
    LD.b32 X1, [fields, TOTAL_LENGTH]
    LD.b32 X2, [fields, BLOCK_LENGTH]
    LD.b32 X3, [fields, SLOPE]
    LD.b32 X4, [fields, TILE_LENGTH]
    if WIDTH == 2
        CONV.f322f16 X3, X3
    endif
    let first = BLOCKID * X2
    let limit = min(first + X2, X1)
    let tile_bytes = X4 * WIDTH
    let half = 0

    ; Both halves start out free.
    set_flag VECTOR, MTE2, 0
    set_flag VECTOR, MTE2, 1
    set_flag MTE3, VECTOR, 0
    set_flag MTE3, VECTOR, 1

    for start in first..limit, step=X4
        let length = min(X4, limit - start)
        let x_local = UB(half * tile_bytes)
        let y_local = UB((2 + half) * tile_bytes)

        wait_flag VECTOR, MTE2, half    ; the tile two back has been read
        copy x_local, x + start * WIDTH, length * WIDTH
        sync MTE2, VECTOR, half

        wait_flag MTE3, VECTOR, half    ; its result has left
        vec_muls.$TYPE y_local, x_local, X3, length
        barrier VECTOR
        vec_max.$TYPE y_local, y_local, x_local, length
        set_flag VECTOR, MTE2, half
        sync VECTOR, MTE3, half

        copy y + start * WIDTH, y_local, length * WIDTH
        set_flag MTE3, VECTOR, half
        let half = half ^ 1
    endfor

    ; Leave no flag set for the next kernel.
    wait_flag VECTOR, MTE2, 0
    wait_flag VECTOR, MTE2, 1
    wait_flag MTE3, VECTOR, 0
    wait_flag MTE3, VECTOR, 1
    END
