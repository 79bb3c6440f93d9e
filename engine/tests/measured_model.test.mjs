import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import {
  analyze,
  corpus,
  needsCorpus,
  needsShared,
  pipescope,
  query,
  root,
  scratch,
  shared,
} from './support/pipescope.mjs';
import { boardFiles, busyOf, EXECUTIONS, LOAD_ADDRESS, logPair } from './support/profiles.mjs';

const sample = (name) => join(root, 'samples', `${name}.s`);

// The kernel whose words EXECUTIONS holds.
function loggedKernel() {
  const words = EXECUTIONS.map(([, , , , word]) => `.word ${word}`).join('\n');
  return assembled(`.kernel logged, vector\n${words}\n`, undefined, 'logged');
}

test('a pair of logs is timed by the model, on a timeline with the same addresses', () => {
  const timelines = ['measured', 'modelled'].map((schedule) => ({ query: 'timeline', schedule }));
  const [report, ...answers] = query([{ query: 'analyze' }, ...timelines], { files: logPair('pair') });
  assert.deepEqual([report.run.outcome, report.run.basis, report.run.constants], ['ends', 'modelled', 'simulator']);
  assert.equal(report.measured.cores[0].cycles.modelled, report.run.cycles);
  assert.deepEqual([report.measured.replay.compared > 0, report.measured.replay.mismatches], [true, 0]);
  for (const { labels, columns } of answers)
    assert.equal(columns.address[columns.label.findIndex((label) => labels[label].startsWith('WAIT_FLAG'))], 0xc);
});

test('a logged value that the emulator does not reproduce is counted', () => {
  const wrong = EXECUTIONS.with(0, EXECUTIONS[0].with(6, 'XD:X1=0x101, IMM:0x100,'));
  const { replay } = analyze(logPair('wrong', 'core0.veccore0', wrong)).measured;
  assert.equal(replay.mismatches, 1);
  assert.match(replay.first_mismatch, /0x101/);
});

test("constants in the setup change the simulator's set, unless they name another", () => {
  const runWith = (constants) => analyze([...logPair('constants'), '--setup', JSON.stringify({ constants })]).run;
  assert.deepEqual([runWith({}).constants, runWith('board').constants], ['simulator', 'board']);
});

test('logs and tables of instructions are laid beside their own kernel, and no other', () => {
  const rows = EXECUTIONS.map(([, , offset, pipe, , name]) => `${name},${LOAD_ADDRESS + offset},${pipe},1,1`);
  const table = scratch(
    'table/x_instr_exe.csv',
    ['instr,addr,pipe,call_count,cycles', ...rows.reverse(), ''].join('\n'),
  );
  const kernel = loggedKernel();
  const own = analyze([kernel, ...logPair('own')]);
  assert.deepEqual(
    own.schedules.map(({ id }) => id),
    ['modelled', 'measured'],
  );
  assert.equal(own.measured.largest_difference.pipe, 'MTE2');
  assert.equal(analyze([kernel, table]).measured.origin, 'simulator');
  for (const files of [logPair('own'), [table]]) {
    const other = analyze([sample('add-single'), ...files]);
    assert.deepEqual([other.measured, other.schedules.length], [undefined, 1]);
    assert.match(other.notes.join('\n'), /profile of another kernel/);
  }
});

test("a board's blocks stand beside the model's, and the largest difference is pointed out", () => {
  const files = [sample('add-single'), ...boardFiles('board', 'add_single')];
  const { measured, run } = analyze(files);
  const differences = measured.cores.flatMap(({ name, pipes }) =>
    pipes
      .filter(({ pipe }) => pipe !== 'SCALAR')
      .map((row) => ({ name, pipe: row.pipe, size: Math.abs(row.measured - row.modelled) })),
  );
  const [{ name, pipe }] = differences.sort((a, b) => b.size - a.size);
  assert.deepEqual([measured.largest_difference.core, measured.largest_difference.pipe], [name, pipe]);
  assert.ok(measured.cores.every(({ cycles }) => cycles.modelled > 0 && cycles.modelled <= run.cycles));
  assert.match(pipescope(['analyze', ...files]).stdout, new RegExp(`${pipe} .*<- largest difference`));
});

test("a board's profile of another kernel is named as such", () => {
  const { measured, notes } = analyze([sample('add-single'), ...boardFiles('stranger', 'add_single_other')]);
  assert.equal(measured, undefined);
  assert.match(notes.join('\n'), /profile of another kernel, add_single_other/);
});

test('a profile of another build of the same name is not overlaid', () => {
  const edited = scratch('edited.s', readFileSync(sample('add-single'), 'utf8').replace('    END', '    NOP\n    END'));
  const [ran, built] = [
    [sample('add-single'), scratch('build/dump/aicore_binary.o')],
    [edited, scratch('edited.o')],
  ].map(([source, kernel]) => pipescope(['asm', source, '-o', kernel]) && kernel);
  const files = [built, ran, ...boardFiles('build', 'add_single')];
  assert.match(analyze([...files, '--subject', `${built}#add_single`]).notes.join('\n'), /another build of add_single/);
  assert.ok(analyze([...files, '--subject', `${ran}#add_single`]).measured);
});

for (const [core, share] of [
  ['core0.veccore0', 0.03],
  ['core0.veccore1', 0.03],
  ['core0.cubecore0', 0.1],
  ['core5.cubecore0', 0.1],
  ['core5.veccore0', 0.1],
  ['core5.veccore1', 0.1],
])
  test(`the real logs of ${core} replay as logged, within ${100 * share}% of their time`, needsShared, () => {
    const logs = ['instr_log', 'instr_popped_log'].map((name) =>
      shared(`real/sim-catlass-gemv1/dump/${core}.${name}.dump`),
    );
    const { run, measured } = analyze(logs);
    assert.deepEqual([run.outcome, measured.replay.mismatches], ['ends', 0]);
    assert.ok(measured.replay.compared > run.instructions / 2);
    assert.ok(
      Math.abs(run.cycles / measured.cycles - 1) <= share,
      `${run.cycles} modelled, ${measured.cycles} measured`,
    );
  });

test('a real kernel takes its own profile from among others', needsCorpus, () => {
  const profiles = ['board-wendy-add', 'board-hamming-topk', 'sim-haclv2-hgemv'].map((name) => shared('real', name));
  const kernel = corpus('board-wendy-add/dump/aicore_binary.o');
  const { measured, notes } = analyze([kernel, ...profiles, '--launch', shared('cases/wendy-add-printf.launch.json')]);
  assert.deepEqual([measured.kernel, busyOf(measured.cores[0]).MTE2], ['add_custom_0', 7393]);
  assert.ok(measured.cores.every((core) => busyOf(core, 'modelled').MTE2 > 0));
  assert.equal(notes.filter((note) => note.includes('another kernel')).length, 2);
});
