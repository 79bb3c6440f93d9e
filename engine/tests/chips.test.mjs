import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { analyze, needsShared, query, readTable, root, scratch, shared } from './support/pipescope.mjs';

const SAMPLE = 'samples/add-950.s';
const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);

test('the 950 sample moves its bytes, turns its loop, and is labelled unchecked', () => {
  const [report, { labels, columns }] = query([{ query: 'analyze' }, { query: 'timeline' }], { files: [SAMPLE] });
  assert.deepEqual([report.run.gm_read_bytes, report.run.gm_write_bytes], [2 << 20, 1 << 20]);
  assert.match(report.run.unchecked, /950/);
  assert.deepEqual(errorsOf(report), []);
  const calls = [...columns.label.keys()].filter((event) => labels[columns.label[event]].startsWith('VF'));
  assert.equal(calls.length, 8 * 8);
  const [, { details }] = query([{ query: 'analyze' }, { query: 'event', event: calls[0] }], { files: [SAMPLE] });
  assert.equal(details.find(({ name }) => name === 'Trips').value, '64');
});

test('without its flags it races', () => {
  const text = readFileSync(join(root, SAMPLE), 'utf8').replace(/^ *(set_flag|wait_flag|sync) .*$/gm, '');
  assert.ok(errorsOf(analyze([scratch('unordered.s', text)])).includes('race'));
});

test('unknown flags give the container, until the chip is named', () => {
  const file = assembled('.flags 0x770000\n.kernel k, vector\nbarrier ALL\nEND');
  const { run, code } = analyze([file]);
  assert.deepEqual([run.outcome, run.cycles, code.functions[0].name], ['unsupported', undefined, 'k']);
  assert.match(run.stop_cause, /0x770000.*Name the chip/);
  assert.equal(analyze([file, '--chip', '910B3']).run.outcome, 'ends');
});

test('no time is shown that would rest on another chip', () => {
  const runOn = (chip) => analyze([assembled(`.chip ${chip}\n.kernel k, cube\nMOV X1, 1\nEND`)]).run;
  assert.deepEqual([runOn('Ascend310B1').outcome, runOn('Ascend310P3').outcome], ['ends', 'unsupported']);
  for (const chip of ['Ascend310B1', 'Ascend310P3', 'Ascend910A']) assert.equal(runOn(chip).cycles, undefined);
});

const ratesOf = (chips) =>
  query(chips.map((chip) => ({ query: 'constants', chip }))).map(({ constants }) =>
    ['memory_rate_per_core', 'l2_rate_per_core'].map((name) => constants.find((entry) => entry.name === name)),
  );
const values = (rates) => rates.map(({ value }) => value);

test('each chip has its own rates of main memory and L2', () => {
  const rates = ratesOf(['Ascend910B3', 'Ascend950DT_9582', 'Ascend950DT_9577', 'Ascend950PR_957d']);
  assert.deepEqual(rates.map(values), [
    [32, 110],
    [80, 100],
    [54, 100],
    [23, 100],
  ]);
  for (const rate of rates.flat()) {
    assert.deepEqual([rate.default, rate.unfitted], [rate.value, rate.value]);
    assert.match(rate.source, /platform files/);
  }
});

test("every timed chip's rates are those of its platform file", needsShared, () => {
  const rows = readTable(shared('facts/tiling/chips.tsv')).filter(({ arch }) => ['2201', '3510'].includes(arch));
  assert.ok(rows.length > 40);
  assert.deepEqual(
    ratesOf(rows.map(({ soc }) => soc)).map(values),
    rows.map((row) => [Number(row.ddr_rate), Number(row.l2_rate)]),
  );
});

const program = (name, statements) => scratch(name, statements.replaceAll('; ', '\n'));
const near = (value, expected, share) =>
  assert.ok(Math.abs(value / expected - 1) <= share, `${value} is not within ${share} of ${expected}`);

test("a 950's time follows its own memory", () => {
  for (const [chip, bytesPerCycle] of [
    ['Ascend950PR_957d', 23 * 28],
    ['Ascend950PR_9589', 31 * 32],
  ]) {
    const text = `.chip ${chip}; .blocks 448; .arg x; copy UB(0), x + BLOCKID * 128KiB, 128KiB; END`;
    const { run } = analyze([program('stream.s', text)]);
    near(run.gm_read_bytes / run.cycles, bytesPerCycle, 0.05);
  }
});

const STREAM = program(
  'stream-910.s',
  `.chip Ascend910B3; .blocks 40; .arg x
  for i in 0..32; copy UB(0), x + (BLOCKID * 32 + i) * 64KiB, 64KiB; endfor
  vec_abs.f32 UB(64KiB), UB(64KiB), 64; END`,
);
const at = (mhz, file, ...more) => analyze([file, '--mhz', String(mhz), ...more]);

test("memory's bandwidth does not follow the cores' clock, in the time and in the roofline", () => {
  const usual = analyze([STREAM]);
  assert.deepEqual(at(1800, STREAM).run, usual.run);
  for (const mhz of [900, 3600]) {
    const { run, rooflines } = at(mhz, STREAM);
    near(run.microseconds, usual.run.microseconds, 0.02);
    assert.equal(rooflines[0].memory_bytes_per_cycle * mhz, 32 * 20 * 1800);
    assert.equal(rooflines[0].l2_bytes_per_cycle * mhz, 110 * 20 * 1800);
  }
});

test("nor does its latency; but a core's own work and port do, and the simulator's set stays in cycles", () => {
  const kernel = (body) => program('one.s', `.chip Ascend910B3; .blocks 1; .arg x; ${body}; END`);
  const waits = kernel('for i in 0..400; copy UB(0), x + i * 4KiB, 32; barrier MTE2; endfor');
  near(at(3600, waits).run.microseconds, at(1800, waits).run.microseconds, 0.03);
  const simulated = (mhz) => at(mhz, waits, '--constants', 'simulator').run.cycles;
  assert.equal(simulated(3600), simulated(1800));
  for (const body of ['vec_abs.f32 UB(0), UB(0), 8192', 'copy UB(0), x, 64KiB']) {
    const busy = kernel(`for i in 0..2000; ${body}; endfor`);
    near(at(3600, busy).run.cycles, at(1800, busy).run.cycles, 0.01);
  }
});

test('timing again keeps the clock, and an override is at the clock of the chip', () => {
  const setup = { edits: { mhz: 900 }, constants: { crowded_fetch: 0 } };
  const retime = (constants) => ({ query: 'retime', constants });
  const [{ run }, same, halved] = query(
    [{ query: 'analyze', setup }, retime({}), retime({ memory_rate_per_core: 16 })],
    {
      files: [STREAM],
    },
  );
  assert.equal(same.cycles, run.cycles);
  near(halved.cycles, 2 * run.cycles, 0.02);
});

test('the advice on idle cores names the current call and the old one', () => {
  const { findings } = analyze([STREAM, '--blocks', '2']);
  assert.match(JSON.stringify(findings.find(({ rule }) => rule === 'idle-cores')), /SetSimdNumBlocks.*SetBlockDim/);
});
