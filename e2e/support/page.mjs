// What browser tests share.
import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { corpus, needsCorpus, needsShared, root, shared } from '../../engine/tests/support/pipescope.mjs';
import { PAGE_URL, settle } from './browser.mjs';

export { corpus, expect, PAGE_URL, root, settle, shared };
export { analyze, realCase, scratch } from '../../engine/tests/support/pipescope.mjs';

// Collects what no page of ours may do: ask the network for anything, throw, or open an alert box.
export function watch(page) {
  const faults = [];
  page.on(
    'request',
    (request) => /^(file|blob|data):/.test(request.url()) || faults.push(`request for ${request.url()}`),
  );
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message));
  page.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
  return faults;
}

// Its `page` is the built page, opened from file:// and watched.
export const test = base.extend({
  page: async ({ page }, use) => {
    const faults = watch(page);
    await page.goto(PAGE_URL);
    await use(page);
    expect(faults).toEqual([]);
  },
});

// Call these first in a test.
export const skipWithoutShared = () => test.skip(Boolean(needsShared.skip), needsShared.skip || '');
export const skipWithoutCorpus = () => test.skip(Boolean(needsCorpus.skip), needsCorpus.skip || '');

export const sample = (...path) => join(root, 'samples', ...path);

// Through the file input, which suits large files. Waits for the result.
export async function openFiles(page, ...paths) {
  await page.locator('#file-input').setInputFiles(paths);
  await settle(page);
}

// As a drag and drop. Each file is a path or { name, content }. Does not wait.
export async function startDrop(page, ...files) {
  const payload = files.map((file) => {
    const { name, content } = typeof file === 'string' ? { name: basename(file), content: readFileSync(file) } : file;
    return { name, base64: Buffer.from(content).toString('base64') };
  });
  await page.evaluate((dropped) => {
    const dataTransfer = new DataTransfer();
    for (const { name, base64 } of dropped)
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
  }, payload);
}

export async function dropFiles(page, ...files) {
  await startDrop(page, ...files);
  await settle(page);
}

// From the start page.
export async function openSample(page, name) {
  await page.locator(`[data-sample="${name}"]`).click();
  await settle(page);
}

// Clicks a button that opens the browser's file chooser.
export async function chooseFiles(page, button, ...paths) {
  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: button }).click();
  await (await choosing).setFiles(paths);
  await settle(page);
}

// Once the browser has stored the open files: a read waits for the writes that were begun before it.
export async function reload(page) {
  await page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    await new Promise((resolve) => setTimeout(resolve, 300));
    const database = await done(indexedDB.open('pipescope'));
    await done(database.transaction('files').objectStore('files').count());
  });
  await page.reload();
}

export async function shownCycles(page) {
  return Number((await page.getByTestId('cycles').innerText()).replaceAll(',', ''));
}

export async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const grave = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(
    grave.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`)),
  ).toEqual([]);
}

// It takes seconds, since a sum that is tripled on each trip cannot be folded.
export const LONG_RUN = {
  name: 'long.s',
  content: [
    ...['.blocks 1', '.arg x', '.kernel long, vector', 'let sum = 0'],
    ...[
      'for i in 0..2500000',
      'let sum = sum * 3 + i',
      'let at = x + (sum & 0xffc)',
      'LD.b32 at, [at, 0]',
      'endfor',
      'END',
    ],
  ].join('\n'),
};
