// An operator's package in the page: shapes in, timeline out.
import { modelProfile } from '../engine/tests/support/model_profile.mjs';
import { SAMPLE_OPERATOR } from '../engine/tests/support/operators.mjs';
import { printedJson } from '../engine/tests/support/pipescope.mjs';
import { analyze, dropFiles, expect, expectAccessible, openSample, reload, settle } from './support/page.mjs';
import { PAGE_URL, shownCycles, test } from './support/page.mjs';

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

test('a review has the launch that results, and can change shapes only with the tiling library', async ({ page }) => {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', '8x2048');
  await page.getByRole('combobox', { name: 'Data type of y' }).selectOption('float16');
  await page.getByRole('combobox', { name: 'Data type of x' }).selectOption('float32');
  await expect(page.getByRole('combobox', { name: 'Data type of y' })).toHaveValue('float32');
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(box(page, 'Link')).toHaveValue(/#review=/);
  const [cycles, plain] = [await shownCycles(page), await box(page, 'Link').inputValue()];
  await page.getByRole('checkbox', { name: /tiling library/ }).check();
  await expect(page.getByRole('note', { name: 'What travels' })).toContainText('libcust_opmaster');
  const withLibrary = await box(page, 'Link').inputValue();
  await page.keyboard.press('Escape');
  for (const link of [plain, withLibrary]) {
    await page.goto(PAGE_URL + link.slice(link.indexOf('#')));
    await settle(page);
    await expect(panel(page)).toHaveCount(link === plain ? 0 : 1);
    await expect(box(page, 'totalLength')).toHaveValue('16384');
    expect(await shownCycles(page)).toBe(cycles);
  }
});

test('Tune finds what the command finds, and its values can be used', async ({ page }) => {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', '8x2048');
  await expect(page.getByTestId('floor')).toContainText('The chip needs at least');
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('button', { name: 'Tune', exact: true }).click();
  const { best, sentence } = printedJson(['tune', SAMPLE_OPERATOR, '--input', 'x=8x2048'], { builds: ['optimised'] });
  await expect(page.getByTestId('tune')).toContainText(`tuned${sentence}`, { timeout: 30_000 });
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Use these values' }).click();
  await expect.poll(() => shownCycles(page)).toBe(best.cycles);
});

test('Cancel stops the tuner', async ({ page }) => {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', '4096x8192');
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('button', { name: 'Tune', exact: true }).click();
  await page.getByRole('tabpanel').getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByTestId('tune')).toContainText('stopped early', { timeout: 30_000 });
});

test('a sweep of a dimension draws the limit, and a point gives its shape', async ({ page }) => {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', '8x2048');
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await page.getByRole('combobox', { name: 'What to vary' }).selectOption('x.1');
  const rows = page.getByRole('table', { name: 'Points of the sweep' }).locator('tbody tr');
  await expect(rows.last()).toContainText(/^16384/);
  await rows.first().click();
  await expect(box(page, 'Shape of x')).toHaveValue('8x128');
  await settle(page);
  await expect(rows.last(), 'the points stay').toContainText(/^16384/);
  await type(page, 'Values to try', '0,1024,4096');
  await expect(rows).toHaveCount(3);
  await expect(rows.first()).toContainText('x has 0 elements');
  await expect(page.getByRole('img', { name: 'GB/s against x.1' })).toContainText(/Memory: [\d,]+ GB\/s/);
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
