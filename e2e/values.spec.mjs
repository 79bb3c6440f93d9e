// Running on tensors: dropping them, why a value is wrong, the numbers of an event, and reviews.
import { readFileSync } from 'node:fs';
import { kernelText } from '../engine/tests/support/gates.mjs';
import { unpack } from '../engine/tests/support/review.mjs';
import { npy } from '../engine/tests/support/tensors.mjs';
import { button, fragmentOf, panel, shownLink } from './support/documents.mjs';
import { dropFiles, expect, expectAccessible, openSample, PAGE_URL, settle, test } from './support/page.mjs';

const floats = (at) => Float32Array.from({ length: 256 }, (_, i) => at(i));
const tensor = (name, at) => ({ name, content: npy('<f4', [8, 32], floats(at)) });
const KERNEL = {
  name: 'twice.s',
  content: kernelText(
    'copy a, x, 1024\nsync MTE2, VECTOR\nvec_muls.f32 a, a, 2.0, 240\nsync VECTOR, MTE3\ncopy y, a, 1024',
  ),
};
const [X, GOLDEN] = [tensor('x.npy', (i) => i + 1), tensor('golden.npy', (i) => 2 * i + 2)];

test('tensors dropped with a kernel show where it is wrong, why, and what an event read', async ({ page }) => {
  await dropFiles(page, KERNEL, X, GOLDEN);
  const values = panel(page, 'Values');
  await expect(values).toContainText('16 of the 256 elements of y are wrong.');
  await expect(values).toContainText('They are exactly y[7, 16:32]. Each is 0.5 times what is expected.');
  await button(page, 'Show where and why').click();
  const [map, steps] = [values.getByRole('application'), values.getByRole('list', { name: 'How it was made' })];
  await expect(map.locator('.is-wrong')).toHaveCount(16);
  await expect(values).toContainText('y[7, 16] is 241, and not 482.');
  await expect(steps.getByRole('listitem')).toHaveText([/twice\.s:\d+copy y/, /x\[7, 16\]241as at the start/]);
  await map.press('ArrowLeft');
  await expect(steps.getByRole('listitem').nth(1)).toContainText(/VMULS.*480.*240.*Its scalar is 2/);
  await steps.getByRole('button', { name: 'block 0 vector' }).nth(1).click();
  await expect(page.getByRole('group', { name: 'What it read and wrote' }).locator('.values-cells')).toHaveText([
    '12345678…',
    '246810121416…',
  ]);
  await expectAccessible(page);

  const downloading = page.waitForEvent('download');
  await button(page, 'Save y as .npy').click();
  expect(readFileSync(await (await downloading).path())).toEqual(
    tensor('y', (i) => (i < 240 ? 2 : 1) * (i + 1)).content,
  );
  await values.getByRole('textbox', { name: 'rtol' }).fill('0.6');
  await page.keyboard.press('Enter');
  await expect(values).toContainText('All 256 elements of y are within the tolerance.');
});

test('tensors travel in a review only if they are ticked', async ({ page }) => {
  await dropFiles(page, KERNEL, X, GOLDEN);
  await expect(panel(page, 'Values')).toContainText('are wrong');
  const carries = (link) => unpack(link).plain.includes(X.content.subarray(-64));
  expect(carries(await shownLink(page))).toBe(false);
  await page.getByRole('checkbox', { name: 'Include the tensors' }).check();
  await expect(page.getByRole('dialog')).toContainText('It contains the tensors too.');
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  expect(carries(link)).toBe(true);
  const other = await (await page.context().browser().newContext()).newPage();
  await other.goto(PAGE_URL + fragmentOf(link));
  await expect(panel(other, 'Values')).toContainText('16 of the 256 elements of y are wrong.');
  await other.context().close();
});

test('an operator takes its shapes from a tensor, and refuses pickles and sizes that are not there', async ({
  page,
}) => {
  await openSample(page, 'operator');
  for (const [file, cause] of [
    [{ name: 'x.npy', content: npy('|O', [1], Buffer.from('cos\nsystem\n')) }, /x\.npy.*pickle/i],
    [{ name: 'x.npy', content: npy('<f4', [2 ** 20, 2 ** 20], new Float32Array(4)) }, /x\.npy/],
    [{ name: 'x.pt', content: 'PK' }, /x\.pt is not read/],
  ]) {
    await dropFiles(page, file);
    await expect(page.getByRole('alert')).toContainText(cause);
  }
  await dropFiles(
    page,
    X,
    tensor('mine.npy', (i) => i + 1),
  );
  await expect(page.getByRole('textbox', { name: 'Shape of x', exact: true }).first()).toHaveValue(/^8\D+32$/);
  await expect(page.getByText('Choose in Values which buffer takes mine.npy.')).toBeVisible();
  await page.getByLabel('Expected of y').selectOption('mine.npy');
  await expect(panel(page, 'Values')).toContainText('All 256 elements of y are as expected.');
  await page.getByLabel('Input of x').selectOption('Random');
  await settle(page);
  await expect(panel(page, 'Values')).toContainText('256 of the 256 elements of y are wrong.');
});

test("a lesson shows numbers on their way through L1 and L0, and checks the learner's output", async ({ page }) => {
  await page.goto(`${PAGE_URL}#/learn/cube`);
  await button(page, 'Skip the question').click();
  const work = page.locator('[data-criterion=work]');
  await expect(work).toContainText('On random inputs, all 98,304 elements of the output are right.');
  const [moving, position] = [
    page.getByRole('group', { name: 'Numbers in motion' }),
    page.getByTestId('core-position'),
  ];
  const cellsAt = async (place) => {
    const row = moving.locator('.values-numbers', { hasText: place });
    await expect(async () => {
      if (await row.count()) return;
      const time = await position.getAttribute('data-time');
      await button(page, 'Next event').click();
      await expect(position).not.toHaveAttribute('data-time', time);
      await expect(page.locator('.values-event[aria-busy=true]')).toHaveCount(0);
      expect(await row.count()).toBeGreaterThan(0);
    }).toPass({ intervals: [0] });
    return row.first().locator('.values-cells').innerText();
  };
  const loaded = await cellsAt(/^Readsx\[/);
  expect(loaded).toMatch(/^-?0\.\d+/);
  expect(await cellsAt(/^WritesL0A/)).toBe(loaded);
  await expect(moving).toContainText('The inputs are drawn at random.');
  await page.locator('.cm-line', { hasText: 'x + i * TILE' }).click();
  await page.keyboard.press('End');
  await page.keyboard.insertText('\nbarrier MTE2\nload_matrix.f16 x_l1, x, N, N');
  await expect(work).toContainText(/On random inputs, [\d,]+ of 98,304 elements are wrong: y\[\d+\] is/);
});
