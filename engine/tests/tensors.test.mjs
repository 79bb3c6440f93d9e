import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { analyze, pipescope, printed, printedJson, query, scratch } from './support/pipescope.mjs';
import { unpack } from './support/review.mjs';
import { tiledKernel, words } from './support/tiled_kernel.mjs';
import { REFUSED_SHAPES, SHAPE_FORMS } from './support/typed_shapes.mjs';

const ROWS = { dtype: 'float16', shape: [8, 2048] };
const kernel = assembled(tiledKernel(), undefined, 'tensors/tiled');
const launchOf = (tensor, tiles = 4) => ({
  chip: '910B3',
  blocks: 2,
  args: [
    { buffer: 'x', ...tensor },
    { buffer: 'y', ...tensor },
    { buffer: 'tiling', hex: words(4096, tiles).toString('hex') },
  ],
});
const saved = (name, content) => scratch(`tensors/${name}.json`, JSON.stringify(content));
const answers = (setup, requests, files = [kernel]) => query([{ query: 'analyze', setup }, ...requests], { files });
const tensorsOf = ({ buffers }) => buffers.map(({ name, dtype, shape, role }) => [name, dtype, shape?.join('x'), role]);
const raceIn = (file, tensor) =>
  analyze([file, saved('race', { ...launchOf(tensor), blocks: 1 })]).findings.find(({ rule }) => rule === 'race');

test('a race names the elements that both touch', () => {
  const raceOf = (name, ...lines) => assembled(tiledKernel(lines.join('\n')), undefined, `tensors/${name}`);
  const overlap = raceOf('overlap', 'copy GM(X2 + 12288), UB(4096), 4096', 'copy UB(8192), GM(X2 + 14336), 4096');
  assert.match(JSON.stringify(raceIn(overlap, ROWS)), /may read 2 KiB of GM from y\[3, 1024:2048\] before/);
  assert.match(JSON.stringify(raceIn(overlap, {})), /may read 2 KiB of GM from y\+0x3800 before/);
});

test('events, the graph, the core and the buffer map name places by index', () => {
  const setup = { launch: launchOf(ROWS) };
  const [, graph, map] = answers(setup, [{ query: 'graph', graph: 'dependencies' }, { query: 'buffer_map' }]);
  assert.match(JSON.stringify(graph), /"First: y\[0, 0:2048\]","Last: y\[3, 0:2048\]"/);
  const moved = ['x', 'y'].flatMap((name) => [0, 1, 2, 3].map((row) => `${name}[${row}, 0:2048]`));
  assert.deepEqual(map.tensor_places.map(({ place }) => place).sort(), moved);
  const request = { query: 'event', event: map.tensor_places.find(({ place }) => place === moved[0]).event };
  const [, event] = answers(setup, [request]);
  assert.match(JSON.stringify(event.details), /"GM x\[0, 0:2048\], 4 KiB"/);
  const [, core] = answers(setup, [{ query: 'core_state', time: Math.floor(event.start) + 1 }]);
  assert.match(JSON.stringify(core), /"place":"x\[0, 0:2048\]"/);
});

test('exported timelines name places by index', () => {
  const launch = saved('exported', launchOf(ROWS));
  for (const format of ['csv', 'trace'])
    assert.match(printed(['export', kernel, launch, '--format', format]), /Writes: GM y\[7, 0:2048\], 4 KiB/);
});

test('a comparison names the first element that is no longer written', () => {
  const [old, fewer] = [saved('old', launchOf(ROWS)), saved('fewer', launchOf(ROWS, 3))];
  const { stdout } = pipescope(['diff', kernel, kernel, '--old-launch', old, '--new-launch', fewer]);
  assert.match(stdout.replace(/\s+/g, ' '), /8,192 bytes of y unwritten that the old one wrote, from y\[6, 0\] on/);
});

