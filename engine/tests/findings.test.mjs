// Each rule on a small kernel that breaks it, and on a near one that does not.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { analyze, pipescope, query, refusal, root, scratch } from './support/pipescope.mjs';

const HEAD = '.chip Ascend910B3\n.arg x\n.arg y\n';
const BUFFERS = '.buffer a, UB, 32768\n.buffer b, UB, 32768\n';
let written = 0;
const source = (text) => scratch(`kernel${written++}.s`, text);
const vectorKernel = (body, head = '.blocks 40') =>
  source(`${HEAD}${head}\n.kernel k, vector\n${BUFFERS}${body.replaceAll('; ', '\n')}\nEND\n`);
const check = (body, head) => analyze([vectorKernel(body, head)]);
const only = ({ findings }, rule) => {
  const found = findings.filter((finding) => finding.rule === rule);
  assert.equal(found.length, 1, `${rule} among ${JSON.stringify(findings.map(({ message }) => message))}`);
  return found[0];
};
const lacks = ({ findings }, rule) =>
  assert.deepEqual(
    findings.filter((finding) => finding.rule === rule),
    [],
  );
const faults = ({ findings }) => findings.filter(({ severity }) => severity !== 'advice').map(({ rule }) => rule);
const withSetup = (setup) => ['--setup', JSON.stringify(setup)];
const sample = (name) => join(root, 'samples', name);

