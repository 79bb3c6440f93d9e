// Advice is followed by editing the kernel, and must give what it promised.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { debugKernel, SOURCE } from './support/debug_kernel.mjs';
import {
  analyze,
  corpus,
  needsCorpus,
  needsShared,
  printed,
  readTable,
  scratch,
  shared,
} from './support/pipescope.mjs';

let written = 0;
const quick = { builds: ['optimised'] };
const kernel = (body, blocks = 40) =>
  scratch(
    `advice${written++}.s`,
    `.chip Ascend910B3\n.arg x\n.arg y\n.blocks ${blocks}\n.kernel k, vector\n.buffer a, UB, 65536\n.buffer b, UB, 65536\n${body.replaceAll('; ', '\n')}\nEND\n`,
  );
const withSetup = (setup) => ['--setup', JSON.stringify(setup)];
const adviceOf = ({ findings }) => findings.filter(({ severity }) => severity === 'advice');

function assertPromiseKept(before, after, rule) {
  const [first] = adviceOf(before);
  assert.equal(first?.rule, rule, JSON.stringify(adviceOf(before)));
  assert.deepEqual(
    after.findings.filter(({ severity }) => severity !== 'advice'),
    [],
  );
  const achieved = before.run.cycles - after.run.cycles;
  assert.ok(Math.abs(first.gain_cycles - achieved) <= achieved / 5, `promised ${first.gain_cycles}, got ${achieved}`);
  return first;
}

const pipeline = (extra, tiles = 16) => `
  let first = BLOCKID * ${tiles * 16384}; set_flag MTE3, MTE2, 0; set_flag MTE3, MTE2, 1
  for tile in 0..${tiles}; let half = tile & 1; let slot = half * 16384
    wait_flag MTE3, MTE2, half; copy a + slot, x + first + tile * 16384, 16384; sync MTE2, VECTOR, half
    vec_exp.f32 a + slot, a + slot, 4096; sync VECTOR, MTE3, half
    copy y + first + tile * 16384, a + slot, 16384; set_flag MTE3, MTE2, half
    ${extra}
  endfor; wait_flag MTE3, MTE2, 0; wait_flag MTE3, MTE2, 1`;
const column = (load) => `let total = 0; let value = 0; ${load}
  for row in 0..256; LD.b32 value, [source], 256; let total = total + value; endfor`;
const work = (rounds) => `for i in 0..${rounds}; vec_exp.f32 b, a, 8192; endfor`;
const scaled = (inside, outside) =>
  `${outside}; for i in 0..32; ${inside}; vec_exp.f32 b, a, 4096; sync VECTOR, MTE2; endfor`;
const LOAD = 'copy a, x, 16384; sync MTE2, VECTOR';
const rows = (repeats, mask) =>
  `let mask = ${mask}; MOVEMASK mask; let to = b; let from = a; let control = ${(BigInt(repeats) << 56n) | 0x10001n}
  for i in 0..40; VEXP.f32 to, from, control; endfor; let mask = -1; MOVEMASK mask`;

for (const [rule, before, after] of [
  ['needless-flag', kernel(pipeline('sync MTE3, MTE2, 3'), 4), kernel(pipeline(''), 4)],
  ['needless-barrier', kernel(pipeline('barrier ALL'), 4), kernel(pipeline(''), 4)],
  [
    'scalar-bound',
    kernel(column('let source = x + BLOCKID * 65536')),
    kernel(column('copy a, x + BLOCKID * 65536, 65536; sync MTE2, SCALAR; let source = SYS_VA_BASE + 0x80000')),
  ],
  ['repeated-reads', kernel(scaled(LOAD, '')), kernel(scaled('', LOAD))],
  ['few-lanes', kernel(rows(240, 255)), kernel(rows(30, -1))],
  ['idle-cores', kernel(work(1000), 8), kernel(work(200), 40)],
  ['unbalanced-cores', kernel(work(200), 41), kernel(work(205), 40)],
]) {
  test(`following ${rule} gives its gain within a fifth`, () => {
    assertPromiseKept(analyze([before]), analyze([after]), rule);
  });
}

test('the costly flag pair is named by its line, and the useful ones are not', () => {
  const path = kernel(pipeline('sync MTE3, MTE2, 3'), 4);
  const [first] = adviceOf(analyze([path]));
  assert.deepEqual([first.addresses.length, first.source.text], [2, 'sync MTE3, MTE2, 3']);
  assert.match(printed(['analyze', path]), /advice\d+\.s:\d+: sync MTE3, MTE2, 3/);
});

