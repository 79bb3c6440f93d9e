import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { analyze, pipescope, printedJson, refusal, scratch } from './support/pipescope.mjs';

const [DOUBLE, SINGLE] = ['samples/add-double.s', 'samples/add-single.s'];
const TEXT = readFileSync(DOUBLE, 'utf8');
const hanging = scratch('hanging.s', TEXT.replace('    set_flag VECTOR, MTE2, 0\n', ''));

const diff = (...args) => printedJson(['diff', ...args]);

const gate = (old, now, percent) => pipescope(['diff', old, now, '--fail-if-slower', percent]);
const slower = diff(DOUBLE, SINGLE);

test('the add samples differ by their overlap, and trip the gate one way only', () => {
  const [worse, better] = [gate(DOUBLE, SINGLE, '5'), gate(SINGLE, DOUBLE, '5')];
  assert.deepEqual([worse.status, better.status], [1, 0]);
  assert.match(worse.stdout, /is slower.*\nIt lost overlap/);
  assert.match(worse.stderr, /more time, and 5% is allowed/);
  assert.match(better.stdout, /is faster.*\nIt gained overlap/);
});

test('the gate allows what it is told to', () => {
  const statuses = [Math.floor, Math.ceil].map(
    (round) => gate(DOUBLE, SINGLE, `${round(slower.change_percent)}%`).status,
  );
  assert.deepEqual([...statuses, gate(DOUBLE, DOUBLE, '0').status], [1, 0, 0]);
  for (const bad of ['fast', '-1', 'nan', ''])
    assert.match(refusal(['diff', DOUBLE, SINGLE, '--fail-if-slower', bad]), /takes a percentage/);
});

test('a kernel that hangs never passes for a fast one', () => {
  assert.deepEqual([gate(DOUBLE, hanging, '50').status, gate(hanging, DOUBLE, '0').status], [1, 2]);
  const { change_percent, findings } = diff(DOUBLE, hanging);
  assert.equal(change_percent, undefined);
  assert.equal(findings.appeared[0].rule, 'deadlock');
  assert.deepEqual(diff(hanging, DOUBLE).findings, { appeared: findings.gone, gone: findings.appeared });
});

test("the causes add up to each one's time", () => {
  for (const [side, file] of [
    ['old', DOUBLE],
    ['new', SINGLE],
  ]) {
    assert.equal(slower[side].cycles, analyze([file]).run.cycles);
    assert.ok(
      Math.abs(slower.causes.reduce((sum, cause) => sum + cause[side], 0) - slower[side].cycles) <=
        slower.causes.length,
    );
  }
  assert.deepEqual(slower.cautions, []);
});

test('the code diff finds an added instruction, though it moves every branch', () => {
  const { code } = diff(
    DOUBLE,
    scratch('barrier.s', TEXT.replace('    ; Both halves', '    barrier ALL\n    ; Both halves')),
  );
  assert.deepEqual([code.added, code.removed, code.changed], [1, 0, 0]);
  assert.deepEqual(
    code.rows.map(({ change }) => change),
    ['same', 'same', 'added', 'same', 'same'],
  );
  assert.deepEqual(diff(DOUBLE, DOUBLE).code.rows, []);
});

test('long kernels are aligned too', () => {
  const kernel = (name, values) =>
    scratch(name, `.kernel long, vector\n${values.map((value) => `    let x = ${value}\n`).join('')}    end\n`);
  const values = Array.from({ length: 7000 }, (_, index) => index + 1);
  const { code } = diff(
    kernel('long.s', values),
    kernel(
      'shorter.s',
      values.filter((value) => value < 100 || value >= 400),
    ),
  );
  assert.deepEqual([code.added, code.removed, code.changed], [0, 300, 0]);
});

test('chips are compared in real time, and unequal work is pointed out', () => {
  const chips = diff(DOUBLE, DOUBLE, '--new-chip', '910B4');
  assert.ok(Math.abs(chips.change_percent - 100 * (chips.new.microseconds / chips.old.microseconds - 1)) < 0.01);
  assert.match(chips.cautions.join(), /clocks differ/);
  assert.match(
    diff(DOUBLE, scratch('half.s', TEXT.replace('TILES = 8', 'TILES = 4'))).cautions.join(),
    /not do the same work/,
  );
});

test('a review of a comparison gives the same comparison', () => {
  const shared = diff(pipescope(['share', SINGLE, '--baseline', DOUBLE]).stdout.trim());
  for (const key of ['change_percent', 'causes', 'pipes', 'code']) assert.deepEqual(shared[key], slower[key]);
  assert.match(refusal(['diff', DOUBLE]), /takes two files/);
});

test('markup in a name stays text in Markdown', () => {
  const named = scratch('<img src=x>|[a](b)*c*`d`@all.s', TEXT);
  const { stdout } = pipescope(['diff', SINGLE, named, '--markdown']);
  assert.match(stdout, /^### The new one is faster/);
  assert.match(stdout, /^\| MTE2 \| [\d,]+ \| [\d,]+ \| [-+\d,]+ \|$/m);
  assert.doesNotMatch(
    stdout.split('\n').find((line) => line.startsWith('- New:')),
    /[<>|[\]*`]|@all/,
  );
});

test('analyze trips its gate only on findings that are grave enough', () => {
  const status = (...args) => pipescope(['analyze', ...args]).status;
  assert.deepEqual([status(hanging), status(hanging, '--fail-on', 'error')], [0, 1]);
  assert.deepEqual([status(SINGLE, '--fail-on', 'error'), status(SINGLE, '--fail-on', 'advice')], [0, 1]);
  assert.match(refusal(['analyze', SINGLE, '--fail-on', 'oops']), /takes error, warning or advice/);
});
