import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { analyze, query, root, scratch } from './support/pipescope.mjs';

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
