// Which times are compared where a side has a measurement, a model, or both.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { needsShared, printedJson, query, scratch, shared } from './support/pipescope.mjs';
import { EXECUTIONS, logPair } from './support/profiles.mjs';
import { measuredRun } from './support/pypto.mjs';

function folderOf(name, files) {
  const paths = Object.entries(files).map(([file, content]) => scratch(`${name}/${file}`, content));
  return dirname(paths[0]);
}

function compareSetups(files, old, now) {
  const requests = [
    { query: 'analyze', analysis: 'old', setup: old },
    { query: 'analyze', analysis: 'new', setup: now },
    { query: 'compare', old: 'old', new: 'new' },
  ];
  return query(requests, { files }).at(-1);
}

const diff = (...args) => printedJson(['diff', ...args]);
const bases = (comparison) => [comparison.old.basis, comparison.new.basis];
const RUN = folderOf('run', measuredRun(500));

test('one measured run on two machines is compared by its modelled times', () => {
  const fewer = compareSetups([RUN], { scheduler: 'none' }, { scheduler: 'none', vector_cores: 1 });
  assert.deepEqual([fewer.old.cycles, fewer.new.cycles, fewer.change_percent], [18000, 54000, 200]);
  for (const comparison of [fewer, compareSetups([RUN], {}, { chip: 'Ascend950PR_9579' })]) {
    assert.deepEqual([...bases(comparison), comparison.new.schedule], ['modelled', 'modelled', 'modelled']);
    assert.match(comparison.reasons[0], /same measurement, so their modelled times/);
  }
});

test('two measured runs are compared as measured, and one with a bare graph as modelled', () => {
  const longer = diff(RUN, folderOf('longer', measuredRun(1000)));
  assert.deepEqual([...bases(longer), longer.change_percent], ['measured', 'measured', 100]);
  assert.equal(longer.reasons[0], 'The measured times are compared.');
  const bare = diff(RUN, 'samples/task-graph');
  assert.deepEqual([...bases(bare), bare.reasons[0]], ['modelled', 'modelled', 'The modelled times are compared.']);
});

test('a measured time that can only be compared with a modelled one is named in the verdict', () => {
  const profile = `${RUN}/tilefwk_L1_prof_data.json`;
  assert.match(diff(profile, 'samples/add-double.s').verdict, /The old time is measured, and the new one modelled\.$/);
});

test('one kernel with two profiles is compared as measured, and with one profile as modelled', () => {
  const words = EXECUTIONS.map(([, , , , word]) => `.word ${word}`).join('\n');
  const kernel = readFileSync(assembled(`.kernel logged, vector\n${words}\n`, undefined, 'logged'));
  const profiled = (name, executions) => {
    logPair(name, undefined, executions);
    return folderOf(name, { 'logged.o': kernel });
  };
  const slowed = EXECUTIONS.map(([start, end, ...rest]) => [2 * start, 2 * end, ...rest]);
  const [first, second] = [profiled('first', EXECUTIONS), profiled('second', slowed)];
  const slower = diff(first, second);
  assert.deepEqual([...bases(slower), slower.change_percent > 0], ['measured', 'measured', true]);
  assert.match(slower.reasons[0], /modelled alike, so their measured times/);
  const chips = diff(first, first, '--old-chip', '910B1', '--new-chip', '910B4');
  assert.match(chips.reasons[0], /same measurement, so their modelled times/);
});

test("a board's run with four cube cores is slower by what the model says", needsShared, () => {
  const { old, new: now } = compareSetups([shared('real/pypto/pypto3-decode')], {}, { cube_cores: 4 });
  assert.deepEqual([old.cycles, now.cycles], [1658625, 8186706]);
});
