// What users stored with a release opens whole. The files in engine/tests/released are never made anew.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { commentTexts, fragmentOf, verdict } from './support/documents.mjs';
import { expect, openFiles, PAGE_URL, root, scratch, settle, shownCycles, test } from './support/page.mjs';

const released = (name) => join(root, 'engine/tests/released', name);
const { files } = JSON.parse(readFileSync(released('expected.json'), 'utf8'));
const grouped = (count) => count.toLocaleString('en-US');

async function open(page, name) {
  const text = readFileSync(released(name), 'utf8');
  if (name.endsWith('.link')) return page.goto(PAGE_URL + fragmentOf(text));
  if (!name.endsWith('.html')) return openFiles(page, released(name));
  const saved = readFileSync(new URL(PAGE_URL), 'utf8').replace(/<meta charset[^>]*>/, (tag) => tag + text);
  return page.goto(pathToFileURL(scratch('saved.html', saved)).href);
}

// Where today's model gives other cycles than the release did. The page says so of a review.
const REMODELLED = {
  'comparison.link': { cycles: 21904, verdict: 'The new one is slower: it takes 67.4% more time.' },
  'cli.link': { cycles: 13082, verdict: 'The new one is faster: it takes 40.3% less time.' },
  'matmul.pipescope': { cycles: 45173 },
  'playground.link': { cycles: 8076, original_cycles: 13082 },
};

// By the members of expected.json.
const CHECKS = {
  title: (page, title) => expect(page.locator('.review-title')).toHaveText(title),
  subject: (page, subject) => expect(page.getByRole('heading', { level: 1 })).toHaveText(subject),
  cycles: (page, cycles, { program }) =>
    program
      ? expect(page.getByTestId('program-cycles')).toContainText(grouped(cycles))
      : expect.poll(() => shownCycles(page)).toBe(cycles),
  original_cycles: (page, cycles) => expect(page.getByRole('main')).toContainText(grouped(cycles)),
  baseline: (page, { subject }) => expect(page.getByText(`Old: ${subject}`)).toBeVisible(),
  tab: (page, tab) => expect(page.getByRole('tab', { selected: true })).toHaveText(tab),
  verdict: (page, sentence) => expect(page.getByText(sentence)).toBeVisible(),
  async comments(page, comments) {
    await expect(commentTexts(page)).toHaveText(comments.map(({ text }) => text));
    await expect(page.locator('.review-comment')).toContainText(comments.map(({ place }) => place));
    await expect(page.getByText('moved', { exact: true })).toHaveCount(0);
  },
  chip: (page, chip, { variables }) =>
    variables
      ? expect(page.getByRole('group', { name: 'Chip' }).getByRole('button', { pressed: true })).toHaveText(chip)
      : expect(verdict(page)).toContainText(chip),
  blocks: (page, blocks) => expect(verdict(page)).toContainText(`${blocks} blocks`),
  program: (page, name) => expect(page.getByLabel('Program to start from')).toHaveValue(name),
  text_contains: (page, text) => expect(page.locator('.cm-content')).toContainText(text),
  async variables(page, values) {
    for (const [name, value] of Object.entries(values))
      await expect(page.getByLabel(`Value of ${name}`)).toHaveValue(String(value));
  },
  async calls(page, calls) {
    const typed = () => page.locator('input').evaluateAll((boxes) => boxes.map(({ value }) => value));
    await expect.poll(typed).toEqual(expect.arrayContaining(calls));
  },
  async largest(page, values) {
    for (const [name, value] of Object.entries(values))
      await expect(page.getByTestId(`largest-${name}`)).toContainText(String(value));
  },
};

for (const [name, expected] of Object.entries(files))
  test(`${name} of the first release`, async ({ page }) => {
    await open(page, name);
    for (const [key, value] of Object.entries({ ...expected, ...REMODELLED[name] }))
      if (!['made_by', 'open', 'chip_in_file'].includes(key)) await CHECKS[key](page, value, expected);
    await settle(page);
    const notices = name in REMODELLED && !expected.program ? [`${grouped(expected.cycles)} then`] : [];
    await expect(page.locator('.page-notice:not(.page-visit)')).toHaveText(notices.map((text) => new RegExp(text)));
  });
