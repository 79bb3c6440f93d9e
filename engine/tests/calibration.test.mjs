// A board is made up by timing launches with other constants. Calibration must find its way to them.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { modelProfile } from './support/model_profile.mjs';
import { SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';

const NATIVE = { builds: ['optimised'] };
const SLOW_BOARD = { memory_rate_per_core: 20, task_start: 3000 };
const SHAPES = [
  [1, 64],
  [4, 2048],
  [64, 4096],
  [512, 4096],
  [1024, 4096],
];

function profileOf(name, constants, change = (launch) => launch) {
  const requests = SHAPES.map((shape) => ({
    query: 'analyze',
    setup: { constants, checks: 'off', shapes: { inputs: { x: { dtype: 'float16', shape } } } },
  }));
  const launches = query(requests, { files: [SAMPLE_OPERATOR], ...NATIVE }).map(({ run }, i) =>
    change(['LeakyReluSample', run.task_microseconds, run.blocks, 'FLOAT16', SHAPES[i].join()], i),
  );
  return [SAMPLE_OPERATOR, scratch(`${name}/kernel_details.csv`, modelProfile(launches))];
}

test('a package and a profile give the constants of the board, in a file that analyze takes', () => {
  const files = profileOf('slow', SLOW_BOARD);
  const { before, held_out: heldOut, constants, launches, is_better: isBetter } = printedJson(['calibrate', ...files]);
  assert.equal(launches.length, SHAPES.length);
  assert.ok(isBetter && before.median > 0.15 && heldOut.median < 0.05, JSON.stringify({ before, heldOut }));
  assert.ok(Math.abs(constants.memory_rate_per_core / 20 - 1) < 0.1 && constants.task_start > 1500);
  const saved = join(dirname(files[1]), 'board.json');
  assert.match(printed(['calibrate', ...files, '-o', saved], NATIVE), /median error falls[^]*Saved/);
  assert.deepEqual(JSON.parse(readFileSync(saved, 'utf8')), constants);
  const { run, measured } = analyze([...files, '--launch-group', '1', '--constants', saved], NATIVE);
  assert.ok(Math.abs(run.task_microseconds / measured.task_microseconds - 1) < 0.03);
});

test('a launch that is held out does not bend its own prediction', () => {
  const tripled = ([type, time, ...rest], i) => [type, i === 0 ? 3 * time : time, ...rest];
  const { launches, sentence } = printedJson(['calibrate', ...profileOf('odd', {}, tripled)], NATIVE);
  const odd = launches.find(({ detail }) => detail === 'FLOAT16[1,64]');
  assert.ok(Math.abs(odd.held_out / odd.before - 1) < 0.001, JSON.stringify(odd));
  assert.match(sentence, /keep the constants that you have/);
});

test('a launch with other blocks than the board ran is left out, and too few are refused', () => {
  const otherBlocks =
    (count) =>
    ([type, time, blocks, ...rest], i) => [type, time, blocks + (i < count), ...rest];
  const { launches, notes } = printedJson(['calibrate', ...profileOf('one', {}, otherBlocks(1))], NATIVE);
  assert.equal(launches.length, SHAPES.length - 1);
  assert.match(notes.join(), /\[1,64\]\) is left out: the board ran 2 blocks, and the model 1/);
  assert.match(refusal(['calibrate', ...profileOf('three', {}, otherBlocks(3))]), /at least 3 launches.*give 2/s);
  assert.match(refusal(['calibrate', 'samples/add-single.s']), /no board's profile/);
});

test('kernels are paired with the profiles in their own folders, and held out whole', () => {
  const folders = [2, 40, 400].map((copies) => {
    const kernel = scratch(
      `kernels/${copies}/k.s`,
      `.blocks 8\n.arg x\n.kernel copy${copies}, vector\nfor i in 0..${copies}\ncopy UB(0), x + (BLOCKID * 400 + i) * 8192, 8192\nendfor\nEND\n`,
    );
    const { run } = analyze([kernel, '--constant', 'memory_rate_per_core=10', '--mhz', '1800'], NATIVE);
    const info = `Op Name,Op Type,Task Duration(us),Block Dim,Current Freq,\ncopy${copies},vector,${run.task_microseconds},8,1800,\n`;
    return dirname(scratch(`kernels/${copies}/OpBasicInfo.csv`, info));
  });
  const { launches, notes, before, held_out: heldOut } = printedJson(['calibrate', ...folders], NATIVE);
  assert.deepEqual(
    launches.map(({ name }) => name),
    ['copy2', 'copy40', 'copy400'],
  );
  assert.doesNotMatch(notes.join(), /single launches/);
  assert.ok(heldOut.median < before.median / 3, JSON.stringify({ before, heldOut }));
});
