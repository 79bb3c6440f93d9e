// Opening files, bad drops and Cancel.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipescope } from '../engine/tests/support/pipescope.mjs';
import { boardFiles } from '../engine/tests/support/profiles.mjs';
import { listDocuments, showDocument, verdict } from './support/documents.mjs';
import {
  LONG_RUN,
  analyze,
  chooseFiles,
  dropFiles,
  expect,
  expectAccessible,
  openSample,
  sample,
} from './support/page.mjs';
import { scratch, settle, shownCycles, startDrop, test } from './support/page.mjs';
import { pointAt, regularTrace } from './support/timeline.mjs';

const SINGLE = sample('add-single.s');
const DOUBLE = sample('add-double.s');
const cyclesOf = (...args) => analyze(args).run.cycles;
const pageError = (page) => page.locator('.page-notice').getByRole('alert');

function launch(changes) {
  const args = ['x', 'y', 'z'].map((buffer) => ({ buffer }));
  return {
    name: 'launch.json',
    content: JSON.stringify({ version: 1, chip: 'Ascend910B3', blocks: 2, args, ...changes }),
  };
}

function assembled(source, name) {
  const path = scratch(name);
  pipescope(['asm', source, '-o', path], { builds: ['optimised'] });
  return path;
}

// That the engine holds the analysis which the page shows.
async function expectEventDetails(page) {
  await page.mouse.click(...(await pointAt(page, 'MTE2', (await shownCycles(page)) / 2)));
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('Start');
}

test('every sample opens with one click', async ({ page }) => {
  await expectAccessible(page);
  const names = await page.locator('[data-sample]').evaluateAll((tiles) => tiles.map((tile) => tile.dataset.sample));
  expect(names).toEqual(expect.arrayContaining(['add-single', 'add-double', 'matmul', 'mixed']));
  for (const name of names) {
    await openSample(page, name);
    await expect(page.locator('.workspace')).toBeVisible();
    await expect(page.getByRole('alert')).toHaveCount(0);
    await page.getByRole('link', { name: 'Pipescope' }).click();
  }
});

test("a dropped kernel shows the command line's figure, and so does the next one @firefox", async ({ page }) => {
  await dropFiles(page, SINGLE);
  await expect.poll(() => shownCycles(page)).toBe(cyclesOf(SINGLE));
  await dropFiles(page, DOUBLE);
  await expect.poll(() => shownCycles(page)).toBe(cyclesOf(DOUBLE));
  await expect(page.getByRole('button', { name: '1 file' })).toBeVisible();
});

test('a launch joins the open kernel, and can be removed again', async ({ page }) => {
  await dropFiles(page, SINGLE);
  await dropFiles(page, launch());
  await expect(verdict(page)).toContainText('2 blocks');
  await page.getByRole('button', { name: '2 files' }).click();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Remove launch.json' }).click();
  await expect(verdict(page)).toContainText('8 blocks');
  await page.getByRole('button', { name: 'Close this document' }).click();
  await expect(page.getByText('Drop a kernel.o here')).toBeVisible();
});

test('a launch that comes first waits for its kernel', async ({ page }) => {
  await dropFiles(page, launch({ blocks: 3 }));
  await expect(page.getByText('launch.json cannot be analysed alone')).toBeVisible();
  await expect(pageError(page)).toHaveCount(0);
  await dropFiles(page, assembled(SINGLE, 'add.o'));
  await expect(verdict(page)).toContainText('3 blocks');
});

test('a folder offers each of its kernels, and a broken file in it does not stop the rest', async ({ page }) => {
  const single = assembled(SINGLE, 'out/a/single.o');
  const double = assembled(DOUBLE, 'out/b/double.o');
  scratch('out/b/cut.o', readFileSync(single).subarray(0, 200));
  await chooseFiles(page, 'Choose a folder', dirname(dirname(single)));
  await expect(page.locator('.page-notice')).toContainText('out/b/cut.o');
  for (const [name, path] of [
    ['double', double],
    ['single', single],
  ]) {
    await expect(await listDocuments(page, `add_${name}`)).toHaveCount(1);
    await page.keyboard.press('Enter');
    await settle(page);
    await expect.poll(() => shownCycles(page)).toBe(cyclesOf(path));
  }
});