test('advice that gains under 1% is left out, but its what-if still opens', () => {
  const path = kernel(`copy a + 32768, x, 64; sync MTE2, MTE3; ${work(400)}`);
  assert.deepEqual(analyze([path]).findings, []);
  assert.deepEqual(analyze([path, ...withSetup({ what_if: 'needless-flag' })]).what_if.ids, ['needless-flag']);
});

test('a long launch is simulated in part, and gains about what the whole does', () => {
  const path = kernel(pipeline('sync MTE3, MTE2, 3', 6000), 4);
  const [part, whole] = [[], withSetup({ checks: 'thorough' })].map((setup) => analyze([path, ...setup], quick));
  const [sampled, exact] = [part, whole].map(({ findings }) => findings.find(({ rule }) => rule === 'needless-flag'));
  assert.deepEqual([sampled.is_sampled, exact.is_sampled], [true, undefined]);
  assert.deepEqual([part.checks.can_do_more, whole.checks.can_do_more], [true, false]);
  assert.ok(Math.abs(sampled.gain_cycles / exact.gain_cycles - 1) < 0.05);
});

test('the floor counts each byte once, and only a launch near it is done', () => {
  const again = analyze([kernel(scaled(LOAD, ''))]).floor;
  assert.deepEqual([again.bytes, again.bound, again.is_done], [16384, 'vector', false]);
  const { floor, run, checks } = analyze([kernel(pipeline('', 400))], quick);
  assert.deepEqual([floor.bytes, floor.bound, floor.is_done], [2 * 40 * 400 * 16384, 'memory', true]);
  assert.ok(floor.cycles < run.cycles && /it is done/.test(floor.sentence) && !checks.no_advice);
  assert.match(
    analyze([
      kernel(
        'copy a, x, 512; sync MTE2, VECTOR; vec_exp.f32 b, a, 128; sync VECTOR, MTE3; copy y + BLOCKID * 512, b, 512',
      ),
    ]).checks.no_advice,
    /so short/,
  );
});

test("a compiled kernel's finding names the author's line and the call there, and quotes it", () => {
  const { path } = debugKernel();
  const { source } = analyze([path]).findings[0];
  assert.deepEqual([source.line, source.call, source.text], [5, 'DataCopy', undefined]);
  const name = source.file.split('/').at(-1);
  assert.match(analyze([path, scratch(name, SOURCE)]).findings[0].source.text, /^DataCopy\(xLocal/);
});

test('the kernels of known slowdowns get the advice that mends them', needsShared, () => {
  const folder = (name) => shared('faults', 'kernels', name);
  const run = (input, launch) => analyze([input, '--launch', folder(launch)], quick);
  const slow = readTable(folder('checks.tsv')).filter(({ expect }) => expect.startsWith('advice:'));
  assert.ok(slow.length >= 3);
  for (const { input, launch, expect, rule } of slow) {
    const before = run(folder(input), launch);
    const first = assertPromiseKept(before, run(folder(input.replace('.s', '-ok.s')), launch), rule);
    assert.ok((100 * first.gain_cycles) / before.run.cycles >= Number(expect.split(':')[1]));
  }
});

test('the larger tiles advised to real kernels give their gain within a fifth', needsCorpus, () => {
  for (const [name, ...inputs] of [
    ['CenZhihan_LLM4AscendC/AddCustom.4becc8.run', 'x=float32:4096', 'y=float32:4096'],
    ['wendy12022_mycode/SigmoidCustom.7f9380.run', 'x=float16:8x2048'],
  ]) {
    const args = [corpus(name), ...inputs.flatMap((input) => ['--input', input])];
    const first = assertPromiseKept(
      analyze(args, quick),
      analyze([...args, '--set', 'tileNum=1'], quick),
      'scalar-bound',
    );
    assert.match(first.remedy, /larger tiles/);
  }
});

test('real launches are told of their scalar stores, repeated products and calls', needsCorpus, () => {
  const real = (folder, name) => {
    const { elf } = readTable(shared(folder, 'cases.tsv')).find((row) => row.name === name);
    return analyze([corpus(elf), '--launch', shared(folder, `${name}.launch.json`)], quick);
  };
  assert.match(adviceOf(real('cases', 'ay1-eye-scalar-stores'))[0].message, /^Scalar stores write y/);
  assert.match(real('timed', 'evo-bmm').findings[0].message, /160 products for 128/);
  const { source } = adviceOf(real('cases', 'hamming-topk'))[0];
  assert.deepEqual([source.line, source.call], [567, 'DataCopyPad']);
  assert.match(adviceOf(real('cases', 'pypto-copy-hidden'))[0].remedy, /pl\.pipeline/);
  for (const name of ['wendy-sigmoid', 'yunshan-matmul-prelu'])
    assert.deepEqual(
      adviceOf(real('cases', name)).filter(({ rule }) => rule.startsWith('needless')),
      [],
    );
});
