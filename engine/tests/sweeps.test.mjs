// Sweeps over grids, and over an operator's dimensions and attributes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildFolder, SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';
import { tiledKernel } from './support/tiled_kernel.mjs';

const NATIVE = { builds: ['optimised'] };
const OPERATOR = [SAMPLE_OPERATOR, '--chip', 'Ascend910B3'];
const GIVEN = [...OPERATOR, '--input', 'x=float16:8x2048'];
const varied = (axes) => axes.flatMap((axis) => ['--vary', axis]);
const sweep = (operands, axes, options = NATIVE) => printedJson(['sweep', ...operands, ...varied(axes)], options);
const column = ({ points }, name) => points.map((point) => point[name]);

test('a grid has every combination, the last axis fastest, and each is the analysis with those values', () => {
  const kernel = [scratch('tiled.s', tiledKernel()), '--set', 'tiling+0=256'];
  const grid = sweep(kernel, ['tiling+4=1,3', 'blocks=1..4x2'], {});
  assert.deepEqual([grid.field, grid.axes.map(({ kind }) => kind)], ['tiling+4', ['field', 'blocks']]);
  assert.deepEqual(column(grid, 'values').join(' '), '1,1 1,2 1,4 3,1 3,2 3,4');
  assert.deepEqual(column(grid, 'gm_write_bytes'), [256, 512, 1024, 768, 1536, 3072]);
  const { run } = analyze([...kernel, '--set', 'tiling+4=3', '--blocks', '2'], NATIVE);
  assert.equal(grid.points[4].cycles, run.cycles);
  assert.match(refusal(['sweep', ...kernel, ...varied(['blocks=1..40', 'tiling+4=1..40'])]), /grid has 1600/);
  assert.match(refusal(['sweep', ...kernel, ...varied(['x.1'])]), /needs the operator's package/);
});

test('the tiling is computed anew at each size of a dimension', () => {
  const result = sweep(GIVEN, ['x.1=64..262144x64'], {});
  assert.deepEqual(column(result, 'gm_write_bytes'), [8 * 64 * 2, 8 * 4096 * 2, 8 * 262144 * 2]);
  assert.deepEqual(column(result, 'blocks'), [1, 8, 40]);
  assert.deepEqual(column(result, 'tiling_key'), ['1', '1', '2']);
  assert.deepEqual(column(result, 'assumptions'), [0, 0, 0]);
  const { cycles, microseconds, gb_per_second: rates } = result.points[1];
  assert.equal(cycles, analyze([...OPERATOR, '--input', 'x=float16:8x4096'], NATIVE).run.cycles);
  const expected = (2 * 8 * 4096 * 2) / microseconds / 1000;
  assert.ok(Math.abs(rates.achieved / expected - 1) < 0.001, `${rates.achieved} GB/s, not ${expected}`);
  assert.ok(rates.achieved < rates.memory_limit && rates.memory_limit < rates.l2_limit);
});

test('a point that the function refuses says why, and the others stand', () => {
  const result = sweep(GIVEN, ['x.-1=0,512', 'slope=0.5,2']);
  const [empty, , sound, steep] = result.points;
  assert.match(empty.problem, /x has 0 elements/);
  assert.match(steep.problem, /slope is 2/);
  assert.deepEqual([steep.cycles, steep.gb_per_second, sound.problem], [undefined, undefined, undefined]);
  assert.deepEqual([sound.shapes.inputs.x.shape, sound.shapes.attrs], [[8, 512], { slope: 0.5 }]);
});

test('the table has a line for each point, the limit, and what the figures rest on', () => {
  const table = printed(['sweep', ...GIVEN, ...varied(['x.1=0,4096'])], NATIVE);
  assert.match(table, /^ +0 +- +The tiling function.*x has 0 elements.*\n +4096 +1 +8 .* 64 KiB .*\| +\d+%$/m);
  assert.match(table, /Main memory's limit is \d+ GB\/s\.\nTimes are modelled\.\n$/);
  assert.match(printed(['sweep', ...OPERATOR, ...varied(['x.0=64'])], NATIVE), /rest on assumptions/);
  assert.match(sweep([...GIVEN, '--blocks', '2'], ['x.1=64']).notes.join(), /at every point: blocks/);
});

test('a slip names what there is', () => {
  for (const [axes, message] of [
    [['z.0'], /no tensor "z" to sweep; it has x, y/],
    [['x.2'], /no dimension x.2: the shape is 8x2048/],
    [['x'], /name one of its dimensions/],
    [['x.1=1.5'], /1\.5/],
    [['x.1=64', 'x.-1=32'], /x.1 is varied twice/],
    [['x.1,slope'], /only dimensions can move together/],
  ])
    assert.match(refusal(['sweep', ...GIVEN, ...varied(axes)]), message);
});

test('inputs of one shape move together, unless one is held', () => {
  const library = 'operators-gcc-aarch64-O2';
  const { folder, subject } = buildFolder('operators', [library]);
  const square = { shape: [4, 4] };
  const inputs = { x: square, bias: { shape: [4] }, parts: [square, square], last: square };
  const point = (...fields) => ({ query: 'sweep', vary: fields.map(([field, values]) => ({ field, values })) });
  const [, plan, ...answers] = query(
    [
      { query: 'analyze', setup: { subject: subject(library, 'Join'), shapes: { inputs } } },
      { query: 'sweep_values', field: 'x.1' },
      point(['x.1', '8']),
      point(['x.1,bias.0', '8'], ['last.1', '4']),
    ],
    { files: [folder], ...NATIVE },
  );
  assert.match(plan.notes.join(' '), /vary with x.1: parts.1, last.1\. These stay at 4 .*: bias.0\./);
  const shapesOf = ({ points: [{ shapes }] }) =>
    Object.entries(shapes.inputs)
      .flatMap(([name, tensors]) => [tensors].flat().map(({ shape }) => `${name}=${shape.join('x')}`))
      .sort()
      .join(' ');
  assert.deepEqual(answers.map(shapesOf), [
    'bias=4 last=4x8 parts=4x8 parts=4x8 x=4x8',
    'bias=8 last=4x4 parts=4x8 parts=4x8 x=4x8',
  ]);
});
