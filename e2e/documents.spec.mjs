// Each document keeps its own work, whatever is opened, compared or closed meanwhile.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pipescope } from '../engine/tests/support/pipescope.mjs';
import { boardFiles } from '../engine/tests/support/profiles.mjs';
import { unpack } from '../engine/tests/support/review.mjs';
import { button, comment, commentTexts, listDocuments, setBlocks, sharedLink } from './support/documents.mjs';
import { showDocument, shownName, verdict } from './support/documents.mjs';
import {
  chooseFiles,
  dropFiles,
  expect,
  expectAccessible,
  openFiles,
  openSample,
  sample,
  reload,
} from './support/page.mjs';
import { scratch, shared, shownCycles, skipWithoutShared, test } from './support/page.mjs';
import { pointAt, shownWindow } from './support/timeline.mjs';

const [SINGLE, DOUBLE] = [sample('add-single.s'), sample('add-double.s')];
const copier = (name, kilobytes) => `.kernel ${name}, vector\ncopy UB(0), x, ${kilobytes}KiB\nEND\n`;
const LIBRARY = scratch('library.s', `.arg x\n${copier('small', 1)}${copier('large', 64)}`);
const tab = (page, name) => page.getByRole('tab', { name, exact: true });

test('a kernel is edited, commented on and compared; the next is clean; the first is whole again @firefox', async ({
  page,
}) => {
  await dropFiles(page, LIBRARY);
  await setBlocks(page, 3);
  await comment(page, 'on the small one');
  await tab(page, 'Compare').click();
  await button(page, 'Keep this as the old one').click();
  await expect(button(page, 'Swap')).toBeVisible();
  const expectWhole = async () => {
    await expect(shownName(page)).toHaveText('small');
    await expect(verdict(page)).toContainText('3 blocks');
    await expect(commentTexts(page)).toHaveText(['on the small one']);
    await expect(button(page, 'Swap')).toBeVisible();
  };

  await page.getByLabel('Kernel', { exact: true }).selectOption({ label: 'large' });
  await expect(shownName(page)).toHaveText('large');
  await expect(verdict(page)).toContainText('1 block');
  await expect(commentTexts(page)).toHaveCount(0);
  await tab(page, 'Compare').click();
  await expect(button(page, 'Keep this as the old one')).toBeVisible();
  await showDocument(page, 'small');
  await expectWhole();

  await listDocuments(page);
  await button(page, 'Close all').click();
  await expect(page.getByText('Drop a kernel.o here')).toBeVisible();
  await page.keyboard.press('ControlOrMeta+z');
  await expectWhole();
  await reload(page);
  await expectWhole();
});

test('comments stay when the user looks inside a task, and when a kernel joins its profile', async ({ page }) => {
  await openSample(page, 'task-graph');
  await comment(page, 'on the graph');
  const enterLeaf = async () => {
    await tab(page, 'Leaves').click();
    await button(page, 'project_leaf_5').click();
    await expect(shownName(page)).toHaveText('project_leaf_5');
  };
  await enterLeaf();
  await comment(page, 'on the leaf');
  const { comments } = unpack(await sharedLink(page)).document;
  expect(comments.map(({ text }) => text)).toEqual(['on the leaf', 'gated_layer_root_3: on the graph']);
  await button(page, 'Back to gated_layer_root_3').click();
  await expect(commentTexts(page)).toHaveText(['on the graph']);
  await enterLeaf();
  await expect(commentTexts(page)).toHaveText(['on the leaf']);

  await openFiles(page, ...boardFiles('board', 'add_single'));
  await comment(page, 'on the profile');
  await dropFiles(page, SINGLE, LIBRARY);
  await expect(tab(page, 'Code')).toBeVisible();
  await expect(tab(page, 'Measured')).toBeVisible();
  await expect(commentTexts(page)).toHaveText(['on the profile']);
  await expect(await listDocuments(page, 'library.s')).toHaveCount(2);
});

