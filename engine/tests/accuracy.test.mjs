// The published accuracy. engine/chip/fitted.def holds the figure, and all else must agree with it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openTimedCases } from './accuracy/cases.mjs';
import { heldOutTimes, unfittedValues } from './accuracy/fit.mjs';
import { heldOutLine, percent, summarise } from './accuracy/statistics.mjs';
import { analyze, needsCorpus, root, samplePaths } from './support/pipescope.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const STORED = /HELD_OUT\((.*), (.*), (.*)\)/.exec(read('engine/chip/fitted.def'));

// These need no real kernel, so they guard the model everywhere. Change them only with the model.
const SAMPLE_CYCLES = {
  'samples/add-950.s': 11640,
  'samples/add-double.s': 13193,
  'samples/add-single.s': 21955,
  'samples/fused.json': 54792,
  'samples/fused.s': 4651,
  'samples/matmul.s': 24007,
  'samples/mixed.s': 21594,
  'samples/task-graph': 54314,
};

test('each sample takes the cycles that are pinned here', () => {
  const cycles = Object.fromEntries(samplePaths().map((path) => [path, analyze([path]).run.cycles]));
  assert.deepEqual(cycles, SAMPLE_CYCLES);
});

test('the READMEs and the manual give the held-out error that the engine has stored', () => {
  const [launches, median, ninetieth] = STORED.slice(1).map(Number);
  const figures = `${percent(median)}.*${percent(ninetieth)}`;
  assert.match(read('README.md'), new RegExp(` ${launches} launches.*${figures}`));
  assert.match(read('README.zh.md'), new RegExp(` ${launches} 次.*${figures}`));
  assert.match(read('docs/accuracy.md'), new RegExp(` ${launches} launches timed[^]*held out.*${figures}`));
});

function assertPublished(title, { median, ninetieth, spearman }) {
  const row = read('docs/accuracy.md')
    .replaceAll('*', '')
    .split('\n')
    .find((line) => line.startsWith(`| ${title} |`));
  assert.equal(row, `| ${title} | ${percent(median)} | ${percent(ninetieth)} | ${spearman.toFixed(3)} |`);
}

test('the error against boards is what is published', needsCorpus, async (t) => {
  const engine = await openTimedCases();
  t.after(engine.close);
  const { cases } = engine;
  const measured = cases.map((entry) => entry.measured);
  assertPublished('As shipped', summarise(await engine.predict(cases, {}), measured));
  assertPublished('Nothing fitted', summarise(await engine.predict(cases, unfittedValues(engine)), measured));
  const heldOut = summarise(await heldOutTimes(engine), measured);
  assert.equal(STORED[0], heldOutLine(cases.length, heldOut));
  assertPublished('Each group held out', heldOut);
});
