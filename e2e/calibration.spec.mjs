import { readFileSync } from 'node:fs';
import { modelProfile } from '../engine/tests/support/model_profile.mjs';
import { SAMPLE_OPERATOR } from '../engine/tests/support/operators.mjs';
import { printedJson } from '../engine/tests/support/pipescope.mjs';
import {
  chooseFiles,
  expect,
  expectAccessible,
  openFiles,
  sample,
  scratch,
  shownCycles,
  test,
} from './support/page.mjs';

const PROFILE = modelProfile([
  ['LeakyReluSample', 3, 1, 'FLOAT16', '1,64'],
  ['LeakyReluSample', 3.2, 1, 'FLOAT16', '2,64'],
  ['LeakyReluSample', 30, 48, 'FLOAT16', '512,4096'],
  ['LeakyReluSample', 44, 48, 'FLOAT16', '1024,4096'],
]);

test('calibration gives what the command line gives, and its constants can be saved, used and loaded', async ({
  page,
}) => {
  const files = [SAMPLE_OPERATOR, scratch('calibration/kernel_details.csv', PROFILE)];
  const { sentence, constants } = printedJson(['calibrate', ...files], { builds: ['optimised'] });
  await openFiles(page, ...files);
  const before = await shownCycles(page);
  await expect(page.getByTestId('task-duration')).toContainText('µs');
  await page.getByRole('button', { name: 'Timing conditions' }).click();
  await page.getByRole('button', { name: 'Calibrate' }).click();
  await expect(page.getByRole('dialog')).toContainText(sentence);
  await expectAccessible(page);
  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save constants file' }).click();
  const saved = readFileSync(await (await saving).path(), 'utf8');
  expect(JSON.parse(saved)).toEqual(constants);
  await page.getByRole('button', { name: 'Use these constants' }).click();
  await expect.poll(() => shownCycles(page)).toBeGreaterThan(before);
  const calibrated = await shownCycles(page);

  await page.getByRole('button', { name: 'Override constants' }).click();
  await chooseFiles(page, 'Load constants file', scratch('calibration/none.json', '{}'));
  await expect.poll(() => shownCycles(page)).toBe(before);
  await chooseFiles(page, 'Load constants file', scratch('calibration/board.json', saved));
  await expect.poll(() => shownCycles(page)).toBe(calibrated);
});

test('with no profile, calibration says what it needs', async ({ page }) => {
  await openFiles(page, sample('add-single.s'));
  await page.getByRole('button', { name: 'Timing conditions' }).click();
  await page.getByRole('button', { name: 'Calibrate' }).click();
  await expect(page.getByRole('dialog')).toContainText('needs at least 3 launches');
});