test('a bad drop names the file and the cause, and loses nothing', async ({ page }) => {
  await dropFiles(page, SINGLE);
  const cycles = await shownCycles(page);
  const elf = readFileSync(assembled(SINGLE, 'add.o'));
  const drops = [
    [{ name: 'cut.o', content: elf.subarray(0, 200) }, /cut\.o.*short/],
    [{ name: '<b>photo.png', content: Buffer.from([0x89, 0x50, 0, 1, 2, 3]) }, /<b>photo\.png is not a kind of file/],
    [{ name: 'empty.o', content: '' }, /empty\.o is empty/],
    [{ name: 'slip.json', content: '{"version": 1, "blocks": 2,, }' }, /slip\.json.*line 1/],
  ];
  for (const [file, message] of drops) {
    await dropFiles(page, file);
    await expect(pageError(page)).toHaveText(message);
    await expect.poll(() => shownCycles(page)).toBe(cycles);
    await expect(page.getByRole('button', { name: '1 file' })).toBeVisible();
  }
  await dropFiles(page, launch({ kernel: 'another' }));
  await expect(page.getByText('launch.json is a launch of another, which is not open')).toBeVisible();
  await page.getByRole('button', { name: 'Leave it out' }).click();
  await expect(page.locator('.page-notice')).toHaveCount(0);
  await expectEventDetails(page);
});

test('an empty file beside a kernel is named', async ({ page }) => {
  await dropFiles(page, SINGLE, { name: 'launch.json', content: '' });
  await expect(page.getByText('launch.json is empty').first()).toBeVisible();
  await expect.poll(() => shownCycles(page)).toBe(cyclesOf(SINGLE));
});

test('Cancel stops a long run and keeps what was open', async ({ page }) => {
  await dropFiles(page, DOUBLE);
  const cycles = await shownCycles(page);
  await startDrop(page, LONG_RUN);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await settle(page, 10_000);
  await expect(page.getByText('Cancelled.')).toBeVisible();
  await expect.poll(() => shownCycles(page)).toBe(cycles);
  await expectEventDetails(page);
});

test('a later drop overtakes a long run', async ({ page }) => {
  await startDrop(page, LONG_RUN);
  await expect(page.getByRole('progressbar')).toBeVisible();
  await startDrop(page, DOUBLE);
  await expect(page.getByTestId('cycles')).toBeVisible();
  await expect.poll(() => shownCycles(page)).toBe(cyclesOf(DOUBLE));
});

test('the dark theme is accessible too, and is remembered', async ({ page }) => {
  await page.getByRole('button', { name: 'Dark theme' }).click();
  await openSample(page, 'mixed');
  await page.getByRole('tab', { name: 'Code' }).click();
  await settle(page);
  await expectAccessible(page);
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a profile dropped on a sample opens alone, and joins a kernel of your own only if it is its own', async ({
  page,
}) => {
  await openSample(page, 'add-single');
  await dropFiles(page, ...boardFiles('board', 'add_single'));
  await expect(page.getByRole('tab', { name: 'Code' })).toHaveCount(0);
  await dropFiles(page, DOUBLE);
  await dropFiles(page, { name: 'trace.json', content: regularTrace({ cores: 1, turns: 3 }) });
  await expect(page.locator('.page-notice')).toContainText('is a profile of another kernel');
  await expect.poll(() => shownCycles(page)).toBe(3000);
  await showDocument(page, 'add_double');
  await dropFiles(page, ...boardFiles('own', 'add_double'));
  await expect(page.getByRole('button', { name: '3 files' })).toBeVisible();
});
