; z = x + y on an Ascend 950.
;
; Its vector unit has registers of 256 bytes and runs functions of its own. The scalar unit passes such a
; function its parameters, and queues it on the VECTOR pipe between the copies.

.chip Ascend950PR_9589
.blocks 8
.arg x
.arg y
.arg z

TILES = 8                               ; for each block
TILE = 16KiB
REGISTER = 256                          ; bytes

.kernel add_950, vector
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

        wait_flag VECTOR, MTE2, half
        copy x_local + slot, x_block + offset, TILE
        copy y_local + slot, y_block + offset, TILE
        sync MTE2, VECTOR, half

        wait_flag MTE3, VECTOR, half
        run_vector add_tile, x_local + slot, y_local + slot, z_local + slot, TILE / REGISTER
        set_flag VECTOR, MTE2, half
        sync VECTOR, MTE3, half

        copy z_block + offset, z_local + slot, TILE
        set_flag MTE3, VECTOR, half
    endfor

    ; Leave no flag set for the next kernel.
    wait_flag VECTOR, MTE2, 0
    wait_flag VECTOR, MTE2, 1
    wait_flag MTE3, VECTOR, 0
    wait_flag MTE3, VECTOR, 1
    END

; S2, S4 and S6 hold the addresses of x, y and z in UB, and S8 the number of trips.
.vector_function add_tile
    SMOV S64, S2
    SMOV S65, S4
    SMOV S66, S6
    PSET.b32 P1                         ; every lane
    VLOOPv2 S8, done, inner=1, last=1
        VLDI V0, S64, REGISTER / 32, post=1
        VLDI V1, S65, REGISTER / 32, post=1
        VADD.f32 V0, V0, V1, P1
        VSTI V0, S66, REGISTER / 32, P1, pattern=2, post=1
done:
    SEND
