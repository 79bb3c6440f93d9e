import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query, scratch } from '../../engine/tests/support/pipescope.mjs';
import { RANGES } from '../lib/ranges.ts';

const KERNEL = [
  scratch('empty.s', '.kernel empty, vector\nEND'),
  scratch('empty.json', '{"blocks": 1, "args": [{"buffer": "tiling"}]}'),
];
const TASKS = ['samples/task-graph/program.json'];
const FUSED = ['samples/fused.json', 'samples/fused.s'];

const analyze = (setup) => ({ query: 'analyze', setup });
const plan = (members) => ({
  query: 'buffer_plan',
  plan: { chip: '910B', buffers: [{ name: 'x', shape: '8' }], ...members },
});

// For each range: files, and a request that holds such a number.
const USES = {
  blocks: [KERNEL, (blocks) => analyze({ edits: { blocks } })],
  matmulSize: [KERNEL, (size) => analyze({ edits: { matmul: `${size}x16x16` } })],
  mhz: [KERNEL, (mhz) => analyze({ edits: { mhz } })],
  busyCores: [KERNEL, (cube) => analyze({ edits: { busy_cores: { cube } } })],
  taskCores: [TASKS, (count) => analyze({ cube_cores: count })],
  schedulers: [TASKS, (count) => analyze({ scheduler: { count } })],
  overheadCycles: [TASKS, (cycles) => analyze({ scheduler: { setup_cycles: cycles } })],
  mergeThreshold: [TASKS, (count) => analyze({ merge_threshold: count })],
  stream: [FUSED, (stream) => analyze({ fusion: { kernels: [{ stream }] } })],
  microseconds: [FUSED, (flush) => analyze({ fusion: { costs: { flush } } })],
  tileSize: [[], (value) => plan({ variables: [{ name: 'M', value }] })],
  queueDepth: [[], (depth) => plan({ buffers: [{ name: 'x', shape: '8', depth }] })],
};

for (const [name, { min, max, step }] of Object.entries(RANGES))
  test(`a box for ${name} takes what the engine takes`, () => {
    const [files, request] = USES[name];
    const answers = query([min - 1, min, min + 0.5, max, max + 1].map(request), { files, builds: ['optimised'] });
    assert.deepEqual(
      answers.map(({ failed }) => !failed),
      [false, true, step === 'any', true, false],
    );
  });
