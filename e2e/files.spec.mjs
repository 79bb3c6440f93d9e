import { readFileSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { assembled } from '../engine/tests/support/assembly.mjs';
import { copying, kernelText } from '../engine/tests/support/gates.mjs';
import { tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { zip } from '../engine/tests/support/zip.mjs';
import {
  chooseFiles,
  dropFiles,
  expect,
  expectAccessible,
  openFiles,
  scratch,
  settle,
  test,
  reload,
} from './support/page.mjs';

const native = { builds: ['optimised'] };
const kernel = readFileSync(assembled(kernelText(copying()), native));

test('the list of files has a menu for the encoding, which a reload keeps', async ({ page }) => {
  const name = Buffer.concat([Buffer.from('baf3', 'hex'), Buffer.from('.o')]);
  await dropFiles(page, { name: 'build.zip', content: zip([[name, kernel]]) });
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('build.zip/%BA%F3.o has a name or text that is not UTF-8');
  await page.getByRole('button', { name: '1 file' }).click();
  await page.getByLabel('Encoding of build.zip').selectOption('GB18030');
  await expect(verdict).not.toContainText('not UTF-8');
  await expectAccessible(page);
  await reload(page);
  await settle(page);
  await page.getByRole('button', { name: '1 file' }).click();
  await expect(page.getByLabel('Encoding of build.zip')).toHaveValue('gb18030');
});

test("a folder's tensors are not read", async ({ page }) => {
  const folder = dirname(scratch('project/k.o', kernel));
  for (const index of [0, 1, 2, 3, 4]) truncateSync(scratch(`project/input_${index}.bin`, ''), 450 << 20);
  await chooseFiles(page, 'Choose a folder', folder);
  await expect(page.getByRole('button', { name: '1 file' })).toBeVisible();
});

test('an old build gets the arguments that were found for the new, and lost output is named', async ({ page }) => {
  const old = assembled(tiledKernel('copy GM(X1), UB(0), 64'), native, 'old');
  await openFiles(page, assembled(tiledKernel(), native, 'new'));
  await page.getByRole('tab', { name: 'Compare' }).click();
  await chooseFiles(page, 'Choose the old files', old);
  await expect(page.getByRole('status').filter({ hasText: 'The new one is broken' })).toBeVisible();
  await expect(page.getByText('leaves 64 bytes of arg0 unwritten')).toBeVisible();
});
