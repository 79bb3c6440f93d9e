// Four blocks each write a quarter of y, in tiles of 64 KiB, and then do `extra`.
export const mappedKernel = (share, extra = '') => `.chip Ascend910B3
.arg x
.arg y
.kernel fill, vector
    .buffer local, UB, 65536
    copy local, x, 65536
    sync MTE2, MTE3
    for tile in 0..${share / 65536}
        copy y + BLOCKID * ${share} + tile * 65536, local, 65536
    endfor
    barrier MTE3
    ${extra}
    END
`;

export const mappedLaunch = (shape) => ({
  chip: 'Ascend910B3',
  blocks: 4,
  args: [
    { buffer: 'x', dtype: 'float32', shape: [32768], role: 'input' },
    { buffer: 'y', ...(shape && { dtype: 'float32', shape, role: 'output' }) },
  ],
});
