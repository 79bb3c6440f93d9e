// Boxes that take a number.
import { readFileSync } from 'node:fs';
import { TILED_STRUCT, tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { dropFiles, expect, openSample, sample, scratch, settle, test } from './support/page.mjs';

const kernel = scratch('tiled.s', tiledKernel());
const box = (page, name) => page.getByRole('textbox', { name, exact: true });
const written = (page) => page.getByTestId('bytes-written');
const verdict = (page) => page.getByRole('region', { name: 'Verdict' });

function launch(name, blocks, fields) {
  const args = [{ buffer: 'x' }, { buffer: 'y' }, { buffer: 'tiling', fields }];
  return scratch(name, JSON.stringify({ blocks, args }));
}

async function enter(page, name, text) {
  await box(page, name).fill(text);
  await page.keyboard.press('Enter');
}

async function expectRefusal(page, name, text, reason) {
  await enter(page, name, text);
  await expect(box(page, name)).toHaveAccessibleDescription(reason);
  await page.keyboard.press('Escape');
}

test('a value is applied only when it is whole and valid, and a dropped launch wins over a draft', async ({ page }) => {
  const twoBlocks = launch('two.json', 2, [{ u32: 1024 }, { u32: 1 }]);
  await dropFiles(page, kernel, twoBlocks);
  await box(page, 'tiling+0').focus();
  await page.keyboard.type('16');
  // As when the user looks at another window.
  await box(page, 'tiling+0').dispatchEvent('blur');
  await settle(page);
  await expect(written(page)).toHaveText('2 KiB written');
  await page.keyboard.type(',384');
  await page.keyboard.press('Tab');
  await expect(written(page)).toHaveText('32 KiB written');
  await expect(box(page, 'tiling+0')).toHaveValue('16384');

  await expectRefusal(page, 'Blocks', '0', 'This must be a whole number from 1 to 65,535.');
  await expectRefusal(page, 'tiling+4', '1,5', /could mean 1\.5 or 15/);
  await page.getByRole('button', { name: 'Timing conditions' }).click();
  await expectRefusal(page, 'Busy cube cores', '5000', 'This must be a number from 0 to 1,000.');
  await page.getByRole('button', { name: 'Paste struct' }).click();
  await box(page, 'Text of the struct').fill(TILED_STRUCT);
  await page.getByRole('button', { name: 'Use this struct' }).click();
  await expectRefusal(page, 'tiles', '-1', 'This must be a whole number from 0 to 4,294,967,295.');
  await expect(box(page, 'tiles')).toHaveValue('1');

  // The click that leaves a box saves what was in it.
  await box(page, 'Blocks').fill('0x3');
  const saving = page.waitForEvent('download');
  await page.getByRole('region', { name: 'Launch' }).getByRole('button', { name: 'Save' }).click();
  expect(JSON.parse(readFileSync(await (await saving).path(), 'utf8')).blocks).toBe(3);

  // The first drop changes the value under the caret, and the second does not.
  for (const name of ['first.json', 'second.json']) {
    await box(page, 'Blocks').fill('7');
    await dropFiles(page, { name, content: readFileSync(twoBlocks) });
    await expect(box(page, 'Blocks')).toHaveValue('2');
  }
  await page.keyboard.press('Tab');
  await settle(page);
  await expect(verdict(page)).toContainText('2 blocks');

  await box(page, 'Blocks').fill('7');
  await dropFiles(page, sample('add-single.s'));
  await expect(verdict(page)).toContainText('8 blocks');
});

test('the panel counts the assumptions that the verdict does, also those with no box', async ({ page }) => {
  await dropFiles(page, {
    name: 'plain.s',
    content: '.kernel plain, vector\nMOV X0, PARA_BASE\nLD.b64 X1, [X0, 0]\ncopy UB(0), GM(X1), 64\nEND',
  });
  const status = page.locator('.launch-status');
  await expect(verdict(page)).toContainText('assumed values (3)');
  await expect(status).toContainText('3 assumptions. Give the real values.');
  await page.getByLabel('Chip', { exact: true }).selectOption('Ascend910B3');
  await box(page, 'Blocks').press('Enter');
  await expect(verdict(page)).toContainText('assumed values (1)');
  await status.getByText('1 assumption', { exact: true }).click();
  await expect(status.getByText('each argument points to a buffer of its own')).toBeVisible();
});

test("a setting's box reads and refuses likewise, and the arrows step it", async ({ page }) => {
  await openSample(page, 'task-graph');
  await expectRefusal(page, 'Cube cores', '2,000', 'This must be a whole number from 1 to 1,024.');
  await enter(page, 'Setting up', '１，０００');
  await expect(box(page, 'Setting up')).toHaveValue('1000');
  await page.keyboard.press('ArrowUp');
  await settle(page);
  await expect(box(page, 'Setting up')).toHaveValue('1001');
  await page.getByRole('button', { name: 'No overhead' }).click();
  await expect(box(page, 'Setting up')).toHaveValue('0');
});
