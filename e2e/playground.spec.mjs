// The playground, the core diagram and the encoding inspector.
import { assembled } from '../engine/tests/support/assembly.mjs';
import { query } from '../engine/tests/support/pipescope.mjs';
import { expect, expectAccessible, openFiles, PAGE_URL, shownCycles, test } from './support/page.mjs';

const COPY = '.blocks 1\n.arg x\n.kernel k, vector\n.buffer a, UB, 4096\nMOV X9, 77\ncopy a, x, 4096\nEND\n';

const button = (page, name) => page.getByRole('button', { name, exact: true });

async function write(page, text) {
  await page.locator('.cm-content').press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
  await expect(page.locator('.playground')).toHaveAttribute('data-settled', 'true');
}

test('the timeline follows the text, survives an error, and shows an endless loop', async ({ page }) => {
  await page.goto(`${PAGE_URL}#/playground`);
  await write(page, COPY);
  const cycles = await page.getByTestId('program-cycles').innerText();
  await expect(page.getByTestId('against-original')).toContainText('less than');
  await page.locator('.cm-line').getByText('copy').hover();
  await expect(page.locator('.playground-help')).toContainText('copy to, from');

  await write(page, COPY.replace('copy', 'cpoy'));
  await expect(page.getByRole('alert')).toContainText('Line 6');
  await expect(page.locator('.cm-lintRange-error')).toContainText(['cpoy']);
  await expect(page.getByTestId('program-cycles')).toHaveText(cycles);

  await write(page, COPY.replace('END', 'again: ADD X9, X9, 1\nJUMP again\nEND'));
  await expect(page.getByText('stopped in the loop at lines 7 to 8')).toBeVisible();
  await expect(page.locator('.playground-loop')).toHaveCount(2);
  await expectAccessible(page);

  await page.reload();
  await expect(page.locator('.cm-content')).toContainText('JUMP again');
});

test('a narrow window has lanes, help and a blank program', async ({ page }) => {
  const [editor, help] = [page.locator('.cm-content'), page.getByTestId('assembly-help')];
  const timelineHeight = async () => (await page.locator('.playground canvas').last().boundingBox())?.height;
  await page.setViewportSize({ width: 800, height: 720 });
  await page.goto(`${PAGE_URL}#/playground`);
  await expect.poll(timelineHeight).toBeGreaterThan(100);
  await page.getByLabel('Program to start from').selectOption({ label: 'Blank program' });
  await editor.getByText('END', { exact: true }).click();
  await editor.press('ArrowUp');
  await editor.press('Control+Space');
  await expect(page.getByRole('listbox')).toContainText('.buffer');

  // Help is there even when no version of the text has run.
  await write(page, 'cpoy');
  await page.reload();
  await expect(page.getByRole('alert')).toContainText('Line 1');
  await button(page, 'Help').click();
  await expect(help).toContainText('copy to, from, bytes');
  await help.getByRole('searchbox').fill('mmad');
  await expect(help.locator('dt').first()).toContainText('MMAD');
  await write(page, COPY);
  await expect.poll(timelineHeight).toBeGreaterThan(100);
  await expect(help).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
});

test('a compiled kernel is stepped through both ways, inspected and edited', async ({ page }) => {
  await openFiles(page, assembled(COPY));
  const cycles = await shownCycles(page);
  await page.getByRole('tab', { name: 'Core' }).click();
  const [position, registers] = [page.getByTestId('core-position'), page.getByTestId('registers')];
  await expect(page.getByTestId('next-instruction')).toContainText('MOV X9');
  await button(page, 'Next instruction').press('Enter');
  await expect(registers.locator('.is-changed')).toHaveText('X977');
  await button(page, 'Previous instruction').press('Enter');
  await expect(position).toHaveAttribute('data-step', '0');
  await expect(registers).not.toContainText('77');

  const copier = page.locator('[data-pipe=MTE2]');
  await button(page, 'Next event').press('Enter');
  await expect(copier).toHaveAttribute('data-state', 'running');
  await expectAccessible(page);
  await page.getByLabel('Speed').selectOption('events');
  await button(page, 'Play').press('Enter');
  await expect(copier).toHaveAttribute('data-state', 'idle');
  await expect(button(page, 'Play')).toBeVisible();
  const end = await position.getAttribute('data-time');
  await button(page, 'Previous event').press('Enter');
  await expect(position).not.toHaveAttribute('data-time', end);

  await page.getByRole('tab', { name: 'Code' }).click();
  await button(page, 'Edit in the playground').click();
  await expect(page.getByTestId('program-cycles')).toHaveText(`${cycles.toLocaleString('en-US')} cycles`);
  await page.locator('.cm-line', { hasText: 'MOV X9' }).click();
  await page.getByRole('tab', { name: 'Instructions' }).click();
  await expect(page.getByTestId('encoding')).toContainText('MOV X9');
});

test('a draft that a kernel takes the place of can be had back, and stays out of links', async ({ page }) => {
  await page.goto(`${PAGE_URL}#/playground`);
  await write(page, `${COPY}; my draft`);
  await openFiles(page, assembled(COPY));
  await page.getByRole('tab', { name: 'Code' }).click();
  await button(page, 'Edit in the playground').click();
  await expect(page.getByText('Your draft of add-single.s is kept')).toBeVisible();
  await expect(page.locator('.cm-content')).not.toContainText('my draft');
  await button(page, 'Share').click();
  const field = page.getByLabel('Link', { exact: true });
  await expect(field).toHaveValue(/#review=/);
  const shared = JSON.stringify(query([{ query: 'review_open', text: await field.inputValue() }]));
  expect([shared.includes('MOV X9'), shared.includes('my draft')]).toEqual([true, false]);
  await page.reload();
  // The work comes back a little after the page does.
  await expect(page.locator('.cm-content')).toContainText('MOV X9');
  await page.getByLabel('Program to start from').selectOption({ label: 'Draft 1: add-single.s' });
  await expect(page.locator('.cm-content')).toContainText('my draft');
  await expect(page.getByRole('option', { name: /Draft/ })).toHaveCount(0);
});

test('a program that was left is no longer among the open kernels', async ({ page }) => {
  await page.goto(`${PAGE_URL}#/playground`);
  await expect(page.getByTestId('program-cycles')).toBeVisible();
  await page.getByRole('link', { name: 'SuperKernel' }).click();
  await page.getByLabel('Further symbols').fill('mine');
  await expect(page.getByText('.* matches 1: mine')).toBeVisible();
});

test('the inspector explains any word, and refuses what is none', async ({ page }) => {
  await page.goto(`${PAGE_URL}#/encoding`);
  await expect(page.getByTestId('encoding')).toContainText('word & 0xfe000003 == 0x84000000');
  await expectAccessible(page);
  await page.getByLabel('Word, in hexadecimal').fill('ffffffff');
  await expect(page.getByTestId('encoding')).toContainText('No known instruction');
  await page.getByLabel('Word, in hexadecimal').fill('xyz');
  await expect(page.getByRole('alert')).toContainText('hexadecimal digits');
});

test('a program travels in a link', async ({ page, browser }) => {
  await page.goto(`${PAGE_URL}#/playground`);
  await write(page, COPY);
  await button(page, 'Share').click();
  const field = page.getByLabel('Link', { exact: true });
  await expect(field).toHaveValue(/#review=/);
  const link = await field.inputValue();
  const reader = await browser.newPage();
  await reader.goto(PAGE_URL + link.slice(link.indexOf('#')));
  await expect(reader.locator('.cm-content')).toContainText('MOV X9, 77');
  await reader.close();
});
