// When the engine dies or runs out of memory, the page says so and keeps the user's work.
import { truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { dropFiles, expect, openFiles, scratch, settle, shownCycles, test, reload } from './support/page.mjs';
import { pointAt, regularTrace } from './support/timeline.mjs';

const DRAFT = '; my draft';
const button = (page, name) => page.getByRole('button', { name, exact: true });
const blocks = (page) => page.getByRole('textbox', { name: 'Blocks', exact: true });
const comments = (page) => page.getByRole('region', { name: 'Comments' });
const pageError = (page) => page.locator('.page-notice').getByRole('alert');

// Each of these runs in the worker, and spoils its next call.
function throwUncaught() {
  self.onmessage = () => {
    throw new Error('a slip');
  };
}

function trap() {
  // (module (func (export "f") unreachable))
  const bytes = [
    0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 5, 1, 3, 0, 0, 11,
  ];
  TextDecoder.prototype.decode = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(bytes))).exports.f;
}

function refuseToGrow() {
  WebAssembly.Memory.prototype.grow = () => {
    throw new RangeError('WebAssembly.Memory.grow(): Unable to grow instance memory');
  };
}

// Returns the cycles that the work comes to.
async function work(page) {
  await page.getByRole('link', { name: 'Playground', exact: true }).click();
  await page.locator('.cm-content').press('ControlOrMeta+End');
  await page.keyboard.insertText(DRAFT);
  await dropFiles(page, { name: 'tiled.s', content: tiledKernel() });
  await blocks(page).fill('3');
  await comments(page).getByRole('textbox').fill('my comment');
  await button(page, 'Add the comment').click();
  await settle(page);
  return shownCycles(page);
}

async function expectWorkKept(page, cycles) {
  await expect.poll(() => shownCycles(page)).toBe(cycles);
  await expect(button(page, '1 file')).toBeVisible();
  await expect(blocks(page)).toHaveValue('3');
  await expect(comments(page)).toContainText('my comment');
  await page.mouse.click(...(await pointAt(page, 'MTE2', cycles / 2)));
  await expect(page.getByRole('region', { name: 'Selection' })).toContainText('Start');
  await page.getByRole('link', { name: 'Playground', exact: true }).click();
  await page.locator('.cm-content').press('ControlOrMeta+End');
  await expect(page.locator('.cm-content')).toContainText(DRAFT);
}

const MISHAPS = [
  ['throws', throwUncaught, /stopped unexpectedly.*a slip/],
  ['meets a WebAssembly trap', trap, /stopped unexpectedly.*unreachable/],
  ['cannot grow its memory', refuseToGrow, /ran out of memory/],
];

for (const [mishap, spoil, message] of MISHAPS)
  test(`when the worker ${mishap}, the page says so and keeps the work`, async ({ page }) => {
    const cycles = await work(page);
    await page.workers()[0].evaluate(spoil);
    await openFiles(page, scratch('large.s', `; ${'x'.repeat(40_000_000)}`));
    await expect(pageError(page)).toContainText(message);
    await expectWorkKept(page, cycles);
  });

test('a profile that the engine dies on does not take the place of its kernel', async ({ page }) => {
  const cycles = await work(page);
  await page.workers()[0].evaluate(() => {
    const answer = self.onmessage;
    self.onmessage = (message) => {
      if (message.data.request?.query === 'analyze') throw new Error('a slip');
      answer(message);
    };
  });
  await dropFiles(page, { name: 'trace.json', content: regularTrace({ cores: 1, turns: 3 }) });
  await expect(pageError(page)).toContainText('stopped unexpectedly');
  await expectWorkKept(page, cycles);
});

test('a view that the engine dies on can be tried again', async ({ page }) => {
  await dropFiles(page, { name: 'tiled.s', content: tiledKernel() });
  await page.workers()[0].evaluate(trap);
  await page.getByRole('tab', { name: 'Graph' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('stopped unexpectedly');
  await button(page, 'Try again').click();
  await expect(page.locator('.graph-node').first()).toBeVisible();
});

test('a file past the limit is refused before it is read', async ({ page }) => {
  const cycles = await work(page);
  const huge = scratch('huge.o', '');
  truncateSync(huge, 512 * 2 ** 20 + 1);
  await page.evaluate(() => (Blob.prototype.arrayBuffer = () => Promise.reject(new Error('it was read'))));
  await openFiles(page, huge);
  await expect(pageError(page)).toContainText('huge.o is larger than the limit of 512 MiB');
  await expectWorkKept(page, cycles);
});

test('a folder opens without its one file past the limit, which is named', async ({ page }) => {
  scratch('build/kernel.s', '.blocks 1\nEND\n');
  const huge = scratch('build/weights.bin', '');
  truncateSync(huge, 512 * 2 ** 20 + 1);
  const chooser = page.waitForEvent('filechooser');
  await button(page, 'Choose a folder').click();
  await (await chooser).setFiles(dirname(huge));
  await expect.poll(() => shownCycles(page)).toBeGreaterThan(0);
  await expect(page.locator('.page-notice')).toContainText('build/weights.bin is larger than the limit of 512 MiB');
});

test('a file of several megabytes outlasts a reload', async ({ page }) => {
  await dropFiles(page, { name: 'trace.json', content: regularTrace({ cores: 1, turns: 3 }).padEnd(2 ** 21) });
  const cycles = await shownCycles(page);
  await reload(page);
  await expect.poll(() => shownCycles(page)).toBe(cycles);
});
