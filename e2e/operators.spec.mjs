// An operator's package in the page: shapes in, timeline out.
import { modelProfile } from '../engine/tests/support/model_profile.mjs';
import { SAMPLE_OPERATOR } from '../engine/tests/support/operators.mjs';
import { analyze, dropFiles, expect, expectAccessible, openSample, reload, settle } from './support/page.mjs';
import { shownCycles, test } from './support/page.mjs';

const box = (page, name) => page.getByRole('textbox', { name, exact: true }).first();
const panel = (page) => page.getByRole('region', { name: 'Operator', exact: true });
const cyclesOf = (...options) => analyze([SAMPLE_OPERATOR, ...options], { builds: ['optimised'] }).run.cycles;

async function type(page, name, text) {
  await box(page, name).fill(text);
  await page.keyboard.press('Enter');
  await settle(page);
}

test('the tiling follows a shape, and a refusal, Undo and a reload lose nothing', async ({ page }) => {
  await openSample(page, 'operator');
  await expect(box(page, 'Shape of x')).toHaveClass(/assumed/);
  await type(page, 'Shape of x', '[8, 262144]');
  await expect(box(page, 'Shape of y')).toHaveValue('8x262144');
  await expect(box(page, 'totalLength')).toHaveValue('2097152');
  await expect(panel(page)).toContainText(/Tiling key\s*2/);
  const cycles = cyclesOf('--input', 'x=8x262144');
  expect(await shownCycles(page)).toBe(Math.round(cycles));

  await type(page, 'slope', '2');
  await expect(panel(page).getByRole('alert')).toContainText('slope is 2');
  expect(await shownCycles(page)).toBe(Math.round(cycles));
  await expectAccessible(page);
  await type(page, 'slope', '0.5');
  await expect(panel(page).getByRole('alert')).toHaveCount(0);

  await type(page, 'tileLength', '1024');
  await type(page, 'Shape of x', '8x65536');
  await expect(panel(page)).toContainText('Overridden in Launch: tileLength');
  await reload(page);
  await expect(box(page, 'totalLength')).toHaveValue('524288');
  await expect(box(page, 'tileLength')).toHaveValue('1024');
  await type(page, 'Shape of x', '64');
  await page.getByRole('button', { name: /^Undo/ }).click();
  await expect(box(page, 'Shape of x')).toHaveValue('8x65536');
});

test('a sweep of a dimension draws the limit, and a point gives its shape', async ({ page }) => {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', '8x2048');
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('combobox', { name: 'What to vary' }).selectOption('x.1');
  await type(page, 'Values to try', '0,1024,4096');
  const rows = page.getByRole('table', { name: 'Points of the sweep' }).locator('tbody tr');
  await expect(rows).toHaveCount(3);
  await expect(rows.first()).toContainText('x has 0 elements');
  await expect(page.getByRole('img', { name: 'GB/s against x.1' })).toContainText(/Memory: [\d,]+ GB\/s/);
  await rows.last().click();
  await expect(box(page, 'Shape of x')).toHaveValue('8x4096');
  await page.getByRole('combobox', { name: 'A line for each value of' }).selectOption('x.0');
  await type(page, 'Values of the lines', '1,2');
  await expect(rows).toHaveCount(6);
});

test("a row of a model's profile fills in the shapes, and shows its time beside the model", async ({ page }) => {
  await dropFiles(page, { name: 'kernel_details.csv', content: modelProfile() });
  await dropFiles(page, SAMPLE_OPERATOR);
  await page.getByRole('row', { name: /FLOAT\[64,4096\]/ }).click();
  await expect(box(page, 'Shape of x')).toHaveValue('64x4096');
  expect(await shownCycles(page)).toBe(Math.round(cyclesOf('--input', 'x=float32:64x4096')));
  await expect(page.getByTestId('measured')).toContainText('9 µs');
  await type(page, 'Shape of x', '64x64');
  await expect(page.getByTestId('measured')).not.toContainText('9 µs');
});