test('a race names both instructions, the bytes and the flag that would order them', () => {
  const race = only(check('copy a, x, 1024; vec_relu.f32 b, a + 512, 256'), 'race');
  assert.equal(race.severity, 'error');
  assert.match(race.message, /^VECTOR \(VRELU.* may read 512 B of UB from 0x200 before MTE2 \(MOV_OUT_TO_UB/);
  assert.match(race.remedy, /HardEvent::MTE2_V/);
  assert.deepEqual([race.addresses.length, race.events.length, race.count], [2, 2, 40]);
  assert.deepEqual(faults(check('copy a, x, 1024; sync MTE2, VECTOR; vec_relu.f32 b, a + 512, 256')), []);
});

test('interleaved rows do not race, and a store read back from global memory does', () => {
  const rows = (offset) => `copy a, x, 32, rows=8, to_stride=64; copy y, a + ${offset}, 32, rows=8, from_stride=64`;
  lacks(check(rows(32)), 'race');
  assert.match(only(check(rows(64)), 'race').message, /224 B of UB/);
  assert.match(
    only(check('copy y + 64, a, 256; copy b, y, 256', '.blocks 1'), 'race').message,
    /192 B of GM from y\+0x40/,
  );
});

test('the unit flag orders the cube and fixpipe', () => {
  const product = (flag) =>
    analyze([
      source(`${HEAD}.kernel k, cube\n.buffer l, L0A, 512\n.buffer r, L0B, 512\n.buffer c, L0C, 1024
      matmul.f16 c, l, r, 16, 16, 16, unit_flag=${flag}\nstore_matrix.f32 y, c, 16, 16, unit_flag=${flag}\nEND\n`),
    ]);
  lacks(product(3), 'race');
  assert.match(only(product(0), 'race').remedy, /HardEvent::M_FIX/);
});

test('an overflow says by how many bytes', () => {
  lacks(check('copy a + 195584, x, 1024'), 'buffer-overflow');
  const overflow = only(check('let at = 195584 + BLOCKID / 39 * 96; copy a + at, x, 1024'), 'buffer-overflow');
  assert.match(overflow.message, /writes 96 bytes past the end of UB, which holds 192 KiB/);
  assert.deepEqual([overflow.severity, overflow.count], ['error', 1]);
});

test('a misaligned operand is an error', () => {
  const misaligned = only(check('let at = 16; vec_relu.f32 b, a + at, 64'), 'misaligned');
  assert.match(misaligned.message, /UB at 0x10, which is not a multiple of 32/);
  assert.equal(misaligned.severity, 'error');
});

test('a fill with a value from a tensor has a known address, whichever register holds the value', () => {
  for (const register of ['X0', 'X5']) {
    const { checks } = check(
      `let pointer = x; MOV X20, pointer; MOV X21, 0; MOV X22, 1; MOVK X22, 0x100, lane=3; LD.b32 ${register}, [X20, 0]; MOVEV.b32 X21, ${register}, X22`,
    );
    assert.doesNotMatch(checks.unchecked.join(), /address or a size from tensor contents/, register);
  }
});

test('what rests on tensor contents is a warning that says so', () => {
  const report = check('let pointer = x; LD.b64 pointer, [pointer, 0]; if pointer == 0; wait_flag MTE2, VECTOR; endif');
  assert.equal(only(report, 'deadlock').severity, 'warning');
  assert.match(only(report, 'deadlock').message, /rests on tensor contents/);
  assert.ok(report.checks.unchecked.some((sentence) => /followed one way only/.test(sentence)));
});

test('a hang lists its waits: a cycle, or a chain to a set that never comes', () => {
  const cycle = check(
    'wait_flag MTE3, VECTOR; set_flag VECTOR, MTE3; barrier ALL; wait_flag VECTOR, MTE3; set_flag MTE3, VECTOR',
  );
  assert.equal(only(cycle, 'deadlock').severity, 'error');
  assert.deepEqual(
    [cycle.checks.hang.is_cycle, ...cycle.checks.hang.waiters.map(({ pipe }) => pipe)],
    [true, 'VECTOR', 'MTE3'],
  );
  const [issued, behindBarrier] = cycle.checks.hang.waiters;
  assert.deepEqual([issued.unissued_lane, behindBarrier.event], [undefined, undefined]);
  assert.match(behindBarrier.reason, /hangs before it issues this wait/);

  const { hang } = check('wait_flag VECTOR, MTE3; wait_flag MTE2, VECTOR, 2; set_flag VECTOR, MTE3').checks;
  assert.deepEqual([hang.is_cycle, ...hang.waiters.map(({ pipe }) => pipe)], [false, 'MTE3', 'VECTOR']);
  assert.match(hang.waiters[1].reason, /event 2 from MTE2 to VECTOR, which nothing sets/);
});

test('a hang between cores crosses them, and is drawn', () => {
  const path = source(
    `${HEAD}.kernel k, cube\ncross_wait 1\ncross_set FIXP, 2\nEND\n.kernel k, vector\ncross_wait 2\ncross_set MTE3, 1\nEND\n`,
  );
  const [report, graph] = query([{ query: 'analyze' }, { query: 'graph', graph: 'deadlock' }], { files: [path] });
  assert.equal(only(report, 'deadlock').severity, 'error');
  assert.ok(report.checks.hang.is_cycle);
  assert.deepEqual(
    report.checks.hang.waiters.map(({ core }) => core),
    ['block 0 cube', 'block 0 vector 0'],
  );
  assert.deepEqual([graph.nodes.length, graph.edges.length], [2, 2]);
  assert.match(pipescope(['analyze', path]).stdout, /\+-> block 0 cube SCALAR/);
});

test('a tile that the cube core hands over with no flag is a warning', () => {
  const mixed = readFileSync(sample('mixed.s'), 'utf8');
  assert.deepEqual(faults(analyze([source(mixed)])), []);
  const report = analyze([source(mixed.replace(/^.*cross_.*FULL.*$/gm, ''))]);
  assert.deepEqual(faults(report), ['cross-core-race']);
  assert.match(report.findings[0].message, /^FIX_L0C_TO_OUT.* on block 0 cube writes 32 KiB from workspace/);
});

test('flags left set or set twice are warnings', () => {
  assert.deepEqual(faults(check('set_flag MTE2, VECTOR, 3')), ['flag-left-set']);
  const twice = (second) =>
    `set_flag MTE2, VECTOR, 0; set_flag MTE2, VECTOR, ${second}; wait_flag MTE2, VECTOR, 0; wait_flag MTE2, VECTOR, ${second}`;
  assert.deepEqual(faults(check(twice(0))), ['flag-reused']);
  assert.deepEqual(faults(check(twice(1))), []);
});

test('a vector barrier is missed where data needs it, and needless where none does', () => {
  assert.equal(only(check('vec_relu.f32 a, a, 64; vec_relu.f32 b, a, 64'), 'missing-barrier').severity, 'warning');
  assert.deepEqual(
    check('vec_relu.f32 a, a, 64; barrier VECTOR; vec_relu.f32 b, a, 64').findings.filter(({ rule }) =>
      /barrier/.test(rule),
    ),
    [],
  );
  assert.ok(
    only(check('vec_relu.f32 a, a, 8192; barrier VECTOR; vec_relu.f32 b, b, 8192', '.blocks 1'), 'needless-barrier')
      .gain_cycles > 0,
  );
});

test('of two barriers that do the same, only one is needless, and an event says which', () => {
  const path = vectorKernel(
    'vec_relu.f32 a, a, 64; barrier VECTOR; barrier VECTOR; vec_relu.f32 b, a, 64',
    '.blocks 1',
  );
  const [, { columns }] = query([{ query: 'analyze' }, { query: 'timeline' }], { files: [path] });
  const events = query([{ query: 'analyze' }, ...columns.start.map((_, event) => ({ query: 'event', event }))], {
    files: [path],
    builds: ['optimised'],
  }).filter(({ details }) => details?.some(({ name }) => name === 'Needed?'));
  const answers = events.map(({ details }) => details.find(({ name }) => name === 'Needed?').value);
  assert.match(answers[0], /No data needs it/);
  assert.match(answers[1], /Without it, VRELU/);
});

test("a needless flag's gain is what removing it gives", () => {
  const body = (flag) => `copy a, x, 32768; ${flag}; vec_exp.f32 b, b, 8192`;
  const before = check(body('sync MTE2, VECTOR'), '.blocks 1');
  const achieved = before.run.cycles - check(body(''), '.blocks 1').run.cycles;
  assert.ok(Math.abs(only(before, 'needless-flag').gain_cycles - achieved) < 0.05 * achieved);
});

test('an all-pipe barrier is narrowed to one flag, unless that is too little or it ends the kernel', () => {
  const wide = only(
    check(
      'copy y, b, 32768; copy y + 32768, b, 32768; copy a, x, 1024; barrier ALL; vec_exp.f32 a, a, 8192',
      '.blocks 1',
    ),
    'wide-barrier',
  );
  assert.match(wide.remedy, /HardEvent::MTE2_V/);
  const both = check('copy y, b, 32768; copy a, x, 1024; barrier ALL; vec_exp.f32 b, a, 8192; barrier ALL');
  lacks(both, 'wide-barrier');
  lacks(both, 'needless-barrier');
});

test('the gain of double buffering is within 10% of what the double-buffered sample achieves', () => {
  const [single, double] = ['add-single.s', 'add-double.s'].map((name) => analyze([sample(name)]));
  const achieved = single.run.cycles - double.run.cycles;
  const advice = only(single, 'no-double-buffering');
  assert.equal(single.findings[0], advice);
  assert.ok(Math.abs(advice.gain_cycles - achieved) <= 0.1 * achieved, `${advice.gain_cycles} against ${achieved}`);
  assert.match(advice.remedy, /They fit: 192 KiB/);
  lacks(double, 'no-double-buffering');
});

test('double buffering that would not fit says by how much', () => {
  const larger = readFileSync(sample('add-single.s'), 'utf8').replace('ELEMENTS = 8192', 'ELEMENTS = 10240');
  assert.match(only(analyze([source(larger)]), 'no-double-buffering').remedy, /overflow UB by 49,152 bytes/);
});

test('short, small and unaligned transfers', () => {
  const loop = (copy) => check(`for i in 0..32; ${copy}; barrier MTE2; endfor`, '.blocks 1');
  assert.match(
    only(loop('copy a, x, 32, rows=512, from_stride=4096'), 'short-bursts').message,
    /32-byte bursts, 512 at a time/,
  );
  assert.match(only(loop('copy a, x + i * 512, 512'), 'small-transfers').message, /only 512 B/);
  assert.match(only(loop('copy a, x + 32 + i * 32768, 32768'), 'unaligned-transfers').message, /x\+0x20/);
  assert.deepEqual(
    loop('copy a, x + i * 32768, 32768').findings.filter(({ rule }) => /transfers|bursts/.test(rule)),
    [],
  );
});

test('scalar work and bank conflicts are named when they bound the kernel', () => {
  const counted = 'let sum = 0; for i in 0..2000; let sum = sum * 3 + i; endfor';
  assert.ok(only(check(counted, '.blocks 1'), 'scalar-bound').gain_cycles > 0);
  const strided = (stride) =>
    check(
      `let to = b; let from = a; let control = ${(100n << 56n) | (BigInt(stride) << 16n) | 1n}; for i in 0..20; VABS.f32 to, from, control; endfor`,
    );
  assert.ok(only(strided(16), 'bank-conflicts').gain_cycles > 0);
  lacks(strided(17), 'bank-conflicts');
});

test('idle and unbalanced cores', () => {
  const work = (rounds, blocks) => check(`for i in 0..${rounds}; vec_exp.f32 b, a, 8192; endfor`, `.blocks ${blocks}`);
  assert.match(only(work(200, 8), 'idle-cores').message, /8 of the 40 vector cores/);
  assert.match(only(work(200, 41), 'unbalanced-cores').remedy, /multiple of the number of cores/);
  assert.match(only(work('10 + BLOCKID / 39 * 200', 40), 'unbalanced-cores').message, /block 39/);
  assert.deepEqual(
    work(200, 40).findings.filter(({ rule }) => /cores/.test(rule)),
    [],
  );
});

test('a what-if in the setup adds a schedule and leaves the rest', () => {
  const path = sample('add-single.s');
  const before = analyze([path]);
  const { what_if: id, gain_cycles: gain } = before.findings[0];
  const after = analyze([path, ...withSetup({ what_if: [id, id] })]);
  assert.deepEqual([after.run, after.findings], [before.run, before.findings]);
  assert.deepEqual(
    after.schedules.map(({ id, cycles }) => [id, cycles]),
    [
      ['modelled', before.run.cycles],
      ['what-if', before.run.cycles - gain],
    ],
  );
  assert.deepEqual(after.what_if.ids, [id]);
  assert.match(pipescope(['what-if', path]).stdout, /% {2}no-double-buffering:UB/);
  assert.match(pipescope(['what-if', path, '--apply', id]).stdout, /% {2}With double buffering in UB/);
});

test('a wrong what-if is refused, and one that no longer applies is a note', () => {
  const path = sample('add-double.s');
  assert.match(refusal(['analyze', path, ...withSetup({ what_if: 'faster' })]), /no what-if named "faster"/);
  assert.match(refusal(['analyze', path, ...withSetup({ what_if: [1] })]), /"what_if" must be/);
  assert.match(refusal(['analyze', path, ...withSetup({ checks: 'all' })]), /"checks" must be/);
  assert.match(refusal(['what-if', path, '--apply', 'scalar-bound']), /no finding of this launch offers/);
  assert.match(analyze([path, ...withSetup({ what_if: 'scalar-bound' })]).notes.join(), /does not apply/);
  assert.equal(analyze([path, ...withSetup({ checks: 'off' })]).checks, undefined);
});
