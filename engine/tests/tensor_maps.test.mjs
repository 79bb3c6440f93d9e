import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mappedKernel, mappedLaunch } from './support/mapped_kernel.mjs';
import { printed, query, scratch } from './support/pipescope.mjs';

const MIB = 2 ** 20;
const saved = (share, extra) => scratch('maps/fill.s', mappedKernel(share, extra));
const ask = (file, shape, ...requests) =>
  query([{ query: 'analyze', setup: { launch: mappedLaunch(shape) } }, ...requests], { files: [file] });
const map = (members) => ({ query: 'tensor_map', tensor: 'y', ...members });
const accesses = (offset) => ({ query: 'tensor_accesses', tensor: 'y', offset });
const sum = (cells, key) => cells.reduce((total, cell) => total + (cell[key] ?? 0), 0);

test('a gap of 12 bytes shows in 64 MiB and in 6 GiB, down to its elements', () => {
  for (const size of [64 * MIB, 6144 * MIB]) {
    const zoomed = map({ from: size - 8, to: size + 12 });
    const [report, whole, near, gap] = ask(saved(size / 4), [size / 4 + 3], map(), zoomed, accesses(size));
    const [x, y] = report.tensors;
    assert.deepEqual([x.read_bytes, x.written_bytes], [65536, 0]);
    assert.deepEqual([y.written_bytes, y.unwritten_bytes, y.rewritten_bytes, y.unchecked], [size, 12, 0, []]);
    assert.match(y.sketch, /^\[#{63}\.\]$/);
    const gaps = whole.cells.filter(({ state }) => state === 'gap');
    assert.deepEqual(
      gaps.map(({ offset, place }) => [offset, place]),
      [[size, `y[${size / 4}]`]],
    );
    assert.deepEqual([sum(whole.cells, 'bytes'), sum(whole.cells, 'written_bytes')], [size + 12, size]);
    assert.deepEqual(
      near.cells.map(({ state }) => state),
      ['written', 'written', 'gap', 'gap', 'gap'],
    );
    assert.deepEqual([gap.count, gap.write_before.block, gap.write_before.source.line], [0, 3, 9]);
  }
});

test('rows and columns follow the shape, and cells add up whatever the grid', () => {
  const grids = [map({ rows: 4, columns: 8 }), map({ rows: 7, columns: 11 }), map({ rows: 1, columns: 5 })];
  const [, even, ...others] = ask(saved(65536), [256, 256], ...grids);
  assert.deepEqual([even.pitch, even.cell_bytes, even.cell_lines], [1024, 128, 64]);
  assert.deepEqual(
    even.cells.map(({ writer }) => writer),
    [0, 1, 2, 3].flatMap((block) => Array(8).fill(block)),
  );
  assert.equal(even.cells[9].place, 'y[64, 32]');
  for (const { cells } of others) assert.equal(sum(cells, 'written_bytes'), 4 * 65536);
  assert.equal(others[1].cells[1].writer, -1);
});

test('an overlap and an overrun lead to their blocks, events and lines', () => {
  const file = saved(65536, 'copy y + BLOCKID * 65536 + 65536, local, 32');
  const [report, whole, both] = ask(file, [65536], map(), accesses(65540));
  const y = report.tensors[1];
  assert.deepEqual([y.rewritten_bytes, y.written_outside_bytes, y.unwritten_bytes], [96, 32, 0]);
  assert.match(y.sketch, /^\[#{16}(2#{15}){3}\]!$/);
  assert.deepEqual([whole.after.state, whole.after.offset, whole.after.writer], ['written-outside', 262144, 3]);
  assert.equal(whole.before.state, 'none');
  const found = both.accesses.map(({ block, source }) => [block, source.line]);
  assert.deepEqual(found.sort(), [
    [0, 12],
    [1, 9],
  ]);
  const [, event] = ask(file, [65536], { query: 'event', event: both.accesses[0].event });
  assert.equal(event.address, both.accesses[0].address);
  const text = printed(['analyze', file, '--launch', scratch('maps/l.json', JSON.stringify(mappedLaunch([65536])))]);
  assert.match(text, /y +256 KiB +all written, 96 B written twice, 32 B written outside\n +\[#/);
});

test('with no size nothing reads as checked, and bad requests name their cause', () => {
  const bad = [map({ tensor: 'z' }), map({ from: 8, to: 8 }), map({ to: 1e30 }), map({ rows: 1000 })];
  const [report, whole, ...refused] = ask(saved(65536), undefined, map(), ...bad);
  const y = report.tensors[1];
  assert.deepEqual([y.unwritten_bytes, y.written_outside_bytes], [undefined, undefined]);
  assert.deepEqual(y.unchecked, ['its size is not known']);
  assert.equal(sum(whole.cells, 'written_bytes'), 4 * 65536);
  const causes = [/no tensor named/, /at least an element/, /further from/, /rows/];
  causes.forEach((cause, index) => assert.match(JSON.stringify(refused[index].error), cause));
});
