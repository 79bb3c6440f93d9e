// Bounds, coverage and bytes that nothing wrote, each beside a near kernel that is right.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertClean, assertFinds, check } from './support/checked_kernels.mjs';

const X = 'input float32 4x256';
const Y = 'output float32 4x256';
const ROW = 'BLOCKID * 1024';
const moved = (to = `y + ${ROW}`, bytes = 1024, from = `x + ${ROW}`) =>
  `copy a, ${from}, 1024; sync MTE2, MTE3; copy ${to}, a, ${bytes}`;
const unchecked = (report) => report.checks.unchecked.join('\n');

test('an overrun in the last block alone is found, with its elements and its cause', () => {
  assertClean(check(moved(), { x: X, y: Y }));
  const rounded = assertFinds(
    check(moved(), { x: X, y: 'output float32 1021' }),
    'out-of-bounds',
    'error',
    /block 3 vector writes y\[768:1024\], which goes 12 bytes past the end of y \(1021\)\. The last tile is rounded up/,
  );
  assert.deepEqual(
    [rounded.tensor, rounded.count, rounded.events.length],
    [{ name: 'y', offset: 4084, bytes: 12 }, 1, 1],
  );
  assert.match(rounded.remedy, /DataCopyPad/);
});

test('a read outside and a write to an input are warnings', () => {
  const early = assertFinds(
    check(moved(undefined, 1024, `x + ${ROW} - 64`), { x: X, y: Y }),
    'out-of-bounds',
    'warning',
    /block 0 vector reads 64 bytes before the start of x/,
  );
  assert.equal(early.tensor.offset, -64);
  const inPlace = moved(`x + ${ROW}`);
  assertFinds(check(inPlace, { x: X }), 'out-of-bounds', 'warning', /x\[0, 0:256\], which is an input/);
  assertClean(check(inPlace, { x: 'inout float32 4x256' }));
});

test('a buffer with no size, or no role, is listed as not checked', () => {
  const report = check(moved(undefined, 512), { x: X, y: '' });
  assertClean(report);
  assert.match(unchecked(report), /dtype and shape.*Not checked: y\./);
  assert.doesNotMatch(unchecked(check(moved(), { x: X, y: Y })), /Not checked/);
});

test('gaps in an output are counted, and their cause is named', () => {
  const short = check(moved('y + BLOCKID * 1000', 992), { x: X, y: 'output float32 4x250' });
  const gaps = assertFinds(
    short,
    'unwritten-output',
    'error',
    /^32 of the 4,000 bytes of y .* 4 gaps from y\[0, 248:250\] to y\[3, 248:250\]\. DataCopy rounds/,
  );
  assert.deepEqual([gaps.count, gaps.tensor], [4, { name: 'y', offset: 992, bytes: 8 }]);
  assertFinds(
    check(moved(), { x: X, y: Y }, { blocks: 3 }),
    'unwritten-output',
    'error',
    /y\[3, 0:256\]\. The blocks' shares stop short/,
  );
  assertFinds(check(moved(), { x: X, y: Y, z: Y }), 'unwritten-output', 'error', /Nothing writes the output z/);
  assertClean(check(moved(undefined, 512), { x: X, y: 'inout float32 4x256' }));
});

test('strided stores that interleave cover an output, and share no byte', () => {
  const columns = (bytes) => moved('y + BLOCKID * 64', `${bytes}, rows=16, to_stride=256`);
  assertClean(check(columns(64), { x: X, y: 'output float32 16x64' }));
  assert.equal(
    assertFinds(check(columns(32), { x: X, y: 'output float32 16x64' }), 'unwritten-output', 'error', /^2,048 of/)
      .count,
    64,
  );
});

test('an address from tensor contents gives no finding, and says so', () => {
  const report = check(`LD.b32 X20, [x, 0]; let at = y + X20 * 1024; ${moved('at')}`, { x: X, y: Y });
  assertClean(report);
  assert.match(unchecked(report), /Whether all of y is written is not known/);
});

test('bytes that nothing wrote count only where they reach an output', () => {
  const doubled = (
    loaded,
    stored,
  ) => `copy a, x + ${ROW}, ${loaded}; sync MTE2, VECTOR; vec_add.f32 b, a, a, 256; barrier VECTOR
    vec_cast.f32.f16 c, b, 256; sync VECTOR, MTE3; copy y + BLOCKID * ${stored}, c, ${stored}`;
  assertClean(check(doubled(520, 260), { x: X, y: 'output float16 4x130' }));
  assertFinds(
    check(doubled(512, 260), { x: X, y: 'output float16 4x130' }),
    'unwritten-read',
    'warning',
    /^VADD.f32 .* reads 512 bytes of UB from 0x200 that nothing wrote, and they reach y\[0, 128:130\]/,
  );
  const summed = (count) =>
    `copy a, x + ${ROW}, 128; sync MTE2, VECTOR; vec_sum.f32 b, a, ${count}; sync VECTOR, MTE3; copy y + BLOCKID * 4, b, 4`;
  assertClean(check(summed(32), { x: X, y: 'output float32 4' }));
  assertFinds(check(summed(64), { x: X, y: 'output float32 4' }), 'unwritten-read', 'warning', /VCADD.*reach y\[0\]/);
});

test('an unloaded row or column spoils only its own part of a product', () => {
  const product = ({ rows = 16, terms = 32, columns = 32, stored = '16, 32', start = '' }) =>
    check(
      {
        cube: `load_matrix.f16 l1, x, ${rows}, 32; load_matrix.f16 l1 + 4096, x, ${terms}, ${columns}; sync MTE2, MTE1
      load_operand.f16 left, l1, 16, 32; load_operand.f16 right, l1 + 4096, 32, 32; sync MTE1, CUBE
      matmul.f16 sums, left, right, 16, 32, 32${start}; sync CUBE, FIXP; store_matrix.f32 y, sums, ${stored}`,
      },
      { x: 'input float16 32x32', y: `output float32 ${stored.replace(', ', 'x')}` },
      { blocks: 1 },
    );
  assertClean(product({}));
  assertClean(product({ rows: 5, stored: '5, 32' }));
  assertFinds(product({ rows: 5, stored: '6, 32' }), 'unwritten-read', 'warning', /of L1/);
  assertClean(product({ columns: 16, stored: '16, 16' }));
  assertFinds(product({ columns: 16 }), 'unwritten-read', 'warning', /of L1/);
  assertFinds(product({ terms: 31 }), 'unwritten-read', 'warning', /reads 64 bytes of L1/);
  assertFinds(product({ start: ', accumulate=1' }), 'unwritten-read', 'warning', /^MMAD.* of L0C/);
});

test('a workspace must be written before it is read or added to', () => {
  const tensors = { x: X, y: Y, w: 'workspace float32 4x256' };
  const [put, fetch] = [`${moved(`w + ${ROW}`)}; barrier ALL`, `${moved(undefined, 1024, `w + ${ROW}`)}; barrier ALL`];
  assertClean(check(`${put}; ${fetch}`, tensors));
  assertFinds(check(`${fetch}; ${put}`, tensors), 'unwritten-read', 'warning', /1,024 bytes from w\[0, 0:256\]/);
  const add = `let plain = CTRL; let adding = plain | 0x40; MOV CTRL, adding; ${put}; MOV CTRL, plain`;
  assertFinds(
    check(`${add}; ${fetch}`, tensors),
    'unwritten-read',
    'warning',
    /is atomic, and so adds to w\[0, 0:256\]/,
  );
  assertClean(check(`${put}; ${add}; ${fetch}`, tensors));
});
