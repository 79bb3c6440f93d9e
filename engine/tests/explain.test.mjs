import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import {
  analyze,
  needsCorpus,
  pipescope,
  printed,
  query,
  realCase,
  refusal,
  root,
  scratch,
} from './support/pipescope.mjs';

const sum = (values) => values.reduce((total, value) => total + value, 0);

const graph = (...args) => JSON.parse(printed(['graph', ...args, '--format', 'json']));

const nodesOf = ({ nodes }) => nodes.map(({ label, count }) => `${label} ×${count}`);
const edgesOf = ({ nodes, edges }) =>
  edges
    .map(({ from, to, kind, carried, label }) =>
      [nodes[from].label, '>', nodes[to].label, kind, carried && 'carried', label].filter(Boolean).join(' '),
    )
    .sort();

const kernel = (name, body) =>
  scratch(
    `${name}.s`,
    `.chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n.kernel ${name}, vector\n.buffer a, UB, 1024\n.buffer b, UB, 1024\n${body}\nEND\n`,
  );

function edited(sample, edit) {
  return scratch(`edited/${sample}.s`, edit(readFileSync(`${root}/samples/${sample}.s`, 'utf8')));
}

test('an addition reads as copy in, compute, copy out, in a loop with its trip count', () => {
  const drawn = graph('samples/add-single.s');
  assert.deepEqual(
    drawn.columns.map(({ heading }) => heading),
    ['Copy in · MTE2', 'Compute · VECTOR', 'Copy out · MTE3'],
  );
  assert.deepEqual(nodesOf(drawn), ['x → UB ×8', 'y → UB ×8', 'VADD ×8', 'UB → z ×8']);
  assert.deepEqual(
    drawn.groups.map(({ label }) => label),
    ['Loop of 8 trips'],
  );
  assert.deepEqual(edgesOf(drawn), [
    'UB → z > VADD flag carried +1',
    'VADD > UB → z flag',
    'VADD > x → UB flag carried +1',
    'VADD > y → UB flag carried +1',
    'x → UB > VADD flag',
    'y → UB > VADD flag',
  ]);
});

test('with two buffers, reuse reaches two trips ahead', () => {
  const drawn = graph('samples/add-double.s');
  assert.deepEqual(
    drawn.edges.filter(({ carried }) => carried).map(({ label }) => label),
    ['+2', '+2', '+2'],
  );
});

test('work that hides behind a long copy is not critical', () => {
  const drawn = graph(kernel('hidden', '.buffer large, UB, 65536\ncopy large, x, 65536\nvec_add.f32 b, a, a, 256'));
  assert.deepEqual(
    drawn.nodes.map(({ label, critical }) => [label, critical]),
    [
      ['x → UB', true],
      ['VADD', undefined],
    ],
  );
});

test('an open loop shows its trips three at a time, and loses no execution', () => {
  const loop = graph('samples/add-single.s').groups[0].opens;
  const opened = graph('samples/add-single.s', '--open', loop);
  assert.deepEqual(
    opened.groups.map(({ label }) => label),
    ['Loop of 8 trips', 'Trip 1', 'Trip 2', 'Trip 3', 'Trips 4 to 8'],
  );
  const further = graph('samples/add-single.s', '--open', loop, '--open', opened.groups.at(-1).opens);
  assert.equal(further.groups.at(-1).label, 'Trips 7 to 8');
  assert.equal(sum(further.nodes.map(({ count }) => count)), 32);
  assert.equal(new Set(further.nodes.map(({ id }) => id)).size, further.nodes.length);
  assert.ok(further.edges.filter(({ carried }) => carried).every(({ to }) => further.nodes[to].count === 2));
});

test('nested loops are nested frames', () => {
  const inner =
    'for step in 0..4\ncopy a, x, 1024\nsync MTE2, VECTOR\nvec_add.f32 b, b, a, 256\nsync VECTOR, MTE2\nendfor';
  const { groups, nodes } = graph(
    kernel('nested', `for row in 0..2\n${inner}\nBAR.ALL\ncopy y, b, 1024\nBAR.ALL\nendfor`),
  );
  assert.deepEqual(
    groups.map(({ label, parent }) => [label, parent]),
    [
      ['Loop of 2 trips', undefined],
      ['Loop of 4 trips', 0],
    ],
  );
  assert.deepEqual(
    nodes.filter(({ group }) => group === 0).map(({ label }) => label),
    ['UB → y'],
  );
});

