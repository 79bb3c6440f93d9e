// Large PyPTO inputs: how time grows with the number of tasks, and whether the page keeps up.
import assert from 'node:assert/strict';
import { runBuild, scratch } from '../../engine/tests/support/pipescope.mjs';
import { dynTopo, largeProgram, layeredTasks, SAMPLE } from '../../engine/tests/support/pypto.mjs';
import { bestSeconds, record } from '../support/bench.mjs';
import { withPage } from '../support/browser.mjs';

const PATIENCE = { timeout: 120_000 };
const inSeconds = (seconds) => `${seconds.toFixed(2)} s`;
const graphFile = (count) => scratch(`${count}/dyn_topo.txt`, dynTopo(layeredTasks(count)));
const [small, large] = [graphFile(10_000), graphFile(100_000)];

function recordGrowth(where, [tenth, whole]) {
  record({
    name: `Ten times the tasks, ${where}`,
    figure: `100,000 in ${inSeconds(whole)}`,
    peer: `10,000 in ${inSeconds(tenth)}`,
    ratio: whole / tenth,
    atMost: 12,
  });
}

const analyse = (path) => assert.equal(runBuild('optimised', ['analyze', path, SAMPLE, '--json']).status, 0);
recordGrowth('command line', [await bestSeconds(() => analyse(small), 7), await bestSeconds(() => analyse(large), 7)]);

async function secondsToOpen(page, paths, tasks) {
  await page.goto(page.url().split('#')[0]);
  return bestSeconds(async () => {
    await page.locator('#file-input').setInputFiles(paths);
    await page.getByText(`${tasks.toLocaleString('en-US')} tasks,`).waitFor(PATIENCE);
  }, 1);
}

// Each step ends when its result is on the screen.
const STEPS = [
  [(page) => page.getByRole('tab', { name: 'Graph' }).click(), /^Levels 0 to/],
  [(page) => page.getByText(/^Levels 0 to/).dblclick(), /^Levels \d to \d$/],
  [(page) => page.getByRole('tab', { name: 'Tasks' }).click(), '1 to 100 of 100,000'],
  [(page) => page.getByLabel('Task id or name').fill('99999'), '1 to 1 of 1'],
  [(page) => page.getByRole('cell', { name: '99999' }).click(), 'Waited once ready'],
];

await withPage(async (page) => {
  const opening = [
    await secondsToOpen(page, [small, SAMPLE], 10_000),
    await secondsToOpen(page, [large, SAMPLE], 100_000),
  ];
  recordGrowth('page', opening);
  let slowest = 0;
  for (const [act, shown] of STEPS) {
    const step = () => act(page).then(() => page.getByText(shown).first().waitFor(PATIENCE));
    slowest = Math.max(slowest, await bestSeconds(step, 1));
  }
  record({
    name: 'Slowest step in 100,000 tasks: draw the graph, unfold, list, search, select',
    figure: inSeconds(slowest),
    peer: `opening them ${inSeconds(opening[1])}`,
    ratio: slowest / opening[1],
  });

  const { text, tasks } = largeProgram(200e6);
  const seconds = await secondsToOpen(page, scratch('program.json', text), tasks);
  const parsing = await bestSeconds(() => JSON.parse(text), 1);
  record({
    name: 'Opening a 200 MB program.json in the page',
    figure: inSeconds(seconds),
    peer: `JSON.parse alone ${inSeconds(parsing)}`,
    ratio: seconds / parsing,
  });
});