test('a comparison is with what was meant, and pins follow their runs', async ({ page }) => {
  await dropFiles(page, LIBRARY);
  await showDocument(page, 'large');
  await tab(page, 'Compare').click();
  await chooseFiles(page, 'Choose the old files', LIBRARY);
  await expect(page.getByText('takes the same time')).toBeVisible();

  await dropFiles(page, DOUBLE);
  await tab(page, 'Compare').click();
  for (const junk of [scratch('empty.o', ''), scratch('junk.txt', 'nothing of use')]) {
    await chooseFiles(page, 'Choose the old files', junk);
    await expect(page.getByRole('alert')).toContainText(`${junk.split('/').at(-1)} holds nothing to compare with`);
  }
  const review = scratch('single.pipescope');
  pipescope(['share', SINGLE, '-o', review], { builds: ['optimised'] });
  await chooseFiles(page, 'Choose the old files', review);
  await expect(page.getByText('The new one is faster')).toBeVisible();

  await button(page, 'Stop comparing').click();
  await button(page, 'Keep this as the old one').click();
  await setBlocks(page, 2);
  await page.mouse.click(...(await pointAt(page, 'MTE2', (await shownCycles(page)) / 2)));
  await comment(page, 'with two blocks');
  const pinsOn = (track) => page.locator('.timeline-track').nth(track).locator('.review-pin');
  await expect(pinsOn(0)).toHaveCount(1);
  await button(page, 'Swap').click();
  await expect(verdict(page)).toContainText('8 blocks');
  await expect(pinsOn(1)).toHaveCount(1);
  await expect(pinsOn(0)).toHaveCount(0);
  await button(page, 'Undo').click();
  await expect(verdict(page)).toContainText('2 blocks');
  await expect(pinsOn(0)).toHaveCount(1);
});

test('a real run is compared by its modelled time once the machine is changed', async ({ page }) => {
  skipWithoutShared();
  const folder = shared('real/pypto/pypto3-decode');
  await openFiles(page, ...readdirSync(folder).map((name) => join(folder, name)));
  await tab(page, 'Compare').click();
  await button(page, 'Keep this as the old one').click();
  await page.getByLabel('Cube cores').fill('4');
  await page.keyboard.press('Enter');
  await expect(page.getByText('their modelled times are compared')).toBeVisible();
  await expect.poll(async () => (await shownWindow(page))[1]).toBeGreaterThanOrEqual(await shownCycles(page));
});

test('a double click deletes one comment, and Undo brings back each thing that was lost', async ({ page }) => {
  await openSample(page, 'add-single');
  for (const text of 'abc') await comment(page, text);
  await button(page, 'Delete the comment').first().dblclick();
  await expect(commentTexts(page)).toHaveText(['b', 'c']);
  await button(page, 'Delete the comment').first().click();
  await page.getByRole('link', { name: 'Tiling' }).click();
  await page.getByLabel('Value of M').fill('77');
  await page.keyboard.press('Enter');
  await button(page, 'Start again').click();
  await button(page, 'Undo').click();
  await expect(page.getByLabel('Value of M')).toHaveValue('77');
  for (let step = 0; step < 3; step++) await button(page, 'Undo').click();
  await expect(commentTexts(page)).toHaveText(['a', 'b', 'c']);
  await button(page, 'Redo').click();
  await expect(commentTexts(page)).toHaveText(['b', 'c']);
});

test('400 kernels are told apart and searched at 800 px, and an error log finds its own', async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 720 });
  const hang = '.kernel entry, vector\nwait_flag MTE2, VECTOR\nEND\n';
  const files = Array.from({ length: 399 }, (_, index) => ({
    name: `layer${index}.s`,
    content: index === 250 ? hang : `.arg x\n.kernel entry, vector\ncopy UB(0), x, ${32 * (index + 1)}\nEND\n`,
  }));
  await dropFiles(page, ...files, { name: 'add.s', content: readFileSync(SINGLE) });
  const rows = await listDocuments(page, 'layer25');
  await expect(rows.locator('.document-name').first()).toHaveText('entry · layer25.s');
  await expect(rows.first()).toContainText(/cycles · .* [µn]s/);
  await expect(rows.nth(1)).toContainText(/layer250\.s.*deadlock.*error/s);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(shownName(page)).toHaveText('entry · layer25.s');
  expect(await shownName(page).evaluate((name) => name.scrollWidth <= name.clientWidth)).toBe(true);
  for (const language of ['中文', 'English']) {
    await button(page, language).click();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
    expect((await page.getByRole('banner').boundingBox()).height, 'two rows').toBeLessThan(80);
  }

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text', 'pc start: 0x124000000000, current: 0x124000000010\nfault kernel_name=add_single');
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await expect(page.locator('.page-notice')).toContainText('The error is at add_single+0x10');
  await expect(shownName(page)).toHaveText('add_single');
});
