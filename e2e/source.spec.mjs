import { debugKernel, SOURCE } from '../engine/tests/support/debug_kernel.mjs';
import { dropFiles, expect, expectAccessible, openFiles, test } from './support/page.mjs';

let kernel;
test.beforeAll(() => {
  kernel = debugKernel({ builds: ['optimised'] });
});

const openTab = (page, name) => page.getByRole('tab', { name }).click();
const selectedRow = (page) => page.getByRole('listbox').getByRole('option', { selected: true });
const errorLine = () =>
  `aivec error, pc start: 0x124000000000, current: 0x${(0x124000000000 + Number(kernel.copyAddress)).toString(16)}`;

test('a dropped source shows its heat, and shares the selection with the code', async ({ page }) => {
  await openFiles(page, kernel.path);
  await openTab(page, 'Source');
  await expect(page.getByText('Drop this file here to see its text.')).toBeVisible();
  await dropFiles(page, { name: 'add.cpp', content: SOURCE });
  await expect(page.getByText('// <b>one tile</b>')).toBeVisible();
  await page.getByText('Add(zLocal').click();
  await page.keyboard.press('ArrowDown');
  await expect(selectedRow(page)).toContainText('DataCopy(zGm');
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(selectedRow(page)).toContainText(/MOV_UB_TO_OUT.*add\.cpp:7/);
});

test('a pasted error line selects its instruction and its line', async ({ page }) => {
  await openFiles(page, kernel.path);
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text', text);
    document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, errorLine());
  await expect(page.getByText('from line 5 of add.cpp')).toBeVisible();
  await expect(selectedRow(page)).toContainText('MOV_OUT_TO_UB');
  await openTab(page, 'Source');
  await expect(selectedRow(page).locator('.source-line')).toHaveText('5');
  await page.getByRole('button', { name: 'copy.h:7' }).click();
  await expect(selectedRow(page)).toContainText('DataCopy');
});

test('with no debug information the flag is named, and errors are still found', async ({ page }) => {
  await openFiles(page, kernel.plain);
  await openTab(page, 'Source');
  await expect(page.getByText('Compile it with -g')).toBeVisible();
  await openTab(page, 'Code');
  await page.getByRole('button', { name: 'Find an error' }).click();
  await page.getByRole('textbox', { name: 'Error line' }).fill('segmentation fault');
  await page.getByRole('button', { name: 'Go to the instruction' }).click();
  await expect(page.getByRole('alert')).toContainText('not an AI Core error line');
  await expectAccessible(page);
  await page.getByRole('textbox', { name: 'Error line' }).fill(errorLine());
  await page.getByRole('button', { name: 'Go to the instruction' }).click();
  await expect(selectedRow(page)).toContainText('MOV_OUT_TO_UB');
});

const LOG = `there is an aivec error, core id is 5, error code = 0x800000, dump info: pc start: 0x124000000000, \
current: 0x124000000060, mte error info: 0x10.
The extend info: errcode:(0x800000, 0, 0) errorStr: An address is <b>out</b> of range. fixp_error0 info: 0, blk:6.
there is an aivec error, core id is 6, error code = 0, dump info: pc start: 0x124000000000, current: 0x124000000008.
fault kernel_name=add_single, id=0`;

test('a log with no kernel gives the causes and offsets, and is kept for the kernel', async ({ page }) => {
  await page.getByRole('button', { name: 'Find an error' }).click();
  await page.getByRole('textbox', { name: 'Error line' }).fill(LOG);
  await page.getByRole('button', { name: 'Read the log' }).click();
  const said = page.getByRole('region', { name: 'What the log says' });
  await expect(said).toContainText(/offset 0x40 from the entry of add.*<b>out<\/b> of range.*block 6.*offset 0x8 /);
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await openFiles(page, kernel.plain);
  await openTab(page, 'Code');
  await page.getByRole('button', { name: 'Find an error' }).click();
  await expect(said).toBeHidden();
  await page.getByRole('button', { name: 'Go to the instruction' }).click();
  await expect(page.getByText(/The error is at add_single\+0x40.*of range.*other errors/s)).toBeVisible();
});

test('a log may be dropped, alone or with its kernel', async ({ page }) => {
  await dropFiles(page, { name: 'plog-1.log', content: LOG });
  await expect(page.getByRole('dialog')).toContainText('offset 0x40 from the entry of add');
  await page.keyboard.press('Escape');
  await dropFiles(page, kernel.path, { name: 'plog-2.log', content: errorLine() });
  await expect(selectedRow(page)).toContainText('MOV_OUT_TO_UB');
});
