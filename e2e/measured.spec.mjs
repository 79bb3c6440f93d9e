import { readFileSync, writeFileSync } from 'node:fs';
import { boardFiles, logPair, MODEL_LAUNCHES, launchTable } from '../engine/tests/support/profiles.mjs';
import {
  analyze,
  corpus,
  expect,
  expectAccessible,
  openFiles,
  PAGE_URL,
  shared,
  skipWithoutCorpus,
  test,
} from './support/page.mjs';

const measuredCycles = (page) => page.getByTestId('measured');

test("a board's tables show each block's pipes, and can be sorted", async ({ page }) => {
  await openFiles(page, ...boardFiles('board', '<b>add</b>'));
  await expect(measuredCycles(page)).toContainText('20,000 cycles');
  await expect(page.getByRole('banner')).toContainText('<b>add</b>');
  await expect(page.getByRole('row', { name: /MTE2/ })).toContainText('15,000');
  await page.getByRole('row', { name: /block 0/ }).press('Enter');
  await expect(page.getByRole('row', { name: /MTE2/ })).toContainText('50%');
  await expectAccessible(page);

  await page.getByLabel('Table to show').selectOption({ label: 'PipeUtilization.csv' });
  await page.getByRole('button', { name: 'aiv_total_cycles' }).click();
  await expect(page.getByRole('row').nth(1)).toContainText('20,000');
  await expectAccessible(page);
});

test('a whole model is ranked, and a click shows an operator and then another of its shapes', async ({ page }) => {
  await openFiles(page, launchTable('kernel_details.csv', MODEL_LAUNCHES, 'pytorch'));
  const ranking = page.getByRole('table', { name: 'Operators by total time' });
  await expect(ranking.getByRole('row').nth(1)).toContainText('aclnnGate_Gate');
  await expectAccessible(page);
  await ranking.getByRole('row').nth(1).click();
  await expect(measuredCycles(page)).toHaveAttribute('data-cycles', '40000');
  await expect(page.getByRole('row', { name: /MTE2/ })).toContainText('20,000');
  await page.getByRole('row', { name: /FLOAT16\[8,64\]/ }).press('Enter');
  await expect(measuredCycles(page)).toHaveAttribute('data-cycles', '3000');
  await expect(measuredCycles(page)).toContainText('median of 5 launches');
  await expectAccessible(page);
});

test('a kernel dropped on a picked operator is laid beside its launches', async ({ page }) => {
  await openFiles(page, launchTable('kernel_details.csv', MODEL_LAUNCHES, 'pytorch'));
  await page.getByRole('row', { name: /aclnnGate_Gate/ }).click();
  await expect(measuredCycles(page)).toHaveAttribute('data-cycles', '40000');
  const kernel = '.blocks 4\n.arg x\n.kernel Gate, vector\n.buffer a, UB, 1KiB\ncopy a, x, 1KiB\nEND\n';
  await page
    .locator('#file-input')
    .setInputFiles({ name: 'gate.s', mimeType: 'text/plain', buffer: Buffer.from(kernel) });
  await page.getByRole('tab', { name: 'Code' }).waitFor();
  await page.getByRole('tab', { name: 'Measured' }).click();
  await page.getByRole('row', { name: /FLOAT16\[8,64\]/ }).click();
  await expect(page.getByText('The largest difference is in')).toBeVisible();
});

test('an export says what it leaves out', async ({ page }) => {
  const [starts, finishes] = logPair('cut');
  writeFileSync(finishes, readFileSync(finishes).subarray(0, 400));
  await openFiles(page, starts, finishes);
  await page.getByRole('button', { name: 'Export', exact: true }).click();
  await page.getByRole('button', { name: 'CSV' }).first().click();
  await expect(page.getByText('The timeline ends early')).toBeVisible();
});

test('a pair of logs lists its instructions, and exports a trace that opens again', async ({ page }) => {
  await openFiles(page, ...logPair('logs'));
  await page.getByLabel('Table to show').selectOption({ label: 'Instructions' });
  await page.getByLabel('Filter rows').fill('vadd');
  await expect(page.getByRole('table', { name: 'Instructions' }).getByRole('row')).toHaveCount(2);

  await page.getByRole('button', { name: 'Export', exact: true }).click();
  const saved = page.waitForEvent('download');
  await page
    .getByRole('group', { name: 'Measured', exact: true })
    .getByRole('button', { name: 'Chrome trace' })
    .click();
  const path = await (await saved).path();
  expect(JSON.parse(readFileSync(path, 'utf8')).traceEvents.some(({ ph }) => ph === 's')).toBe(true);
  expect(analyze([path], { builds: ['optimised'] }).measured.cycles).toBe(900);
});

test("each kind of real file shows the command line's figure", async ({ browser }) => {
  skipWithoutCorpus();
  test.slow();
  const kinds = [
    [
      'sim-catlass-gemv1/dump/core0.veccore0.instr_log.dump',
      'sim-catlass-gemv1/dump/core0.veccore0.instr_popped_log.dump',
    ],
    ['sim-catlass-gemv1/simulator/core5.veccore0/trace.json'],
    ['sim-catlass-gemv1/simulator/core0.veccore0/core0.veccore0_instr_exe.csv'],
    ['sim-haclv2-hgemv/dump2trace_core0.json'],
    ['sim-msopprof-test/dump/91095/core0.veccore0.instr_log.dump'],
    ['board-wendy-add/PipeUtilization.csv', 'board-wendy-add/OpBasicInfo.csv'],
    ['board-a5-scatter/op_summary_20260523022610.csv'],
  ].map((paths) => paths.map((path) => shared('real', path)));
  for (const files of [...kinds, [corpus('board-hamming-topk/visualize_data.bin')]]) {
    const fresh = await browser.newPage();
    await fresh.goto(PAGE_URL);
    await openFiles(fresh, ...files);
    await expect(fresh.getByRole('tabpanel').getByRole('row').nth(1)).toBeVisible();
    const { cycles } = analyze(files, { builds: ['optimised'] }).measured;
    if (cycles) await expect(measuredCycles(fresh)).toHaveAttribute('data-cycles', String(cycles));
    await fresh.close();
  }
});
