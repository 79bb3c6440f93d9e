// `retime` keeps no events and `analyze` does, so any difference between them is a time that an event moved.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsCorpus, query, realCases, root, scratch } from './support/pipescope.mjs';

const TOO_LONG_TO_SANITIZE = 10e6;
const SINGLE = 'samples/add-single.s';
const timeOf = ({ basis, cycles, microseconds, mhz, bound }) => ({ basis, cycles, microseconds, mhz, bound });

// Returns the analysis's run.
function checkRetime(files, setup = {}, builds = undefined) {
  const [{ run }, retimed] = query([{ query: 'analyze', setup }, { query: 'retime' }], { files, builds });
  assert.ok(run.cycles > 0);
  assert.deepEqual(timeOf(retimed), timeOf(run));
  return run;
}

test('timing a sample again gives the time of its analysis', async (t) => {
  for (const name of readdirSync(join(root, 'samples')).filter((file) => file.endsWith('.s')))
    await t.test(name, () => void checkRetime([`samples/${name}`]));
});

test('timing a real launch again gives the time of its analysis', needsCorpus, async (t) => {
  for (const { name, kernel, launch, instructions, outcome } of realCases()) {
    const builds = Number(instructions) > TOO_LONG_TO_SANITIZE ? ['optimised'] : undefined;
    await t.test(name, () => assert.equal(checkRetime([kernel, launch], { checks: 'off' }, builds).outcome, outcome));
  }
});

test('a hang lasts until the last thing that happened, whether or not events are kept', () => {
  const text = readFileSync(join(root, SINGLE), 'utf8').replace('set_flag VECTOR, MTE2', '');
  assert.equal(checkRetime([scratch('hangs.s', text)]).outcome, 'deadlock');
});

test('timing again keeps the constants, the chip and the clock of the analysis', () => {
  const usual = checkRetime([SINGLE]).microseconds;
  for (const setup of [
    { constants: 'simulator' },
    { constants: { read_latency: 900 } },
    { chip: 'Ascend910B4' },
    { edits: { mhz: 900 } },
  ])
    assert.notEqual(checkRetime([SINGLE], setup).microseconds, usual, JSON.stringify(setup));
});

test('constants given for timing again go over those of the analysis, unless they name a set', () => {
  const analysed = (constants) =>
    query([{ query: 'analyze', setup: { constants } }], { files: [SINGLE] })[0].run.cycles;
  const own = { set: 'simulator', read_latency: 900 };
  const [, over, anew] = query(
    [
      { query: 'analyze', setup: { constants: own } },
      { query: 'retime', constants: { write_latency: 700 } },
      { query: 'retime', constants: { set: 'board', write_latency: 700 } },
    ],
    { files: [SINGLE] },
  );
  assert.equal(over.cycles, analysed({ ...own, write_latency: 700 }));
  assert.equal(anew.cycles, analysed({ write_latency: 700 }));
});

test('timing again keeps the what-if of the analysis', () => {
  const [setup, constants] = [{ what_if: 'no-double-buffering:UB' }, { read_latency: 900 }];
  const [report, same, slower, slowReport] = query(
    [
      { query: 'analyze', setup },
      { query: 'retime' },
      { query: 'retime', constants },
      { query: 'analyze', setup: { ...setup, constants } },
    ],
    { files: [SINGLE] },
  );
  assert.ok(report.what_if.gain_cycles > 0);
  assert.equal(same.cycles, report.run.cycles);
  assert.deepEqual(same.what_if, report.what_if);
  assert.deepEqual(slower.what_if, slowReport.what_if);
});
