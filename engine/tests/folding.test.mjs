// Folding must change nothing but the wait (docs/folding.md).
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertClean, assertFinds, check } from './support/checked_kernels.mjs';
import { analyze, needsCorpus, printed, query, realCase, root, scratch } from './support/pipescope.mjs';
import { randomKernel } from './support/random_kernels.mjs';

const QUICK = { builds: ['optimised'] };
const SEEDS = Number(process.env.PIPESCOPE_FOLDING_SEEDS ?? 60);

const withFolding = (args, folding, options = QUICK) =>
  analyze([...args, '--setup', JSON.stringify({ folding })], options);

function filesOf(seed) {
  const { text, launch } = randomKernel(seed);
  return [scratch(`random${seed}.s`, text), '--launch', scratch(`random${seed}.json`, JSON.stringify(launch))];
}

// Example events may be those of another trip.
const findingsOf = ({ findings }) => findings.map((finding) => ({ ...finding, events: undefined }));
const faultsOf = (report) => findingsOf(report).filter(({ severity }) => severity !== 'advice');
const TOTALS = [
  'outcome',
  'instructions',
  'gm_read_bytes',
  'gm_write_bytes',
  'gm_scalar_write_bytes',
  'macs',
  'data_branches',
];
const totalsOf = ({ run, tensors, incomplete }) => [TOTALS.map((key) => run[key]), tensors, incomplete];

function assertSame(folded, stepped, title) {
  assert.equal(stepped.run.folded_instructions, undefined, title);
  assert.deepEqual(totalsOf(folded), totalsOf(stepped), title);
  assert.deepEqual(faultsOf(folded), faultsOf(stepped), title);
  assert.ok(Math.abs(folded.run.cycles / stepped.run.cycles - 1) <= 0.005, title);
}

const resized = (name, sizes, blocks) =>
  scratch(
    `${Object.values(sizes).join('-')}-${blocks}-${name}`,
    Object.entries(sizes)
      .reduce(
        (text, [key, value]) => text.replace(new RegExp(`^${key} = \\d+`, 'm'), `${key} = ${value}`),
        readFileSync(join(root, 'samples', name), 'utf8'),
      )
      .replace(/^\.blocks.*/m, `.blocks ${blocks}`),
  );

test('on random programs, folding changes no finding and no total', () => {
  const [rules, counts] = [new Set(), { folded: 0, exact: 0 }];
  for (let seed = 0; seed < SEEDS; seed++) {
    const [folded, stepped] = ['always', 'off'].map((folding) => withFolding(filesOf(seed), folding));
    assertSame(folded, stepped, `seed ${seed}`);
    counts.folded += folded.run.folded_instructions > folded.run.instructions / 2;
    folded.findings.forEach(({ rule }) => rules.add(rule));
    if (folded.run.leapt_cycles) continue;
    counts.exact++;
    assert.equal(folded.run.cycles, stepped.run.cycles, `seed ${seed}`);
    assert.deepEqual(findingsOf(folded), findingsOf(stepped), `seed ${seed}`);
  }
  assert.ok(counts.folded > SEEDS / 2 && counts.exact > SEEDS / 2, JSON.stringify(counts));
  for (const rule of [
    'race',
    'out-of-bounds',
    'unwritten-output',
    'unwritten-read',
    'flag-overflow',
    'cache-line-sharing',
  ])
    assert.ok(rules.has(rule), rule);
});

test('every build folds alike, and each event has the addresses of its own trip and block', () => {
  for (const seed of [0, 9, 10]) withFolding(filesOf(seed), 'always', {});
  const file = resized('mixed.s', { ROUNDS: 24 }, 5);
  const [folded, stepped] = ['always', 'off'].map((folding) =>
    printed(['export', file, '--setup', JSON.stringify({ folding })], QUICK),
  );
  assert.match(stepped, /residual\+0x/);
  assert.ok(folded === stepped);
});

test('a graph counts the trips that are left out', () => {
  const file = resized('add-double.s', { TILES: 5000 }, 2);
  const [folded, stepped] = ['always', 'off'].map(
    (folding) =>
      query(
        [
          { query: 'analyze', setup: { folding } },
          { query: 'graph', graph: 'dependencies' },
        ],
        { files: [file], ...QUICK },
      )[1],
  );
  assert.match(JSON.stringify(folded), /Loop of 5,000 trips/);
  assert.deepEqual(
    folded.nodes.map(({ label }) => label),
    stepped.nodes.map(({ label }) => label),
  );
});