test('cube and vector cores are joined by their flags, and a run of vector work opens', () => {
  const drawn = graph('samples/mixed.s');
  assert.deepEqual(
    edgesOf(drawn).filter((edge) => edge.includes('cross-core')),
    ['L0C → workspace > workspace → UB cross-core', 'workspace → UB > L0C → workspace cross-core carried'],
  );
  const run = drawn.nodes.find(({ folded }) => folded);
  assert.equal(run.label, 'VADD, VRELU');
  const opened = graph('samples/mixed.s', '--open', run.id);
  assert.ok(edgesOf(opened).includes('VADD > VRELU barrier'));
  assert.equal(opened.groups.find(({ foldable }) => foldable).id, run.id);
});

test('copies that were unrolled come together, and barriers are edges', () => {
  const step = (offset) =>
    `copy a, x + ${offset}, 1024\nBAR.ALL\nvec_add.f32 b, a, a, 256\nBAR.ALL\ncopy y + ${offset}, b, 1024\nBAR.ALL\n`;
  const drawn = graph(kernel('unrolled', [0, 1024, 2048].map(step).join('')));
  assert.deepEqual(nodesOf(drawn), ['x → UB ×3', 'VADD ×3', 'UB → y ×3']);
  assert.deepEqual(
    edgesOf(drawn).filter((edge) => !edge.includes('carried')),
    ['VADD > UB → y barrier', 'x → UB > VADD barrier'],
  );
});

test('a race is a faulty edge, and work behind a hang is faulty too', () => {
  const racing = graph(edited('add-single', (text) => text.replace(/^.*_flag MTE2, VECTOR.*$/gm, '')));
  assert.ok(
    racing.edges.some(
      ({ faulty, from, to }) => faulty && racing.nodes[from].pipe === 'MTE2' && racing.nodes[to].label === 'VADD',
    ),
  );
  const hanging = graph(
    edited('add-single', (text) => text.replace('set_flag VECTOR, MTE3', '')),
    '--graph',
    'dependencies',
  );
  assert.deepEqual(
    hanging.nodes.filter(({ faulty }) => faulty).map(({ label }) => label),
    ['UB → z'],
  );
});

test('control flow has the counts of the run, and what enters a block leaves it', () => {
  const { nodes, edges, groups } = graph('samples/add-single.s', '--graph', 'control-flow:add_single');
  assert.equal(groups.length, 1);
  assert.equal(
    sum(nodes.map(({ count, addresses }) => count * addresses.length)),
    analyze(['samples/add-single.s']).run.instructions,
  );
  const taken = (edge) => Number(edge.detail.replace(/\D/g, ''));
  nodes
    .slice(1)
    .forEach(({ count }, index) => assert.equal(sum(edges.filter(({ to }) => to === index + 1).map(taken)), count));
  assert.equal(edges.filter(({ carried }) => carried).length, 1);
});

test('a function of thousands of blocks starts folded', () => {
  const path = kernel(
    'branchy',
    Array.from({ length: 3000 }, (_, index) => `if BLOCKID < ${index % 2}\nNOP\nendif`).join('\n'),
  );
  const { nodes } = graph(path, '--graph', 'control-flow:branchy');
  assert.ok(nodes.length <= 16 && nodes.every(({ folded }) => folded));
  assert.ok(graph(path, '--graph', 'control-flow:branchy', '--open', nodes[3].id).nodes.length > nodes.length);
});

test('the command writes SVG and DOT, lists what it can draw, and names what it cannot', () => {
  const picture = scratch('graph.svg');
  assert.equal(pipescope(['graph', 'samples/mixed.s', '-o', picture]).status, 0);
  assert.match(readFileSync(picture, 'utf8'), /^<svg [^]*>Cube core<[^]*<\/svg>\n$/);
  assert.match(pipescope(['graph', 'samples/mixed.s']).stdout, /^digraph [^]*subgraph cluster_[^]*n\d+ -> n\d+/);
  assert.match(
    pipescope(['graph', 'samples/mixed.s', '--list']).stdout,
    /control-flow:0x0 [^]*cube\.loop0 +Loop of 6 trips/,
  );
  assert.match(refusal(['graph', 'samples/mixed.s', '--graph', 'dependencies:99']), /no graph named "dependencies:99"/);
  assert.match(refusal(['graph', 'samples/mixed.s', '--format', 'png']), /json, svg or dot/);
});

