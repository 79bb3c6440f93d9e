// A kernel's verdict, timeline and code, which share one selection.
import { readFileSync } from 'node:fs';
import { query } from '../engine/tests/support/pipescope.mjs';
import { analyze, dropFiles, expect, expectAccessible, realCase, sample } from './support/page.mjs';
import { LONG_RUN, settle, shownCycles, skipWithoutCorpus, startDrop, test } from './support/page.mjs';
import { pointAt } from './support/timeline.mjs';

const details = (page) => page.getByRole('region', { name: 'Selection' });
const listing = (page) => page.getByRole('listbox', { name: 'Instructions' });
const selectedLine = (page) => listing(page).getByRole('option', { selected: true });

// The longest work on the first lane of that name, as the command line has it.
function longestWork(files, laneName) {
  const [, { lanes, columns, kinds, labels }] = query([{ query: 'analyze' }, { query: 'timeline' }], { files });
  const { first, count } = lanes.find((lane) => lane.name === laneName && lane.count > 0);
  const length = (event) => (kinds[columns.kind[event]] === 'work' ? columns.end[event] - columns.start[event] : 0);
  const [event] = Array.from({ length: count }, (_, offset) => first + offset).sort((a, b) => length(b) - length(a));
  const middle = (columns.start[event] + columns.end[event]) / 2;
  return { middle, label: labels[columns.label[event]], address: `0x${columns.address[event].toString(16)}` };
}

async function expectClickToShowTransfer(page, files) {
  const transfer = longestWork(files, 'MTE3');
  await page.mouse.click(...(await pointAt(page, 'MTE3', transfer.middle)));
  await expect(details(page)).toContainText(transfer.label);
  await expect(details(page)).toContainText(/\d (B|KiB)/);
  await details(page).getByRole('button', { name: transfer.address }).click();
  await expect(selectedLine(page)).toContainText(transfer.label);
  await expect(selectedLine(page)).toContainText(transfer.address);
  await expect(selectedLine(page)).toBeInViewport();
}

test("a real kernel with its launch gives the command line's cycles, and a transfer shows its instruction", async ({
  page,
}) => {
  skipWithoutCorpus();
  const { kernel, launch } = realCase('llm4-add');
  await dropFiles(page, kernel, launch);
  await expect.poll(() => shownCycles(page)).toBe(analyze([kernel, '--launch', launch]).run.cycles);
  await expectClickToShowTransfer(page, [kernel, launch]);
});

test('a launch that cannot be folded gets its verdict while the page stays alive', async ({ page }) => {
  test.setTimeout(240_000);
  await startDrop(page, LONG_RUN);
  await expect(page.getByRole('progressbar')).toBeVisible();
  // A page that computed on its own thread could not answer this before the verdict.
  await page.getByRole('button', { name: 'Dark theme' }).click();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(page.getByTestId('cycles')).toBeHidden();
  await settle(page, 220_000);
  await expect(page.getByTestId('cycles')).toBeVisible();
});

test('a real launch of 62 million instructions has its totals and a timeline', async ({ page }) => {
  skipWithoutCorpus();
  const { kernel, launch } = realCase('llm4-sigmoid-6gib');
  await dropFiles(page, kernel, launch);
  await expect(page.getByTestId('bytes-written')).toHaveAttribute('title', '6,442,450,944 bytes');
  await expect(page.locator('.timeline-name.lane').first()).toBeVisible();
});

test('the timeline selects in the code, and the keyboard moves through it', async ({ page }) => {
  const path = sample('add-single.s');
  await dropFiles(page, path);
  await expectClickToShowTransfer(page, [path]);
  const address = Number(await selectedLine(page).locator('.code-address').innerText());
  await listing(page).press('ArrowUp');
  await expect(details(page)).toContainText(`The instruction at 0x${(address - 4).toString(16)}`);
  await expectAccessible(page);
});

test('the listing can leave out scalar work, or put the hottest first', async ({ page }) => {
  await dropFiles(page, sample('add-single.s'));
  await page.getByRole('tab', { name: 'Code' }).click();
  await expect(listing(page)).toContainText('SCALAR');
  await page.getByRole('button', { name: 'Pipe work' }).click();
  await expect(listing(page)).toContainText('MTE2');
  await expect(listing(page)).not.toContainText('SCALAR');
  await page.getByRole('button', { name: 'Hottest first' }).click();
  await settle(page);
  const cycles = (await listing(page).locator('.code-cycles').allInnerTexts()).map((text) =>
    Number(text.replaceAll(',', '')),
  );
  expect(cycles[0]).toBeGreaterThan(cycles.at(-1));
  expect(cycles).toEqual([...cycles].sort((a, b) => b - a));
});

test('an idle gap names the flag behind it', async ({ page }) => {
  const path = sample('add-single.s');
  await dropFiles(page, path);
  await page.mouse.move(...(await pointAt(page, 'MTE3', longestWork([path], 'MTE2').middle + 200)));
  await expect(page.getByRole('tooltip')).toContainText(/MTE3 is idle for.*a flag.*SET_FLAG/);
});

test('a kernel that hangs is a result, with the place where it waits', async ({ page }) => {
  const content = readFileSync(sample('add-single.s'), 'utf8').replace('set_flag MTE2, VECTOR', '');
  await dropFiles(page, { name: 'hang.s', content });
  const verdict = page.getByRole('region', { name: 'Verdict' });
  await expect(verdict).toContainText('deadlock');
  await expect(verdict).toContainText('until it stopped');
  await verdict.getByRole('button', { name: /^0x/ }).first().click();
  await expect(selectedLine(page)).toContainText('WAIT_FLAG');
});

test("the Code tab's tools stay apart, and functions go by their names in the source", async ({ page }) => {
  const kernels = ['_Z5firstPh', '_Z38second_with_a_name_that_fills_the_menuPh'];
  await dropFiles(page, { name: 'two.s', content: kernels.map((name) => `.kernel ${name}, vector\nEND\n`).join('') });
  await page.getByRole('tab', { name: 'Code' }).click();
  await expect(listing(page).locator('.code-function').first()).toHaveText('first');
  const boxes = await page
    .locator('.code-toolbar :is(button, select)')
    .evaluateAll((tools) =>
      tools.map((tool) => [
        tool.getBoundingClientRect().left,
        tool.matches('select') ? 0 : tool.scrollWidth,
        tool.offsetWidth,
      ]),
    );
  for (const [index, [left, needed, width]] of boxes.slice(0, -1).entries())
    expect(left + Math.max(needed, width)).toBeLessThanOrEqual(boxes[index + 1][0] + 1);
});