test('leaps over trips, joint rounds and blocks stay within half a percent, and their shares add up', () => {
  const files = [
    resized('add-double.s', { TILES: 2500 }, 40),
    resized('mixed.s', { ROUNDS: 3000 }, 20),
    resized('add-double.s', { TILES: 8 }, 9000),
  ];
  for (const file of files) {
    const [folded, stepped] = [analyze([file], QUICK), analyze([file, '--step'], QUICK)];
    assertSame(folded, stepped, file);
    assert.ok(folded.run.leapt_cycles > folded.run.cycles / 3, file);
    const shares = folded.breakdown.parts.reduce((sum, { cycles }) => sum + cycles, 0);
    assert.ok(Math.abs(shares / folded.run.cycles - 1) < 1e-4, file);
  }
});

const copyTiles = (tiles, more = '') =>
  `for i in 0..${tiles}; let at = (BLOCKID * ${tiles} + i) * 256; copy a, x + at, 256; barrier ALL; ${more} copy y + at, a, 256; barrier ALL; endfor`;
const tensors = (rows) => ({ x: `input f32 ${rows}x64`, y: `output f32 ${rows}x64` });

test('a launch of billions of instructions ends fully checked', () => {
  const report = check(copyTiles(5_000_000), tensors(200_000_000), { blocks: 40, ...QUICK });
  assertClean(report);
  assert.deepEqual(report.incomplete ?? [], []);
  assert.equal(report.run.gm_write_bytes, 200_000_000 * 256);
});

test('one trip of one block that differs is found', () => {
  const once = 'if i == 70001; if BLOCKID == 33; let at = at - 256; endif; endif;';
  const { findings } = check(copyTiles(100_000, once), tensors(4_000_000), { blocks: 40, ...QUICK });
  assert.match(findings.find(({ rule }) => rule === 'unwritten-output').message, /y\[3370001, 0:64\]/);
});

test('the furthest block of many that share one execution is the one that is out of bounds', () => {
  const report = check(copyTiles(100), tensors(299_999), { blocks: 3000, ...QUICK });
  assert.ok(report.run.folded_instructions > 0);
  assertFinds(report, 'out-of-bounds', 'error', /block 2999 vector writes y\[299999, 0:64\]/);
});

test('bytes that a folded loop wrote are read back as it wrote them', () => {
  const code = (value) =>
    `for i in 0..200000; let at = w + i * 4; ST.b32 i, [at, 0]; endfor; let at = w + 600000; LD.b32 at, [at, 0]; if at != ${value}; TRAP; endif`;
  const outcomes = [150_000, 0].map((value) => check(code(value), { w: '' }, { blocks: 1, ...QUICK }).run.outcome);
  assert.deepEqual(outcomes, ['ends', 'fault']);
});

test('a zoom has the events of a trip and of a block that the first timeline leaps over', () => {
  for (const [file, block] of [
    [resized('add-double.s', { TILES: 20_000 }, 40), 7],
    [resized('add-double.s', { TILES: 8 }, 9000), 6000],
  ]) {
    const cycle = Math.round(analyze([file], QUICK).run.cycles * (block === 7 ? 0.7 : 0));
    const setup = JSON.stringify({ zoom: { block, cycle } });
    const rows = (...more) =>
      printed(['export', file, '--format', 'csv', '--setup', setup, '--timeline', 'zoom', ...more], QUICK).split('\n');
    const [heading, ...events] = rows().map((row) => row.split(','));
    const starts = events
      .filter((row) => row[heading.indexOf('label')]?.startsWith('"VADD'))
      .map((row) => Number(row[heading.indexOf('start_cycle')]));
    assert.ok(starts.length >= 8, heading.join());
    assert.ok(cycle === 0 || Math.abs(starts[0] / cycle - 1) < 0.001, `${starts[0]} for ${cycle}`);
  }
  const { notes } = analyze([join(root, 'samples/add-double.s'), '--setup', '{"zoom": {"block": 8}}'], QUICK);
  assert.ok(notes.includes('There is no block 8 to zoom into.'));
});

test('real kernels fold to what stepping gives', needsCorpus, () => {
  for (const name of [
    'llm4-bmm-256x384x320',
    'yunshan-matmul-prelu',
    'csl-matmul-add-c2v-r64',
    'ptoisa-ring-attn-t256-d64',
    'hamming-topk',
    'ay1-eye-scalar-stores',
    'tilelang-gemm-8192x1024x8192',
  ]) {
    const { args } = realCase(name);
    const [folded, stepped] = ['always', 'off'].map((folding) => withFolding(args, folding));
    assertSame(folded, stepped, name);
  }
});
