// The engine reads what setup.schema.json and launch.schema.json declare, no more and no less.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { LAUNCH, sample } from './support/input_sets.mjs';
import { SAMPLE_OPERATOR } from './support/operators.mjs';
import { needsShared, query, realCases } from './support/pipescope.mjs';
import { launchTable, MODEL_LAUNCHES } from './support/profiles.mjs';
import { SCALE } from './support/pypto.mjs';
import { assertFits, declaredMembers, misfits, unusedMembers } from './support/schemas.mjs';
import { TILED_STRUCT, tiledKernel, words } from './support/tiled_kernel.mjs';

const NATIVE = { builds: ['optimised'] };
const FILES = {
  kernel: [assembled(tiledKernel(), NATIVE)],
  operator: [SAMPLE_OPERATOR],
  measured: [launchTable('op_summary.csv', MODEL_LAUNCHES)],
  tasks: ['samples/task-graph'],
  fusion: ['samples/fused.json', 'samples/fused.s'],
};

const answersTo = (kind, setups) =>
  query(
    setups.map((setup) => ({ query: 'analyze', setup })),
    { files: FILES[kind], ...NATIVE },
  );

// A setup with this value at a path such as "fusion.kernels[].stream".
const setupWith = (path, value) =>
  (path.match(/\w+|\[\]/g) ?? []).reduceRight((inner, step) => (step === '[]' ? [inner] : { [step]: inner }), value);

// Left out are `constants`, which takes any name at first, and the inside of `fields`, which are arguments again.
function listed(paths) {
  const plain = new Set(paths.map((path) => path.replaceAll('[]', '')));
  return [...plain].filter((path) => !/^constants\.|\.fields\./.test(path)).sort();
}

// The engine refuses a member that it does not read, and lists those that it does.
test('each object has the members that the engine reads', () => {
  const declared = declaredMembers('setup').map(([path]) => path);
  const holders = ['', ...declared];
  const probes = holders.map((path) => setupWith(path, { qqqqqqqq: 1 }));
  const read = ['kernel', 'fusion'].flatMap((kind) =>
    answersTo(kind, probes).flatMap(({ error = '' }, index) => {
      const names = error.match(/"qqqqqqqq"; (?:it may have|there are) (.*)/)?.[1].split(', ') ?? [];
      return names.map((name) => (holders[index] ? `${holders[index]}.${name}` : name));
    }),
  );
  assert.deepEqual(listed(read), listed(declared));
});

const [, { lines }] = query([{ query: 'analyze' }, { query: 'code' }], { files: FILES.kernel, ...NATIVE });
const BRANCH = lines.findLast(({ target }) => target).address;
const TILING = words(64, 2).toString('hex');
const CONDITIONS = { blocks: 2, blocks_assumed: true, l2: 'warm', mhz: 1500.5, busy_cores: { cube: 1, vector: 2.5 } };
const SCALARS = ['u8', 'i8', 'u16', 'i16', 'u32', 'i32', 'u64', 'i64', 'f32', 'f64'].map((type) => ({ [type]: 1 }));

const X = { name: 'x', dtype: 'float32', shape: [2], format: 'ND', values: [1, 2] };

