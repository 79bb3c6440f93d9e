import { readFileSync } from 'node:fs';
import { chooseFiles, expect, expectAccessible, openSample, scratch, test } from './support/page.mjs';

const verdict = (page) => page.getByTestId('plan-verdict');

async function setVariable(page, name, value) {
  await page.getByLabel(`Value of ${name}`).fill(String(value));
  await page.keyboard.press('Enter');
}

async function setTile(page, M, N) {
  await page.getByRole('link', { name: 'Tiling' }).click();
  await setVariable(page, 'M', M);
  await setVariable(page, 'N', N);
}

test("Power's hidden scratch overflows a plan that fitted, and the solver's tile is the largest that fits", async ({
  page,
}) => {
  await setTile(page, 128, 127);
  await expect(verdict(page)).toHaveText('UB fits, with 1,280 bytes free.');

  await page.getByLabel('Add a call').selectOption('Power');
  await expect(verdict(page)).toHaveText('UB is over by 8,704 bytes.');
  await expect(page.getByRole('row', { name: /Power scratch/ })).toContainText('2,048');
  await expectAccessible(page);

  await page.getByTestId('largest-N').getByRole('button').click();
  await expect(verdict(page)).toContainText('UB fits');
  const largest = Number(await page.getByLabel('Value of N').inputValue());
  const step = Number(await page.getByLabel('Step of N').getAttribute('placeholder'));
  expect([largest, step]).toEqual([112, 16]);
  await setVariable(page, 'N', largest + step);
  await expect(verdict(page)).toContainText('UB is over by');
});

test('in a narrow window, a call that is added, replaced and mended keeps following the tile', async ({ page }) => {
  const [call, largest] = [
    page.getByLabel('Call 1', { exact: true }),
    page.getByTestId('largest-M').getByRole('button'),
  ];
  await page.setViewportSize({ width: 900, height: 600 });
  await page.getByRole('link', { name: 'Tiling' }).click();
  await page.getByLabel('Add a call').selectOption('RmsNorm');
  await expect(call).toHaveValue('RmsNorm 1xMxN');
  await page.getByLabel('Scratch of call 1', { exact: true }).selectOption('max');
  await expect(largest).toHaveText('76');

  await setVariable(page, 'N', 30);
  await call.fill('Broadcast 1xN MxN half');
  await page.getByRole('button', { name: 'Use it' }).click();
  await expect(page.getByLabel('Value of N')).toHaveValue('32');
  await expect(call).toHaveValue('Broadcast 1xN MxN half');
  await expect(largest).toHaveText('511');
  await page.getByRole('button', { name: 'Start again' }).scrollIntoViewIfNeeded();
  await expect(verdict(page)).toBeInViewport();
});

test('a mistyped shape is explained, and a message is read', async ({ page }) => {
  await setTile(page, 64, 64);
  await page.getByLabel('Shape of y').fill('M x Q');
  await expect(verdict(page)).toContainText('y: cannot read "M x Q" at character 5');
  await page.getByLabel('Paste the message').fill('ub overflow, requires 3072000 bits while 1572864 bits available!');
  await expect(page.getByText('over by 187,392 bytes')).toBeVisible();
});

test('a saved plan loads again, even as UTF-16', async ({ page }) => {
  await setTile(page, 100, 48);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Save the plan' }).click(),
  ]);
  await download.saveAs(scratch('plan.json'));
  await page.getByRole('button', { name: 'Start again' }).click();
  await expect(page.getByLabel('Value of M')).toHaveValue('64');
  const text = readFileSync(scratch('plan.json'), 'utf8');
  await chooseFiles(page, 'Load a plan', scratch('plan.json', Buffer.from(`\ufeff${text}`, 'utf16le')));
  await expect(page.getByLabel('Value of M')).toHaveValue('100');
});

test('the calculator shows its working, and mends a refused shape', async ({ page }) => {
  await page.getByRole('link', { name: 'Tiling' }).click();
  await page.getByRole('button', { name: 'Scratch calculator' }).click();
  await expect(page.getByTestId('scratch-max')).toHaveText('1,024');
  await expect(page.getByRole('table', { name: 'Working' })).toContainText('align(32, 8) × 16 × 2');
  await page.getByLabel('Source shape').fill('1x30');
  await page.getByLabel('Destination shape').fill('4x30');
  await expect(page.getByText('a multiple of 16 elements')).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Use it' }).click();
  await expect(page.getByLabel('Destination shape')).toHaveValue('4x32');
  await expect(page.getByTestId('scratch-min')).toHaveText('32');
});

test("an open kernel's real buffers stand beside the plan", async ({ page }) => {
  await openSample(page, 'add-double');
  await page.getByRole('link', { name: 'Tiling' }).click();
  await expect(page.getByRole('region', { name: 'The real buffers' }).locator('canvas')).toBeVisible();
});

test("a call may get TileLang's scratch, and may share a buffer's address", async ({ page }) => {
  await setTile(page, 96, 128);
  await page.getByLabel('Add a call').selectOption('Sin');
  await page.getByLabel('Scratch of call 1', { exact: true }).selectOption('tilelang');
  await expect(verdict(page)).toHaveText('UB is over by 256 bytes.');
  await page.getByLabel('Buffer whose address the scratch of call 1 shares').selectOption('z');
  await expect(verdict(page)).toHaveText('UB fits, with 48,896 bytes free.');
  await page
    .getByLabel('Paste the message')
    .fill('Memory allocation failed for: tmp_ub required: 900, new memory available: 100');
  await expect(page.getByText('over by 800 bytes')).toBeVisible();
  await expectAccessible(page);
});
