// Working on documents, as a user does.
import { readFileSync } from 'node:fs';
import { expect, settle } from './page.mjs';

export const button = (page, name) => page.getByRole('button', { name, exact: true });
export const panel = (page, name) => page.getByRole('region', { name });
export const verdict = (page) => panel(page, 'Verdict');
export const commentTexts = (page) => page.locator('.review-comment > p');
export const shownName = (page) => page.locator('.subject-title');
export const fragmentOf = (link) => link.slice(link.indexOf('#')).trim();
export const renamed = (path, name) => ({ name, content: readFileSync(path) });
export const launchFile = (members, name = 'launch.json') => ({
  name,
  content: JSON.stringify({ version: 1, ...members }),
});

export async function comment(page, text) {
  await panel(page, 'Comments').getByRole('textbox').fill(text);
  await button(page, 'Add the comment').click();
  await expect(commentTexts(page).last()).toHaveText(text);
}

export async function setBlocks(page, count) {
  const box = page.getByRole('textbox', { name: 'Blocks', exact: true });
  await box.fill(String(count));
  await box.press('Enter');
  await expect(verdict(page)).toContainText(`${count} block`);
}

// The rows of the list, which stays open.
export async function listDocuments(page, filter = '') {
  await page.getByTitle('Open documents').click();
  await page.getByRole('searchbox', { name: 'Filter' }).fill(filter);
  return page.getByRole('listbox', { name: 'Open documents' }).getByRole('option');
}

export async function showDocument(page, filter) {
  await (await listDocuments(page, filter)).first().locator('.document-name').click();
  await settle(page);
}

// The dialog stays open.
export async function shownLink(page) {
  await button(page, 'Share').click();
  await expect(page.getByLabel('Link', { exact: true })).toHaveValue(/#review=/);
  return page.getByLabel('Link', { exact: true }).inputValue();
}

export async function sharedLink(page) {
  const link = await shownLink(page);
  await page.keyboard.press('Escape');
  return link;
}
