// A kernel that takes its sizes from tiling data: each block copies `tiles` tiles of `tileBytes` in and out.
export const tiledKernel = (body = '') => `
.kernel tiled, vector
    MOV X0, PARA_BASE
    LD.b64 X1, [X0, 0]
    LD.b64 X2, [X0, 8]
    LD.b64 X3, [X0, 16]
    LD.b32 X4, [X3, 0]
    LD.b32 X5, [X3, 4]
    for i in 0..X5
        let offset = (BLOCKID * X5 + i) * X4
        copy UB(0), GM(X1 + offset), X4
        sync MTE2, MTE3
        copy GM(X2 + offset), UB(0), X4
        sync MTE3, MTE2
    endfor
${body}
    END
`;

export const TILED_STRUCT = 'struct Tiling { uint32_t tileBytes; uint32_t tiles; };';

export const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
