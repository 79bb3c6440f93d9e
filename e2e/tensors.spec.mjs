// Maps of tensors, and the hunt for a shape that fails.
import { mappedKernel, mappedLaunch } from '../engine/tests/support/mapped_kernel.mjs';
import { scratch } from '../engine/tests/support/pipescope.mjs';
import { dropFiles, expect, expectAccessible, openSample, settle, test } from './support/page.mjs';

test('a finding shows its gap on the map, which leads by keyboard to the write beside it', async ({ page }) => {
  await dropFiles(
    page,
    scratch('maps/fill.s', mappedKernel(2 ** 20)),
    scratch('maps/fill.launch.json', JSON.stringify(mappedLaunch([2 ** 20 + 3]))),
  );
  await expect(page.getByRole('group', { name: 'Maps of global memory' })).toContainText('12 B never written');
  await page.getByRole('tab', { name: /Findings/ }).click();
  const card = page.locator('[data-rule="unwritten-output"]');
  await card.getByRole('button', { name: 'Map of y' }).click();
  await expect(card.locator('.chosen')).toHaveText('×');
  await expect(card).toContainText('The last write before it: block 3');
  const map = card.getByRole('application');
  for (const size of ['1 KiB', '64 B', '4 B']) {
    await map.press('+');
    await expect(card.getByRole('status')).toContainText(`A cell is ${size}.`);
  }
  await expect(map.locator('.is-gap')).toHaveCount(3);
  await map.press('ArrowLeft');
  await expect(card.getByRole('status')).toContainText('y[1048575]');
  await expect(card.locator('li[aria-current="true"]')).toContainText(/Written by: block 3.*fill\.s:9/);
  await expectAccessible(page);
});

test('the hunt finds a shape, a click opens it, and Undo goes back', async ({ page }) => {
  await openSample(page, 'operator');
  const box = (name) => page.getByRole('textbox', { name, exact: true }).first();
  for (const [name, text] of Object.entries({ 'Shape of x': '4096', Blocks: '2' })) {
    await box(name).fill(text);
    await page.keyboard.press('Enter');
    await settle(page);
  }
  const hunt = page.getByRole('group', { name: 'Awkward shapes' });
  await hunt.getByRole('button', { name: 'Hunt for a bad shape' }).click();
  await expect(hunt.getByRole('status')).toContainText(/^(\d+) of \1 shapes tried · \d+ failed/);
  await hunt.getByRole('listitem').filter({ hasText: 'unwritten-output' }).getByRole('button').first().click();
  await expect(box('Shape of x')).not.toHaveValue('4096');
  await expect(page.getByRole('group', { name: 'Maps of global memory' })).toContainText('never written');
  await expectAccessible(page);
  await page.getByRole('button', { name: /^Undo/ }).first().click();
  await expect(box('Shape of x')).toHaveValue('4096');
  await expect(hunt).toContainText('unwritten-output');
});
