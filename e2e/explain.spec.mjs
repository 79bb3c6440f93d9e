import { readFileSync } from 'node:fs';
import { expect, expectAccessible, openSample, settle, shownCycles, test } from './support/page.mjs';

async function openTab(page, sample, name) {
  await openSample(page, sample);
  await page.getByRole('tab', { name }).click();
  await settle(page);
}

const node = (page, name) => page.locator('.graph-pane').getByRole('option', { name });

test('the graph is walked, opened and folded by keyboard, and shares the selection', async ({ page }) => {
  await openTab(page, 'add-single', 'Graph');
  await expectAccessible(page);
  await page.locator('.graph-pane > svg').focus();
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(node(page, 'VADD')).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('VADD.f32');
  await page.keyboard.press('Enter');
  await expect(node(page, 'VADD')).toHaveCount(4);
  await page.keyboard.press('Backspace');
  await expect(node(page, 'VADD')).toHaveCount(1);
});

test('the graph is searched, followed along one chain, panned, fitted and exported', async ({ page }) => {
  await openTab(page, 'add-single', 'Graph');
  await page.getByLabel('Search the graph').fill('y →');
  await page.keyboard.press('Enter');
  await page.getByLabel('Follow the selected chain').check();
  await expect(page.locator('.graph-node.faded')).toHaveText(/^x → UB/);

  const fitted = await node(page, 'VADD').boundingBox();
  await page.mouse.move(fitted.x + 5, fitted.y + 5);
  await page.mouse.down();
  await page.mouse.move(fitted.x + 105, fitted.y + 5, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await node(page, 'VADD').boundingBox()).x).toBeCloseTo(fitted.x + 100, -1);
  await page.getByRole('button', { name: 'Fit the whole graph' }).click();
  await expect.poll(async () => (await node(page, 'VADD').boundingBox()).x).toBeCloseTo(fitted.x, -1);

  await page.getByRole('button', { name: 'Export the graph' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'SVG picture' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toContain('>Loop of 8 trips<');
});

test('the time sums to the total, and the critical path shows in timeline and code', async ({ page }) => {
  await openTab(page, 'mixed', 'Time');
  const cells = await page.locator('.time-parts tr:not(.total) td:nth-child(2)').allInnerTexts();
  expect(cells.reduce((sum, text) => sum + Number(text.replaceAll(',', '')), 0)).toBe(await shownCycles(page));
  await expect(page.locator('.time-roofline')).toHaveCount(2);
  await page.getByLabel('Critical path', { exact: true }).check();
  await expect(page.locator('.time-path')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Code' }).click();
  await expect(page.locator('.time-mark').first()).toContainText('of the path');
});

test('the buffer map gives peak use, and its accesses can be selected', async ({ page }) => {
  await openTab(page, 'add-single', 'Buffers');
  await expect(page.getByRole('button', { name: /^UB/ })).toContainText('96 KiB of 192 KiB');
  await page.locator('.memory-map').press('ArrowRight');
  await expect(page.locator('.memory-map')).toContainText('MTE2 writes 32 KiB at 0x0');
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('MOV_OUT_TO_UB');
  await expectAccessible(page);
});