test('edits go over a launch member by member, and change no time', () => {
  const launch = launchOf(ROWS);
  const [plain] = answers({ launch }, []);
  const tensors = { X: { shape: [16, 1024] }, y: { dtype: 'torch.bfloat16', role: 'output' } };
  const [edited, answer] = answers({ launch, edits: { tensors } }, [{ query: 'launch' }]);
  assert.deepEqual(edited.run, plain.run);
  assert.ok(plain.run.cycles > 0);
  assert.deepEqual(tensorsOf(answer).slice(0, 2), [
    ['x', 'float16', '16x1024', undefined],
    ['y', 'bfloat16', '8x2048', 'output'],
  ]);
  assert.match(
    printed(['launch', kernel, saved('saved', answer.launch)]),
    /x \(read\) float16:16x1024, y.* bfloat16:8x2048/,
  );
});

test('a wrong edit is refused with its cause', () => {
  const cases = [
    [{ z: ROWS }, /no buffer "z"; the launch has x, y, tiling/],
    [{ x: { dtype: 'flaot' } }, /x: no type is named "flaot"/],
    [{ x: { shape: [8, -1] } }, /x: "shape" must be a list/],
    [{ x: { type: 'float16' } }, /"dtype"/],
    [{ x: 'float16' }, /x must be an object/],
    [[], /"tensors" must be an object/],
  ];
  const requests = cases.map(([tensors]) => ({
    query: 'analyze',
    setup: { launch: launchOf({}), edits: { tensors } },
  }));
  query(requests, { files: [kernel] }).forEach(({ error }, index) => assert.match(error, cases[index][1]));
});

test('a shape may be text, which is read as the page reads it', () => {
  const typing = (shape) => ({
    query: 'analyze',
    setup: { launch: launchOf({}), edits: { tensors: { x: { shape } } } },
  });
  const read = query(
    SHAPE_FORMS.flatMap(([text]) => [typing(text), { query: 'launch' }]),
    { files: [kernel] },
  );
  SHAPE_FORMS.forEach(([text, shape], index) => assert.deepEqual(read[2 * index + 1].buffers?.[0].shape, shape, text));
  const refused = query(
    REFUSED_SHAPES.map(([text]) => typing(text)),
    { files: [kernel] },
  );
  REFUSED_SHAPES.forEach(([text, cause], index) => assert.match(refused[index].error ?? '', cause, text));
});

test('a review keeps typed tensors, and not the remarks on them', () => {
  const edits = { tensors: { y: { ...ROWS, role: 'output', comment: 'private' } } };
  const [, { link }] = answers({ launch: launchOf({}), edits }, [{ query: 'review_make', main: 'main' }]);
  assert.doesNotMatch(unpack(link).plain.toString(), /private/);
  assert.deepEqual(tensorsOf(printedJson(['launch', link]))[1], ['y', 'float16', '8x2048', 'output']);
});

test('the launch of msprof gives types, shapes and roles', () => {
  const param_desc = [
    { param_type: 'output', name: 'y', type: 'float32', shape: [4, 256] },
    { param_type: 'input', name: 'x', type: 'bfloat16', shape: [2048], data_path: './x.bin' },
    { param_type: 'tiling', tiling_data_size: 8, tiling_data_path: './t.bin' },
  ];
  const config = saved('msprof', { kernel_name: 'tiled', blockdim: 1, test_cases: [{ param_desc }] });
  assert.deepEqual(tensorsOf(printedJson(['launch', kernel, config, scratch('tensors/t.bin', words(1024, 4))])), [
    ['x', 'bfloat16', '2048', 'input'],
    ['y', 'float32', '4x256', 'output'],
    ['tiling', undefined, undefined, undefined],
  ]);
});

test('a companion gives the shapes that are fixed, where each surely has its own pointer', () => {
  const [a, b] = ['a', 'b'].map((name) => ({ name, ...ROWS }));
  const shapesWith = (inputs, outputs) => {
    const companion = { binFileName: 'tiled', kernelName: 'tiled', opParaSize: 8, parameters: [null, null] };
    const file = saved('tiled', { ...companion, supportInfo: { inputs, outputs } });
    return tensorsOf(printedJson(['launch', kernel, file], { builds: ['optimised'] })).slice(0, 2);
  };
  assert.deepEqual(shapesWith([{ ...a, shape: [-1, 2048] }], [b]), [
    ['a', 'float16', undefined, 'input'],
    ['b', 'float16', '8x2048', 'output'],
  ]);
  assert.equal(shapesWith([[a]], [b])[0][2], undefined);
  assert.equal(shapesWith([null, a], [b])[1][2], undefined);
});
