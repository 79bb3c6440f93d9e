import { dropFiles, expect, expectAccessible, openSample, settle, shownCycles, test } from './support/page.mjs';

test.use({ locale: 'zh-CN' });

test('a Chinese browser gets Chinese findings and errors, until the switch says otherwise', async ({ page }) => {
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page.locator('[data-sample="add-single"]')).toContainText('矢量加法');
  await openSample(page, 'add-single');
  const advice = page.locator('[data-rule="no-double-buffering"]');
  await expect(advice).toContainText(/共用单缓冲（UB 中的 \d+ KiB）/);
  const cycles = await shownCycles(page);
  await dropFiles(page, { name: 'cut.o', content: '\x7fELF\x02\x01' });
  await expect(page.getByRole('alert')).toContainText('cut.o 不完整');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'English' }).press('Enter');
  await expect(advice).toContainText('take turns');
  await expect.poll(() => shownCycles(page)).toBe(cycles);

  await page.reload();
  await settle(page);
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');
  await expect(page.getByRole('button', { name: '中文' })).toBeVisible();
});