test('the breakdown sums to the total, and so does the time of each lane', () => {
  for (const name of ['add-single', 'matmul', 'mixed']) {
    const requests = [{ query: 'analyze' }, { query: 'critical_path' }, { query: 'idle' }];
    const [{ run, breakdown }, path, idle] = query(requests, { files: [`samples/${name}.s`] });
    assert.equal(sum(breakdown.parts.map(({ cycles }) => cycles)), run.cycles);
    assert.ok(breakdown.perfect_overlap.cycles < run.cycles);
    assert.equal(path.columns.end.at(-1), run.cycles);
    assert.ok(path.columns.start.every((start, step) => start >= (path.columns.end[step - 1] ?? 0)));
    for (const { parts } of idle.lanes)
      assert.ok(Math.abs(sum(parts.map(({ cycles }) => cycles)) - run.cycles) <= parts.length);
  }
});

test('the roofline counts the work of the launch, and no run is above it', () => {
  const [vector] = analyze(['samples/add-single.s']).rooflines;
  assert.deepEqual(
    [vector.operations, vector.per_byte, vector.peak_per_cycle, vector.roof],
    [8 * 8 * 8192, 1 / 12, 8 * 64, 'memory'],
  );
  const {
    rooflines: [cube],
    run,
  } = analyze(['samples/matmul.s']);
  assert.deepEqual([cube.operations, cube.peak_per_cycle], [run.macs, run.blocks * 4096]);
  for (const line of [vector, cube])
    assert.ok(line.per_cycle <= Math.min(line.peak_per_cycle, line.per_byte * line.l2_bytes_per_cycle));
});

test('peak use is what the kernel reserves, and a buffer is held from its write to its last read', () => {
  const peak = (name) =>
    analyze([`samples/${name}.s`]).buffers.map(({ memory, peak_bytes: bytes }) => [memory, bytes / 1024]);
  assert.deepEqual([peak('add-single'), peak('add-double')], [[['UB', 96]], [['UB', 192]]]);
  const [, map, refused] = query([{ query: 'analyze' }, { query: 'buffer_map' }, { query: 'buffer_map', core: 8 }], {
    files: ['samples/add-single.s'],
  });
  const { kind, low, high, start, end } = map.columns;
  const ofX = (name) =>
    kind.flatMap((code, index) =>
      map.kinds[code] === name && low[index] === 0 && high[index] >= 32768 ? [index] : [],
    );
  assert.equal(ofX('write').length, 8);
  assert.deepEqual(
    ofX('held').map((index) => start[index]),
    ofX('write').map((index) => end[index]),
  );
  assert.deepEqual(
    ofX('held').map((index) => end[index]),
    ofX('read').map((index) => end[index]),
  );
  assert.match(JSON.stringify(refused.error), /core/);
});

test('a buffer map falls back from a core or a cycle that the launch does not have', () => {
  const maps = [
    { core: 7, from: 3000 },
    { core: 8, from: 1e9 },
  ].map((wanted) => ({ query: 'buffer_map', fallback_core: 1, ...wanted }));
  const [, kept, gone] = query([{ query: 'analyze' }, ...maps], { files: ['samples/add-single.s'] });
  assert.deepEqual([kept.core, kept.from, kept.is_later], [7, 3000, true]);
  assert.deepEqual([gone.core, gone.from, gone.is_later], [1, 0, false]);
  assert.ok(gone.columns.kind.length > 0);
});

test('real kernels fit one screen at full size', needsCorpus, () => {
  const expected = { 'llm4-add': 'VADD ×16', 'pypto-q-proj': 'MMAD ×32', 'csl-matmul-add-c2v-r64': 'UB → C ×64' };
  for (const [name, node] of Object.entries(expected)) {
    const drawn = graph(...realCase(name).args);
    assert.ok(nodesOf(drawn).includes(node), name);
    assert.ok(
      drawn.width <= 1280 && drawn.height <= 360 && drawn.nodes.length <= 16,
      `${name} is ${drawn.width} × ${drawn.height}`,
    );
  }
});
