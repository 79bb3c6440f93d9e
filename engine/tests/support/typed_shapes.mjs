// What the engine and the page must both make of a typed shape.

export const SHAPE_FORMS = [
  ...['8x2048', '8X2048', '8 x 2048', '8×2048', '8*2048', '8,2048', '8, 2048', ' 8x2048\t', '８ｘ２０４８', '8，2048']
    .concat('[8, 2048]', '[8,2048]', '(8, 2048)', '（8，2048）', '{8, 2048}', '[8, 2048,]', 'torch.Size([8, 2048])')
    .map((text) => [text, [8, 2048]]),
  ['16384', [16384]],
  ['(16384,)', [16384]],
  ['[16,384]', [16, 384]],
  ['16, 384', [16, 384]],
  ['1024,512', [1024, 512]],
  ['4,128,2048', [4, 128, 2048]],
  ['10x20', [10, 20]],
  ['[0, 8]', [0, 8]],
  ['[]', [1]],
];

export const REFUSED_SHAPES = [
  ['16,384', /16,384 could be one size or several\. \w+ 16384 or 16x384\./],
  ['[8, 16,384]', /16,384 could be one size or several\. \w+ 16384 or 16, 384\./],
  ['8x16,384', /could be one size|two ways/],
  ['[1,024]', /could be one size|two ways/],
  ['0x800', /hexadecimal/],
  ['8x-1', /negative|from 0/],
  ['8x', /a shape as/],
  ['8.5', /a shape as/],
  ['[8, 2048', /a shape as/],
  ['8 2048', /a shape as/],
  [Array(13).fill(2).join('x'), /12 dimensions/],
];