const EXAMPLES = {
  kernel: [
    { kernel: 'tiled', chip: '910B3', mhz: 1650, instruction_limit: '0x10000', checks: 'thorough' },
    { constants: 'simulator', what_if: 'no-double-buffering:UB' },
    { constants: { set: 'board', read_latency: 500 }, what_if: ['no-double-buffering:UB'] },
    {
      launch_name: 'mine',
      launch: {
        version: 1,
        kernel: 'tiled',
        chip: '910B3',
        entry: 'launch',
        partial: true,
        ...CONDITIONS,
        branches: [{ address: BRANCH, taken: false }],
        args: [
          { buffer: 'x', role: 'input', dtype: 'float16', shape: [8], is_shape_inferred: true },
          { buffer: 'y', fields: [{ u32: '7' }] },
          { buffer: 'tiling', hex: TILING },
          { name: 'late', offset: 64, u32: 1, assumed: true },
          ...SCALARS,
        ],
      },
    },
    { edits: { tiling: TILING, tiling_name: 't.bin', ...CONDITIONS, branches: { [BRANCH]: 'data' } } },
    { edits: { tensors: { arg0: { dtype: 'float16', shape: [8], role: 'input' }, arg1: { shape: '2x4' } } } },
    {
      edits: { struct: TILED_STRUCT, struct_name: 't.h', struct_type: 'Tiling', values: { tiles: 2, tileBytes: '64' } },
    },
    { edits: { matmul: '16x?x32' }, instruction_limit: 1000 },
    { folding: 'off', zoom: { block: 0, cycle: 100 } },
  ],
  operator: [
    { launch: { op: 'LeakyReluSample', inputs: [X], outputs: [{ ...X, name: 'y' }], attrs: { slope: 0.5 } } },
    { shapes: { inputs: { x: X }, outputs: { y: { ...X, name: 'y' } }, attrs: { slope: '0.5' } } },
    { data: { inputs: { x: { dtype: 'float32', shape: [64], low: 0, high: 2 } }, outputs: { y: [{ shape: '64' }] } } },
    { data: { expect: {}, seed: 7, rtol: 0.1, atol: 0, saturate: true } },
    { shapes: { inputs: { x: [X] }, outputs: { y: [{ ...X, name: 'y' }] } } },
  ],
  measured: [{ kernel: 'Gate', launch_group: 2, mhz: 1800 }],
  tasks: [
    { cube_cores: 2, vector_cores: 4, time_source: 'tile-ops', ticks_per_microsecond: 50, merge_threshold: 2 },
    { scheduler: { count: 2, setup_cycles: 0, poll_cycles: 1, edge_cycles: 2, dispatch_cycles: '3' } },
    { scheduler: 'none', leaf: SCALE },
  ],
  fusion: [
    {
      fusion: {
        options: 'split-mode=2',
        options_name: 'mine',
        path: 'ge',
        kernels: [null, { stream: 1, microseconds: 4.2 }],
      },
    },
    { fusion: { options: { split_mode: 2 }, release: '2026-05', kernels: ['fused.s', { kernel: 'fused.s' }] } },
    { fusion: { costs: { launch_gap: 1, flush: 1, barrier: 1, preload: 1, miss: 1, contention: 1 } } },
    { fusion: { costs: { marked_overlap: 0.5, unknown_kernel: 0 } } },
  ],
};

test('the engine and the schema both take setups that use every member', () => {
  const used = [];
  for (const [kind, setups] of Object.entries(EXAMPLES)) {
    const reports = answersTo(kind, setups);
    reports.forEach((report, index) =>
      assert.equal(report.host ? 'operator' : report.subject?.kind, kind, `${index}: ${report.error}`),
    );
    const again = { subject: reports[0].subject.id };
    assert.equal(answersTo(kind, [again])[0].subject.id, again.subject);
    used.push(...setups, again);
  }
  for (const setup of used) assertFits('setup', setup, JSON.stringify(setup));
  assert.deepEqual(unusedMembers('setup', used), []);
});

test('they both refuse what is wrong', () => {
  const WRONG = {
    kernel: [
      { check: 'off' },
      { checks: 'all' },
      { instruction_limit: 0 },
      { constants: { read_latency: 'long' } },
      { edits: { tiling: 'abc' } },
      { edits: { branches: { [BRANCH]: 'left' } } },
      { launch: { version: 2 } },
      { launch: { blocks: 0 } },
      { launch: { args: [{ u32: 1.5 }] } },
      { launch: { args: [{ buffer: 'x', fields: [{ hex: 'abc' }] }] } },
    ],
    tasks: [{ scheduler: 'free' }, { scheduler: { count: 1.5 } }, { time_source: 'unknown' }],
    fusion: [{ fusion: { costs: { flush: -1 } } }, { fusion: { kernels: [7] } }, { fusion: { release: '2025' } }],
  };
  for (const [kind, setups] of Object.entries(WRONG))
    answersTo(kind, setups).forEach(({ failed }, index) => {
      const title = JSON.stringify(setups[index]);
      assert.equal(failed, 'input', title);
      assert.notDeepEqual(misfits('setup', setups[index]), [], title);
    });
});

test("a review's setup is held to the same schema", () => {
  const review = (setup) => ({ model: '', main: { files: [{ path: 'a', bytes: 1 }], setup, figures: {} } });
  assert.deepEqual(misfits('review', review({ launch: LAUNCH })), []);
  assert.deepEqual(misfits('review', review({ launch: { block: 1 } })), ['/main/setup/launch/block is not declared']);
});

test('the launches that the engine writes fit', () => {
  const names = ['add-single.s', 'add-950.s', 'matmul.s', 'mixed.s'];
  const carried = query(
    names.map((name) => ({ query: 'assemble', text: sample(name), listing: false })),
    NATIVE,
  );
  carried.forEach(({ launch }, index) => assertFits('launch', launch, names[index]));
  for (const setup of EXAMPLES.kernel) {
    const [, { launch }] = query([{ query: 'analyze', setup }, { query: 'launch' }], {
      files: FILES.kernel,
      ...NATIVE,
    });
    assertFits('launch', launch, JSON.stringify(setup));
  }
});

test('so do real launches', needsShared, () => {
  for (const { name, launch } of realCases()) assertFits('launch', JSON.parse(readFileSync(launch, 'utf8')), name);
});
