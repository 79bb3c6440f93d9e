// The published accuracy. engine/chip/fitted.def holds the figure, and all else must agree with it.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { openTimedCases } from './accuracy/cases.mjs';
import { measure } from './accuracy/figures.mjs';
import { factorOff, percent } from './accuracy/statistics.mjs';
import { analyze, needsCorpus, query, realCase, root, samplePaths } from './support/pipescope.mjs';

const read = (path) => readFileSync(join(root, path), 'utf8');
const STORED = /HELD_OUT\((.*), (.*), (.*)\)/.exec(read('engine/chip/fitted.def'));

// These need no real kernel, so they guard the model everywhere. Change them only with the model.
const SAMPLE_CYCLES = {
  'samples/add-950.s': 11640,
  'samples/add-double.s': 13082,
  'samples/add-single.s': 21904,
  'samples/fused.json': 54792,
  'samples/fused.s': 4362,
  'samples/matmul.s': 24346,
  'samples/mixed.s': 21081,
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

// The manual's row with this title, as numbers.
function published(title) {
  const lines = read('docs/accuracy.md').replaceAll('*', '').split('\n');
  const cells = lines.find((line) => line.startsWith(`| ${title} |`)).split('|');
  return cells.map(parseFloat).filter(Number.isFinite);
}

function assertPublished(title, { count, median, ninetieth }) {
  const [launches, ...percents] = published(title);
  assert.equal(launches, count, title);
  for (const [i, share] of [median, ninetieth].entries())
    assert.ok(Math.abs(100 * share - percents[i]) <= 0.5, `${title}: ${percent(share)}; run make fit`);
}

test('the error against boards is what is published', needsCorpus, async (t) => {
  const engine = await openTimedCases();
  t.after(engine.close);
  const { classes, summaries } = await measure(engine);
  for (const [title, summary] of Object.entries(summaries)) assertPublished(title, summary);
  assert.ok(summaries['Each group held out'].median <= 0.07 && summaries['Each group held out'].ninetieth <= 0.18);
  assert.ok(summaries['As shipped'].median <= 0.06 && summaries['As shipped'].ninetieth <= 0.18);
  assert.ok(summaries['Busy times of pipes'].median <= 0.15);
  for (const { name, members, ...summary } of classes) {
    assertPublished(`\`${name}\``, summary);
    const band = published(`\`${name}\``)[3] / 100;
    assert.ok(Math.abs(Math.min(...members.map((entry) => entry.band)) - band) < 0.002, `the band of ${name}`);
    assert.ok(members.filter((entry) => factorOff(entry) <= band).length >= 0.9 * members.length, name);
  }
});

test('real kernels that read the same data on each block are no faster on more blocks', needsCorpus, () => {
  const { kernel, launch } = realCase('pypto-q-proj');
  const requests = [1, 2, 3, 8].map((blocks) => ({ query: 'analyze', setup: { checks: 'off', edits: { blocks } } }));
  const cycles = query(requests, { files: [kernel, launch], builds: ['optimised'] }).map(({ run }) => run.cycles);
  assert.deepEqual(
    cycles,
    [...cycles].sort((a, b) => a - b),
  );
});

test('Task Duration adds the dispatch of each block, and only a board has one', () => {
  const dispatch = (...options) => {
    const { run } = analyze(['samples/add-single.s', '--constant', 'task_start=1800', ...options]);
    return Math.round(run.mhz * run.task_microseconds - run.cycles);
  };
  assert.equal(dispatch('--blocks', '1'), 1800);
  assert.equal(dispatch('--blocks', '8', '--constant', 'block_start=1000'), 1800 + 7000);
  assert.equal(analyze(['samples/add-single.s', '--constants', 'simulator']).run.task_microseconds, undefined);
});
