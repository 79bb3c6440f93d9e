import { readdirSync } from 'node:fs';
import {
  expect,
  expectAccessible,
  openFiles,
  openSample,
  sample,
  settle,
  shared,
  shownCycles,
  skipWithoutShared,
  test,
} from './support/page.mjs';

const drawn = (page) =>
  page.locator('.timeline canvas').evaluateAll((canvases) => canvases.map((canvas) => canvas.toDataURL()).join());

async function expectFlushToChangeTimeline(page) {
  await page.getByRole('tab', { name: 'Options' }).click();
  await expect(page.getByTestId('flushes')).toHaveText('0');
  const [cycles, picture] = [await shownCycles(page), await drawn(page)];
  await page.getByLabel('debug-dcci-all').selectOption('1');
  await expect.poll(() => shownCycles(page)).toBeGreaterThan(cycles);
  await expect.poll(() => drawn(page)).not.toBe(picture);
}

test('the sample follows its options and costs', async ({ page }) => {
  await openSample(page, 'fused');
  await expect(page.getByTestId('fusion-verdict')).toContainText('fusing saves');
  await expectFlushToChangeTimeline(page);
  await expect(page.getByTestId('fusion-verdict')).toContainText('fusing adds');
  await page.getByLabel('Flush of the data cache').fill('0.1');
  await page.keyboard.press('Enter');
  await expect(page.getByTestId('fusion-verdict')).toContainText('fusing saves');

  await page.getByLabel('Options as text').fill('split-mode=99');
  await expect(page.getByRole('alert')).toContainText('1 to 64');
  await page.getByLabel('Options as text').fill('dcci-after-kernel-end=ApplyGate');
  await expect(page.getByText('ApplyGate matches 1: apply_gate')).toBeVisible();
  await expect(page.getByTestId('flushes')).toHaveText('1');
  await expectAccessible(page);
});

test('typed options outlast another path, an edit in the table and another tab', async ({ page }) => {
  const [text, path] = [page.getByLabel('Options as text'), page.getByLabel('Path', { exact: true })];
  const typed = `{'preload_code': 0}  # to be measured`;
  await openSample(page, 'fused');
  await page.getByRole('tab', { name: 'Options' }).click();
  await text.fill('split-mode=99');
  await expect(page.getByLabel('debug-dcci-all')).toBeDisabled();
  await page.getByRole('tab', { name: 'Sub-kernels' }).click();
  await page.getByRole('tab', { name: 'Options' }).click();
  await expect(text).toHaveValue('split-mode=99');

  await page.getByRole('link', { name: 'SuperKernel' }).click();
  await text.fill(typed);
  await path.selectOption('compiled');
  await expect(page.getByRole('alert')).toContainText('not a dict');
  await expect(path).toHaveValue('compiled');
  await expect(text).toHaveValue(typed);
  await path.selectOption('captured');
  await expect(page.getByText('does not turn preloading off')).toBeVisible();
  await page.getByLabel('stream_fusion').selectOption('0');
  await expect(text).toHaveValue(/stream_fusion/);
  await page.getByRole('button', { name: 'Bring back what you typed' }).click();
  await expect(text).toHaveValue(typed);
});

test("each of the vendor's fused kernels opens as a graph and queues", async ({ page }) => {
  skipWithoutShared();
  test.slow();
  for (const name of readdirSync(shared('real/superkernel/fused'))) {
    await openFiles(page, shared('real/superkernel/fused', name));
    await expectFlushToChangeTimeline(page);
    await page.getByRole('tab', { name: 'Graph' }).click();
    await expect(page.getByRole('tabpanel').locator('svg text', { hasText: 'is_inf__kernel0' }).first()).toBeVisible();
  }
});

test('options are explained, tried on the open kernels, and drawn', async ({ page }) => {
  await openFiles(page, sample('matmul.s'), sample('add-double.s'));
  await page.getByRole('link', { name: 'SuperKernel' }).click();
  await page.getByLabel('Options as text').fill(`{'preload_code': 0, 'dcci_disable_on_kernel': ['add.*']}`);
  await expect(page.getByText('does not turn preloading off')).toBeVisible();
  await expect(page.getByText('add.* matches 1: add_double')).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Draw the queues' }).click();
  await settle(page);
  await expect(page.getByTestId('flushes')).toHaveText('1');
  const serial = await shownCycles(page);
  await page.getByRole('tab', { name: 'Sub-kernels' }).click();
  await page.getByLabel('Stream of add_double').fill('1');
  await page.keyboard.press('Enter');
  await expect.poll(() => shownCycles(page)).toBeLessThan(serial);
  await expectAccessible(page);
});
