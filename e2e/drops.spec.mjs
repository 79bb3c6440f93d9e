// A dropped file goes to the document that it belongs to.
import { readFileSync } from 'node:fs';
import { pipescope } from '../engine/tests/support/pipescope.mjs';
import { TILED_STRUCT, tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { button, comment, commentTexts, launchFile, listDocuments, renamed, setBlocks } from './support/documents.mjs';
import { showDocument, shownName, verdict } from './support/documents.mjs';
import { dropFiles, expect, sample, scratch, test } from './support/page.mjs';

const [SINGLE, DOUBLE] = [sample('add-single.s'), sample('add-double.s')];
const ARGS = ['x', 'y', 'z'].map((buffer) => ({ buffer }));
const notice = (page) => page.locator('.page-notice');
const withTiles = (name, tiles) => ({
  name,
  content: readFileSync(SINGLE, 'utf8').replace(/^TILES = \d+/m, `TILES = ${tiles}`),
});

test('a new build keeps the launch and the comments, and the user can say that it is none', async ({ page }) => {
  await dropFiles(page, renamed(SINGLE, 'add.s'));
  await page.getByLabel('Chip', { exact: true }).selectOption('Ascend910B4');
  await dropFiles(page, launchFile({ chip: 'Ascend910B2', blocks: 2, args: ARGS }));
  await expect(verdict(page)).toContainText('Ascend910B2');
  await setBlocks(page, 4);
  await comment(page, 'why four?');
  const expectKept = async () => {
    await expect(verdict(page)).toContainText(/Ascend910B2\s*4 blocks/);
    await expect(commentTexts(page)).toHaveText(['why four?']);
  };

  await dropFiles(page, withTiles('add.s', 16), { name: 'add.cpp', content: '#include "add.h"\n' });
  await expectKept();
  await button(page, 'Compare with the previous build').click();
  await expect(page.getByText('The new one is slower')).toBeVisible();
  await dropFiles(page, renamed(SINGLE, 'add_v2.s'));
  await expect(page.getByText('takes the same time')).toBeVisible();
  await expectKept();

  await button(page, 'Open it separately').click();
  await expect(shownName(page)).toHaveText('add_single · add_v2.s');
  await expect(commentTexts(page)).toHaveCount(0);
  await showDocument(page, 'add.s');
  await expectKept();
  await expect(page.getByText('The new one is slower')).toBeVisible();
});

test('a launch finds its kernel, and the page asks where several fit', async ({ page }) => {
  await dropFiles(page, SINGLE, DOUBLE);
  await showDocument(page, 'add_single');
  await setBlocks(page, 3);
  await dropFiles(page, launchFile({ kernel: 'add_double', blocks: 5, args: ARGS }));
  await expect(notice(page)).toContainText('launch.json belongs to add_double');
  await expect(verdict(page)).toContainText('3 blocks');
  await notice(page).getByRole('button', { name: 'Show' }).click();
  await expect(verdict(page)).toContainText('5 blocks');

  const entries = ['rope', 'silu'].map((name) => ({
    name: `${name}.s`,
    content: withTiles('', name.length + name.indexOf('i')).content.replace('add_single', 'entry'),
  }));
  await dropFiles(page, ...entries, launchFile({ kernel: 'entry', blocks: 6, args: ARGS }, 'x.json'));
  await expect(notice(page)).toContainText('Which kernel does x.json belong to?');
  await expect(verdict(page)).toContainText('8 blocks');
  await page.getByLabel('Kernel of x.json').selectOption({ label: 'entry · rope.s' });
  await expect(verdict(page)).toContainText('6 blocks');
  await button(page, 'Undo').click();
  await page.getByLabel('Kernel of x.json').selectOption({ label: 'entry · silu.s' });
  await expect(shownName(page)).toHaveText('entry · silu.s');
  await expect(verdict(page)).toContainText('6 blocks');
  await showDocument(page, 'rope');
  await expect(verdict(page)).toContainText('8 blocks');
});

test('a header names the fields, and reviews, a plan and options open like any file', async ({ page }) => {
  await dropFiles(page, { name: 'tiled.s', content: tiledKernel() });
  await dropFiles(page, { name: 't.h', content: TILED_STRUCT });
  await expect(page.getByRole('textbox', { name: 'tileBytes', exact: true })).toBeVisible();
  await dropFiles(page, { name: 'u.h', content: '#pragma once\nstruct U { uint32_t size; uint32_t count; };' });
  await expect(page.getByRole('textbox', { name: 'count', exact: true })).toBeVisible();

  const reviews = [SINGLE, DOUBLE].map((source, index) => {
    const path = scratch(`review${index}.pipescope`);
    pipescope(['share', source, '-o', path], { builds: ['optimised'] });
    return path;
  });
  await dropFiles(page, ...reviews);
  await expect(shownName(page)).toHaveText('add_double');
  const plan = { variables: [{ name: 'M', value: 77 }], buffers: [{ name: 'x', shape: 'M', type: 'half' }] };
  await dropFiles(page, { name: 'plan.json', content: JSON.stringify(plan) });
  await expect(page.getByLabel('Value of M')).toHaveValue('77');

  await page.getByRole('link', { name: 'SuperKernel' }).click();
  const saving = page.waitForEvent('download');
  await button(page, "Save the vendor's JSON").click();
  await dropFiles(page, renamed(await (await saving).path(), 'options.json'));
  await expect(notice(page)).toContainText('SuperKernel · options.json');
  await expect((await listDocuments(page)).locator('.document-name')).toHaveText([
    'tiled',
    'add_single',
    'add_double',
    'Tiling · plan.json',
    'SuperKernel · options.json',
  ]);
});
