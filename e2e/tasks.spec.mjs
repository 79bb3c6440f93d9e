import { readdirSync, readFileSync } from 'node:fs';
import { dynTopo, GATE, SAMPLE, SCALE, topoJson } from '../engine/tests/support/pypto.mjs';
import {
  analyze,
  corpus,
  dropFiles,
  expect,
  expectAccessible,
  openFiles,
  openSample,
  PAGE_URL,
} from './support/page.mjs';
import { settle, shared, shownCycles, skipWithoutCorpus, skipWithoutShared, test } from './support/page.mjs';

async function showTab(page, name) {
  await page.getByRole('tab', { name, exact: true }).click();
  await settle(page);
}

async function enter(page, label, value) {
  await page.getByLabel(label).fill(value);
  await page.getByLabel(label).press('Enter');
  await settle(page);
}

test('the sample shows its tasks, takes settings, and opens a leaf', async ({ page }) => {
  await openSample(page, 'task-graph');
  const { run, tasks } = analyze([SAMPLE], { builds: ['optimised'] });
  await expect.poll(() => shownCycles(page)).toBe(run.cycles);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'No overhead' }).click();
  await expect.poll(() => shownCycles(page)).toBe(tasks.cycles_without_overhead);
  await enter(page, 'Cube cores', '1');
  await expect.poll(() => shownCycles(page)).toBeGreaterThan(5 * tasks.cycles_without_overhead);

  await showTab(page, 'Tasks');
  await page.getByRole('cell', { name: '4', exact: true }).first().click();
  await expect(page.getByTestId('task-pipes')).toContainText('CUBE');
  await expectAccessible(page);
  await showTab(page, 'Leaves');
  await expect(page.getByTestId('hit-rate')).toContainText('19/22');
  await page.getByRole('button', { name: 'project_leaf_5' }).click();
  await expect(page.getByRole('tab', { name: 'Topo cache' })).toBeHidden();
  await expect
    .poll(() => shownCycles(page))
    .toBe(analyze([SAMPLE, '--setup', '{"leaf": "project_leaf_5"}'], { builds: ['optimised'] }).run.cycles);
});

test('the topo cache follows its threshold, and its image can be read and saved', async ({ page }) => {
  await openSample(page, 'task-graph');
  await showTab(page, 'Topo cache');
  await expect(page.getByTestId('edges-saved')).toContainText('Edges saved: 32');
  await expect(page.getByRole('region', { name: 'After: 28 edges' })).toContainText('Virtual node 22');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Topo image' }).click();
  await page.getByRole('button', { name: 'Go to the virtual nodes' }).click();
  await expect(page.getByText('5 (VIRTUAL_PURE)')).toBeVisible();
  await expectAccessible(page);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download' }).click(),
  ]);
  const image = readFileSync(await download.path());
  expect([image.length, image.readUInt32LE(0)]).toEqual([1688, 1680]);
  await enter(page, 'Threshold', '13');
  await expect(page.getByTestId('edges-saved')).toContainText('nothing is merged');
});

test('the calculator needs no file, and flags a quirk', async ({ page }) => {
  await page.goto(`${PAGE_URL}#/tile-op`);
  await expect(page.getByTestId('tile-cycles')).toHaveText('353 cycles');
  await page.getByLabel('Shapes').fill('[8192]');
  await expect(page.getByTestId('tile-cycles')).toHaveText('38 cycles');
  await expect(page.getByText('counts as one element')).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel('Shapes').fill('large');
  await expect(page.getByText('cannot read the shapes')).toBeVisible();
  await page.getByLabel('Shapes').fill('64x128, 64x128');
  await expect(page.getByTestId('tile-cycles')).toHaveText('353 cycles');
  await page.getByLabel('Entry point').selectOption('GetCyclesForPass');
  await page.getByLabel('Platform').fill('banana');
  await expect(page.getByText('"banana" is no known')).toBeVisible();
});

test('the file that a note asks for joins the run, and another run replaces it', async ({ page }) => {
  const summary = page.getByTestId('task-summary');
  await dropFiles(page, {
    name: 'dyn_topo.txt',
    content: dynTopo([
      { id: 0, hash: SCALE, successors: [1] },
      { id: 1, hash: GATE },
    ]),
  });
  await expect(page.getByText("Add the run's program.json").first()).toBeVisible();
  await dropFiles(page, SAMPLE);
  await expect(summary).toContainText('2 tasks, 1 edges · task times: tile-op model (2)');
  await dropFiles(page, { name: 'topo.json', content: topoJson([10, 1], [10, 2], [10, 1]) });
  await expect(summary).toContainText('3 tasks');
  await expect(page.getByText('1 → 2 → 1').first()).toBeVisible();
});

test('every real PyPTO file opens', async ({ page }) => {
  skipWithoutShared();
  test.slow();
  const paths = readdirSync(shared('real/pypto'), { recursive: true }).filter((path) =>
    /\/.*\.(json|txt|tsv)$/.test(path),
  );
  for (const path of paths) {
    await page.goto(page.url().split('#')[0]);
    await openFiles(page, shared('real/pypto', path));
    await expect(page.getByRole('tab', { name: 'Tile op' }), path).toBeVisible();
    if (await page.getByRole('tab', { name: 'Graph' }).count()) await showTab(page, 'Graph');
    await expect(page.getByRole('alert'), path).toHaveCount(0);
  }
});

test('a real PyPTO 3 run shows its measured timeline, and q_proj its pipes', async ({ page }) => {
  skipWithoutCorpus();
  const filesIn = (folder) => readdirSync(folder).map((name) => `${folder}/${name}`);
  await openFiles(page, ...filesIn(shared('real/pypto/pypto3-decode')), ...filesIn(corpus('seetasu_PyPTO3')));
  await expect(page.getByTestId('task-summary')).toContainText('426 tasks, 1,365 edges · task times: measured (426)');
  await showTab(page, 'Graph');
  await page.getByRole('tabpanel').getByText('q_proj', { exact: true }).click();
  await expect(page.getByTestId('task-pipes')).toContainText(/MTE2.*CUBE|CUBE.*MTE2/);
  await page.getByRole('button', { name: 'Look inside' }).click();
  await expect(page.getByRole('tab', { name: 'Code' })).toBeVisible();
});
