import { TILED_STRUCT, tiledKernel, words } from '../engine/tests/support/tiled_kernel.mjs';
import {
  analyze,
  chooseFiles,
  dropFiles,
  expect,
  expectAccessible,
  realCase,
  scratch,
  settle,
  shownCycles,
  skipWithoutCorpus,
  test,
} from './support/page.mjs';

const kernel = scratch('tiled.s', tiledKernel());
const box = (page, name) => page.getByRole('textbox', { name, exact: true });
const expectBytes = (page, which, count) =>
  expect(page.getByTestId(`bytes-${which}`)).toHaveAttribute('title', `${Number(count).toLocaleString('en-US')} bytes`);

async function type(page, values) {
  for (const [name, value] of Object.entries(values)) {
    await box(page, name).focus();
    await page.keyboard.type(String(value));
    await page.keyboard.press('Enter');
  }
  await settle(page);
}

async function pasteStruct(page, text) {
  await page.getByRole('button', { name: 'Paste struct' }).click();
  await box(page, 'Text of the struct').fill(text);
  await page.getByRole('button', { name: 'Use this struct' }).click();
}

test('a bare kernel, its struct and three numbers give the real bytes', async ({ page }) => {
  skipWithoutCorpus();
  const real = realCase('llm4-add');
  await dropFiles(page, real.kernel);
  await expect(page.getByRole('button', { name: 'Time for assumed values (4)' })).toBeVisible();
  await expect(page.locator('canvas').first()).toBeVisible();
  await pasteStruct(
    page,
    'BEGIN_TILING_DATA_DEF(T)\nTILING_DATA_FIELD_DEF(uint32_t, totalLength);\nTILING_DATA_FIELD_DEF(uint32_t, tileNum);\nEND_TILING_DATA_DEF;',
  );
  await type(page, { totalLength: 4096, tileNum: 8, Blocks: 8 });
  await expectBytes(page, 'read', real.gm_read_bytes);
  await expectBytes(page, 'written', real.gm_write_bytes);
  await expect(page.getByRole('button', { name: '1 assumption', exact: true })).toBeVisible();
  await expect
    .poll(() => shownCycles(page))
    .toBe(analyze([real.kernel, real.launch], { builds: ['optimised'] }).run.cycles);
});

test('bad input keeps the result, and a saved launch opens as it was', async ({ page }) => {
  await dropFiles(page, kernel);
  await pasteStruct(page, 'struct T {\n  Shape s;\n};');
  await expect(page.getByRole('dialog')).toContainText('line 2: the type "Shape" is not known');
  await page.keyboard.press('Escape');
  await pasteStruct(page, TILED_STRUCT);
  await type(page, { tileBytes: 1024, tiles: 3, Blocks: 2 });
  await expectBytes(page, 'written', 6144);
  await box(page, 'tiles').fill('many');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('must be a whole number');
  await expectBytes(page, 'written', 6144);
  await expectAccessible(page);
  await page.keyboard.press('Escape');

  const saving = page.waitForEvent('download');
  await page.getByRole('region', { name: 'Launch' }).getByRole('button', { name: 'Save' }).click();
  const saved = await (await saving).path();
  await type(page, { Blocks: 5 });
  await expectBytes(page, 'written', 15360);
  await dropFiles(page, saved);
  await expectBytes(page, 'written', 6144);
  await expect(box(page, 'tileBytes')).toHaveValue('1024');
});

test('tiling data can be dropped, and a sweep sets the value that is picked', async ({ page }) => {
  await dropFiles(page, kernel);
  await type(page, { Blocks: 1 });
  await dropFiles(page, { name: 'tiling.bin', content: words(512, 4) });
  await expectBytes(page, 'written', 2048);
  await dropFiles(page, { name: 'tiling.bin', content: words(512) });
  await expect(page.getByRole('alert')).toContainText('offset 4');
  await page.getByRole('button', { name: 'Sweep tiling+4' }).click();
  await box(page, 'Values to try').fill('1..3');
  await page.keyboard.press('Enter');
  const rows = page.getByRole('table', { name: 'Points of the sweep' }).locator('tbody tr');
  await expect(rows).toHaveCount(3);
  await expect(page.getByText('fastest'), 'each point writes another amount').toHaveCount(0);
  await expectAccessible(page);
  await rows.nth(2).click();
  await expectBytes(page, 'written', 1536);
  await expect(box(page, 'tiling+4')).toHaveValue('3');
});

test('an old build is compared on the launch as it was edited', async ({ page }) => {
  await dropFiles(page, kernel);
  await type(page, { Blocks: 3, 'tiling+4': 5 });
  await page.getByRole('tab', { name: 'Compare' }).click();
  await chooseFiles(page, 'Choose the old files', scratch('old.s', tiledKernel()));
  const cycles = `${(await shownCycles(page)).toLocaleString('en-US')} cycles`;
  await expect(page.locator('.timeline-title')).toContainText([cycles, cycles]);
});

test('the conditions and constants give what the command line gives', async ({ page }) => {
  await dropFiles(page, kernel);
  await page.getByRole('button', { name: 'Timing conditions' }).click();
  await page.getByRole('button', { name: 'Warm' }).click();
  await type(page, { Clock: 1000, 'Busy vector cores': 48 });
  await page.getByRole('button', { name: 'Override constants' }).click();
  const first = page.getByRole('dialog').getByRole('textbox').first();
  const name = await first.getAttribute('aria-label');
  await type(page, { [name]: 9 });
  await expectAccessible(page);
  const options = ['--l2', 'warm', '--mhz', '1000', '--busy-cores', '0,48', '--constant', `${name}=9`];
  await expect.poll(() => shownCycles(page)).toBe(analyze([kernel, ...options], { builds: ['optimised'] }).run.cycles);
});

test('a typed tensor names places by index, and Undo takes it back', async ({ page }) => {
  await dropFiles(page, kernel);
  await pasteStruct(page, TILED_STRUCT);
  await type(page, { tileBytes: 4096, tiles: 4, Blocks: 2 });
  await box(page, 'Shape of arg0').fill('16,384');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('could be one size or several');
  await box(page, 'Shape of arg0').fill('[8, 2048]');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Choose its type too.')).toBeVisible();
  await page.getByLabel('Type of arg0').selectOption('float16');
  await page.getByLabel('Role of arg0').selectOption('input');
  await settle(page);
  await expect(box(page, 'Shape of arg0')).toHaveValue('8x2048');
  await expectAccessible(page);

  await page.getByRole('tab', { name: 'Buffers' }).click();
  await page.locator('.memory-map').press('ArrowRight');
  const selection = page.getByRole('region', { name: 'Selection' });
  await expect(page.locator('.memory-map')).toContainText('arg0[0, 0:2048]');
  await expect(selection).toContainText('GM arg0[0, 0:2048], 4 KiB');

  for (let step = 0; step < 2; step++) {
    await page.getByRole('button', { name: 'Undo' }).click();
    await settle(page);
  }
  await expect(page.getByLabel('Role of arg0')).toHaveValue('');
  await expect(page.getByLabel('Type of arg0')).toHaveValue('');
  await expect(box(page, 'Shape of arg0')).toHaveValue('8x2048');
  await page.getByRole('tab', { name: 'Buffers' }).click();
  await page.locator('.memory-map').press('ArrowRight');
  await expect(selection).toContainText(/GM arg\d\+0x/);
  await expect(selection).not.toContainText('0:2048');
});
