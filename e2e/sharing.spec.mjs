// A link holds one document or one tool page, and opens beside what the recipient has.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unpack } from '../engine/tests/support/review.mjs';
import { button, fragmentOf, listDocuments, panel, sharedLink, showDocument } from './support/documents.mjs';
import { shownLink } from './support/documents.mjs';
import { dropFiles, expect, openSample, PAGE_URL, root, sample, test } from './support/page.mjs';
import { regularTrace } from './support/timeline.mjs';

const editor = (page) => page.locator('.cm-content');
const goTo = (page, name) => page.getByRole('link', { name, exact: true }).click();

async function replaceProgram(page, text) {
  await editor(page).press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

test('a link holds the document in view and nothing else, and the dialog lists it', async ({ page }) => {
  await openSample(page, 'add-single');
  await page.getByRole('tab', { name: 'Compare' }).click();
  await button(page, 'Keep this as the old one').click();
  await listDocuments(page);
  await button(page, 'Close all').click();
  await dropFiles(page, sample('matmul.s'), { name: 'trace.json', content: regularTrace({ cores: 1, turns: 3 }) });
  await panel(page, 'Comments').getByRole('textbox').fill('not added yet');
  const { document } = unpack(await shownLink(page));
  expect([document.main.files.map(({ path }) => path), document.baseline]).toEqual([['matmul.o'], undefined]);
  expect(document.comments).toEqual([{ text: 'not added yet' }]);
  await expect(page.getByLabel('What travels')).toHaveText(
    /^matmul\.o .*Comments: 1, with the one that you are writing$/,
  );

  const [address, link] = [page.getByLabel('Address of the page'), page.getByLabel('Link', { exact: true })];
  await address.fill('https://example.com/p/');
  await expect(link).toHaveValue(/^https:\/\/example\.com\/p\/#review=/);
  for (const bad of ['not a url', 'example.com/p']) {
    await address.fill(bad);
    await expect(page.getByRole('dialog')).toContainText('Give the whole address');
    await expect(link).toHaveValue('');
  }
  await page.keyboard.press('Escape');
  await showDocument(page, 'profile');
  const ofTrace = await sharedLink(page);
  expect(ofTrace).toMatch(/^https:\/\/example\.com\/p\//);
  expect(unpack(ofTrace).document.main.files.map(({ path }) => path)).toEqual(['trace.json']);
});

test("a tool page's link has its defaults, and leaves the recipient's own page alone", async ({ page }) => {
  await goTo(page, 'Playground');
  const untouched = await sharedLink(page);
  await replaceProgram(page, '; my own program\n');
  await goTo(page, 'Tiling');
  await page.getByLabel('Value of M').fill('128');
  await page.getByLabel('Value of M').press('Enter');
  await expect(page.getByTestId('plan-verdict')).toContainText('over by 256 bytes');
  const plan = await sharedLink(page);
  await button(page, '950').click();
  await page.getByLabel('Value of M').fill('77');
  await page.getByLabel('Value of M').press('Enter');

  await page.goto(PAGE_URL + fragmentOf(plan));
  await expect(page.getByTestId('plan-verdict')).toContainText('over by 256 bytes');
  await page.goBack();
  await expect(page.getByLabel('Value of M')).toHaveValue('77');
  await page.goto(PAGE_URL + fragmentOf(untouched));
  await expect(editor(page)).toContainText('.kernel');
  await replaceProgram(page, '; theirs, changed\n');
  await button(page, 'Show my own').click();
  await expect(editor(page)).toContainText('; my own program');
  await showDocument(page, 'Playground');
  await expect(editor(page)).toContainText('; theirs, changed');
});

test('progress in the lessons stays in the browser, for every tab', async ({ page, context }) => {
  const lines = readFileSync(join(root, 'web/views/learn/lessons/pipes.txt'), 'utf8').split('\n');
  const solution = lines.filter((line) => !line.startsWith('-')).map((line) => line.slice(1));
  await page.goto(`${PAGE_URL}#/learn/pipes`);
  await button(page, 'Skip the question').click();
  const untouched = await sharedLink(page);
  await replaceProgram(page, `; my answer\n${solution.join('\n')}`);
  await expect(page.getByTestId('exercise')).toHaveAttribute('data-result', 'passed');
  await page.getByTestId('next-lesson').click();
  const { plain, document } = unpack(await sharedLink(page));
  expect([plain.includes('my answer'), document.view.states]).toEqual([false, { 'learn.progress': { flags: {} } }]);

  await page.goto(PAGE_URL + fragmentOf(untouched));
  await expect(page.getByTestId('exercise')).toHaveAttribute('data-result', 'failed');
  await button(page, 'Show my own').click();
  await expect(editor(page)).toContainText('; my answer');
  await button(page, 'Start again').click();
  await button(page, 'Undo').click();
  await expect(editor(page)).toContainText('; my answer');

  const other = await context.newPage();
  await other.goto(`${PAGE_URL}#/learn`);
  await expect(other.locator('[data-lesson=pipes]')).toContainText('passed');
  await other.locator('[data-lesson=pipes]').click();
  await expect(editor(other)).toContainText('; my answer');
});
