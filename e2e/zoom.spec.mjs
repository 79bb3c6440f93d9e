// A long launch: events on demand, the way back, and what was counted at a steady rate.
import { readFileSync } from 'node:fs';
import { button, fragmentOf, panel, shownLink } from './support/documents.mjs';
import { dropFiles, expect, PAGE_URL, sample, settle, test } from './support/page.mjs';

const LONG = {
  name: 'long.s',
  content: readFileSync(sample('add-double.s'), 'utf8').replace(/^TILES = \d+/m, 'TILES = 20000'),
};

test('any cycle of a long launch opens by keyboard, travels in a link, and has a way back', async ({ page }) => {
  const [track, scale] = [page.locator('.timeline-track'), page.locator('.timeline-scale')];
  const windowStart = async () => Number((await scale.getAttribute('data-window')).split(',')[0]);
  await dropFiles(page, LONG);
  await expect(page.getByTestId('steady')).toContainText('counted at a steady rate');

  await button(page, 'Go to block / cycle').press('Enter');
  await page.getByRole('textbox', { name: 'Block', exact: true }).fill('8');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('7');
  await page.getByRole('textbox', { name: 'Block', exact: true }).fill('5');
  await page.getByRole('textbox', { name: 'From cycle' }).fill('2,000,000');
  await page.keyboard.press('Enter');
  await expect(track).toContainText(/Block 5 has events from cycle 2,00\d,\d{3}/);
  await expect(track.getByRole('application')).toBeFocused();
  expect(Math.abs((await windowStart()) - 2e6)).toBeLessThan(2e4);

  await page.getByRole('tab', { name: 'Buffers' }).click();
  await expect(page.locator('.buffers').getByRole('combobox', { name: 'Core' })).toHaveText('block 5 vector');

  // The bar before the events opens in its turn.
  await track.getByRole('application').focus();
  for (const key of ['Digit0', 'Home']) await page.keyboard.press(key);
  await expect(panel(page, 'Selection')).toContainText('Show its events');
  await page.keyboard.press('Enter');
  await expect(track).toContainText(/Block 5 has events from cycle [\d,]{1,5} to/);

  const link = await shownLink(page);
  await page.goto('about:blank');
  await page.goto(PAGE_URL + fragmentOf(link));
  await settle(page);
  await expect(track).toHaveAttribute('data-schedule', 'zoom');
  await button(page, 'Whole launch').press('Enter');
  await expect(track).toHaveAttribute('data-schedule', 'modelled');
  expect(await windowStart()).toBe(0);

  await page.getByRole('tab', { name: 'Core' }).click();
  await page.getByRole('slider', { name: 'Cycle' }).press('End');
  await expect(page.locator('.core')).toContainText(/Detail ends at cycle [\d,]+\. Later time was counted/);

  await button(page, 'Time each').click();
  await expect(page.getByTestId('steady')).toBeHidden();
  await button(page, 'Timing conditions').click();
  await expect(page.getByLabel('Step through every trip and block')).toBeChecked();
});
