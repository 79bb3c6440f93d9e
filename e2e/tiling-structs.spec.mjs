import { macroStruct } from '../engine/tests/support/headers.mjs';
import { tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { chooseFiles, dropFiles, expect, expectAccessible, scratch, test } from './support/page.mjs';

const box = (page, name) => page.getByRole('textbox', { name, exact: true });
const status = (page) => page.getByRole('dialog').getByRole('status');

async function openDialog(page, name) {
  await dropFiles(page, scratch(`${name}.s`, tiledKernel().replace('tiled', name)));
  await page.getByRole('button', { name: 'Paste struct' }).click();
}

test("a header asks for its include, and gives the struct of the kernel's tiling key", async ({ page }) => {
  const outer = `#include "../common/sizes.h"
${macroStruct('Usual', 'uint64_t, whole')}${macroStruct('Keyed', 'struct Sizes, sizes')}
REGISTER_TILING_DATA_CLASS(Copy, Usual) REGISTER_TILING_DATA_CLASS(Copy_7, Keyed)`;
  const inner = `\ufeff// 大小\r\n${macroStruct('Sizes', 'uint32_t, tileBytes', 'uint32_t, tiles')}`;
  await openDialog(page, `Copy_${'3f9c'.repeat(8)}_7`);
  await chooseFiles(page, 'Open a header', scratch('copy_tiling.h', outer));
  await expect(status(page)).toContainText(/copy_tiling\.h: line 6: .*not found: \.\.\/common\/sizes\.h/);
  await chooseFiles(page, 'Add an include', scratch('sizes.h', Buffer.from(inner, 'utf16le')));
  await expect(status(page)).toContainText('Keyed is taken as the tiling struct');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Use this struct' }).click();
  await expect(box(page, 'sizes.tiles')).toBeVisible();
});

test('where two structs may be the tiling data, the user picks one, and the choice is kept', async ({ page }) => {
  await openDialog(page, 'tiled');
  await box(page, 'Text of the struct').fill('struct A { int first, second; };\nstruct B { long other; };');
  await expect(status(page)).toContainText('more than one struct');
  await page.getByLabel('Which struct').selectOption('A');
  await expect(status(page)).toHaveText('A. Fields: 2. Bytes: 8.');
  await page.getByRole('button', { name: 'Use this struct' }).click();
  await expect(box(page, 'second')).toBeVisible();
  await page.getByRole('button', { name: 'Edit struct' }).click();
  await expect(page.getByLabel('Which struct')).toHaveValue('A');
});
