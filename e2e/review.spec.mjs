import { copyFileSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { pipescope } from '../engine/tests/support/pipescope.mjs';
import { keptReview, kernelWithText, linkOf, schemaErrors, unpack } from '../engine/tests/support/review.mjs';
import { TILED_STRUCT, tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { button, comment, fragmentOf, panel, showDocument, shownLink } from './support/documents.mjs';
import {
  analyze,
  dropFiles,
  expect,
  expectAccessible,
  openFiles,
  openSample,
  PAGE_URL,
  reload,
} from './support/page.mjs';
import { sample, scratch, settle, shownCycles, test, watch } from './support/page.mjs';
import { pointAt, shownWindow } from './support/timeline.mjs';

const MARKUP = '</script><img src=x onerror=alert(1)> 停顿 & "why"?';
const ADD = sample('add-double.s');

async function reviewAdd(page) {
  await openFiles(page, ADD);
  await page.mouse.click(...(await pointAt(page, 'MTE2', (await shownCycles(page)) / 2)));
  for (const key of 'ww') await page.keyboard.press(key);
  await page.getByRole('tab', { name: 'Code' }).click();
  await comment(page, MARKUP);
}

async function seen(page) {
  await page.locator('.review-pin').first().waitFor();
  await settle(page);
  return {
    cycles: await shownCycles(page),
    window: await shownWindow(page),
    tab: await page.getByRole('tab', { selected: true }).innerText(),
    selected: await page.locator('.timeline-lanes [aria-live]').textContent(),
    comments: await page.locator('.review-comment').allInnerTexts(),
  };
}

// Playwright hears of no download in the system's Firefox, so there the file is read as the page hands it over.
async function handedOver(page, name) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    URL.createObjectURL = (blob) => createObjectURL((window.lastBlob = blob));
    HTMLAnchorElement.prototype.click = function () {
      window.lastName = this.download;
    };
  });
  await button(page, name).click();
  const [file, text] = await page.evaluate(async () => [window.lastName, await window.lastBlob.text()]);
  return scratch(`saved/${file}`, text);
}

async function saved(page, name) {
  if (test.info().project.name === 'firefox') return handedOver(page, name);
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  const path = scratch(`saved/${download.suggestedFilename()}`);
  await download.saveAs(path);
  return path;
}

// With storage of its own, and by default a copy of the page in another folder.
async function asReviewer(browser, use) {
  const copy = scratch('reviewer/pipescope.html');
  copyFileSync(new URL(PAGE_URL), copy);
  const context = await browser.newContext();
  const page = await context.newPage();
  const faults = watch(page);
  await use(page, pathToFileURL(copy).href);
  await context.close();
  expect(faults).toEqual([]);
}

test('a link, a file and a saved page show a reviewer what the author saw @firefox', async ({ page, browser }) => {
  test.slow();
  await reviewAdd(page);
  const authors = await seen(page);
  expect(authors.window[1] - authors.window[0]).toBeLessThan(authors.cycles);
  expect(authors.selected).toContain('MTE2');
  expect(authors.comments[0]).toContain(MARKUP);
  await button(page, 'Share').click();
  await page.getByLabel('Title').fill(MARKUP);
  await button(page, 'Copy link').click();
  await expect(button(page, 'Copied')).toBeVisible();
  const link = await page.getByLabel('Link', { exact: true }).inputValue();
  await expect(page.getByRole('dialog')).toContainText(
    `${link.length.toLocaleString('en-US')} characters, and contains the kernel's code`,
  );
  expect(link).toMatch(/^index\.html#/);
  expect(schemaErrors(unpack(link).document)).toEqual([]);
  const [file, html] = [await saved(page, 'Save a review file'), await saved(page, 'Save a page that opens by itself')];
  const ways = [
    (other, copy) => other.goto(copy + fragmentOf(link)),
    (other, copy) => other.goto(copy).then(() => openFiles(other, file)),
    (other) => other.goto(pathToFileURL(html).href),
  ];
  for (const open of ways)
    await asReviewer(browser, async (other, copy) => {
      await open(other, copy);
      await expect.poll(() => seen(other)).toEqual(authors);
      await expect(other.getByRole('heading', { name: MARKUP })).toBeVisible();
      await expect(other.locator('.page-notice')).toHaveCount(0);
    });
  expect(analyze([html], { builds: ['optimised'] }).run.cycles).toBe(authors.cycles);
});

test('a link and a page from the command line open @firefox', async ({ page }) => {
  const share = (...args) =>
    pipescope(['share', ADD, '--comment', `0x8: ${MARKUP}`, ...args], { builds: ['optimised'] }).stdout;
  const html = scratch('from-cli.html', share('--page', 'build/index.html'));
  for (const address of [PAGE_URL + fragmentOf(share()), pathToFileURL(html).href]) {
    await page.goto(address);
    await expect(page.locator('.review-comment')).toContainText(MARKUP);
    await expect.poll(() => shownCycles(page)).toBe(analyze([ADD], { builds: ['optimised'] }).run.cycles);
  }
  await button(page, 'Instruction 0x8').click();
  await expect(page.getByRole('option', { selected: true }).filter({ hasText: '0x8' })).toBeVisible();
});

test('reload, Back and Forward keep the work, and so does a failed drop @firefox', async ({ page }) => {
  await reviewAdd(page);
  const draft = panel(page, 'Comments').getByRole('textbox');
  await draft.fill('half a thought');
  const before = await seen(page);
  await dropFiles(page, { name: 'cut.pipescope', content: 'Pipescope review #review=1.AAAA' });
  await expect(page.getByRole('alert')).toContainText('cut.pipescope is cut short');
  await reload(page);
  await expect.poll(() => seen(page)).toEqual(before);
  await expect(draft).toHaveValue('half a thought');
  await openFiles(page, sample('matmul.s'));
  await comment(page, 'on the matmul');
  await page.evaluate(() => history.back());
  await expect.poll(() => seen(page)).toEqual(before);
  await page.evaluate(() => history.forward());
  await expect(page.locator('.review-comment')).toContainText('on the matmul');
});

test('a pasted link opens, and a bad one says why and loses nothing', async ({ page }) => {
  const link = readFileSync(keptReview('kernel.link'), 'utf8');
  await page.getByLabel('Link to a review').fill(`(${link.trim().replace(/.{70}/g, '$& ')}).`);
  await button(page, 'Open the link').click();
  const before = await seen(page);
  expect(before.selected).toContain('MTE2');
  await expectAccessible(page);
  for (const [bad, cause] of [
    [link.slice(0, -40), 'cut short'],
    [link.replace('review=1', 'review=7'), 'later version'],
  ]) {
    await page.goto(PAGE_URL + fragmentOf(bad));
    await expect(page.getByRole('alert')).toContainText(cause);
    await expect.poll(() => seen(page)).toEqual(before);
  }
  const { document, content } = unpack(link);
  document.main.figures.cycles = 5;
  document.view = {
    window: 'wide',
    schedules: 3,
    selection: { event: [], range: [null] },
    states: { 'review.comments': 1 },
  };
  await page.goto(PAGE_URL + fragmentOf(linkOf(document, content)));
  await expect(page.locator('.page-notice')).toContainText('Cycles: 5 then');
});

test('a buffer plan travels without the kernel that is open', async ({ page }) => {
  await page.goto(PAGE_URL + fragmentOf(readFileSync(keptReview('plan.link'), 'utf8')));
  await expect(page.getByRole('heading', { name: 'Will it fit?' })).toBeVisible();
  await openFiles(page, ADD);
  expect(Object.keys(unpack(await shownLink(page)).document.view.states)).not.toContain('tiling.plan');
  await page.keyboard.press('Escape');
  await showDocument(page, 'Tiling');
  const { document } = unpack(await shownLink(page));
  expect(document.main).toBeUndefined();
  expect(document.view.states['tiling.plan'].buffers[0].name).toBe('tile_in');
  await expectAccessible(page);
});

test('the dialog names a path in constant data as soon as the link can be copied', async ({ page }) => {
  const path = '/home/someone/add/add_custom.cpp';
  await openFiles(page, scratch('asserts.s', `; a private remark\n${kernelWithText(path, 'length > 0')}`));
  const link = await shownLink(page);
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([path, 'length > 0']);
  expect(unpack(link).plain.includes('a private remark')).toBe(false);
  await expectAccessible(page);
});

test("a struct that is pasted into the page travels as its fields' names", async ({ page }) => {
  await openFiles(page, scratch('tiled.s', tiledKernel()));
  await button(page, 'Paste struct').click();
  await page.getByLabel('Text of the struct').fill(`// a private remark\n${TILED_STRUCT}`);
  await button(page, 'Use this struct').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await settle(page);
  const text = unpack(await shownLink(page)).plain.toString();
  expect(text).toContain('"name":"tileBytes"');
  expect(text).not.toContain('a private remark');
});

test('what was deleted in the playground travels only if that is asked for', async ({ page }) => {
  const text = readFileSync(ADD, 'utf8');
  const states = {
    'playground.original': { path: 'mine.s', text: `; a private remark\n${text}` },
    'playground.text': `; from /home/someone/mine.s\n${text}`,
  };
  await page.goto(PAGE_URL + fragmentOf(linkOf({ model: '', view: { route: 'playground', states } })));
  expect(unpack(await shownLink(page)).plain.includes('a private remark')).toBe(false);
  await expect(page.getByRole('dialog')).toContainText('It travels as it was typed');
  await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText('; from /home/someone/mine.s');
  await page.getByLabel('Include the program as it was before the edits').check();
  await settle(page);
  const link = page.getByLabel('Link', { exact: true });
  expect(unpack(await link.inputValue()).document.view.states).toMatchObject(states);
});

test('a comparison shows both timelines and what changed, and can be shared', async ({ page, browser }) => {
  await openSample(page, 'add-single');
  await page.getByRole('tab', { name: 'Compare' }).click();
  await page.getByLabel('Compare with a sample').selectOption('add-double');
  await expect(page.getByText('It lost overlap')).toBeVisible();
  await expect(page.locator('.timeline-track')).toHaveCount(2);
  await expectAccessible(page);
  await button(page, 'Swap').click();
  await expect(page.getByText('It gained overlap')).toBeVisible();
  await button(page, 'Instructions').click();
  const link = await shownLink(page);
  await asReviewer(browser, async (other, copy) => {
    await other.goto(copy + fragmentOf(link));
    await expect(other.getByText('The new one is faster')).toBeVisible();
    await expect(other.locator('.compare-added').first()).toBeVisible();
    await expect(other.locator('.timeline-track')).toHaveCount(2);
    await button(other, 'Stop comparing').click();
    await expect(other.locator('.timeline-track')).toHaveCount(1);
  });
});

test('the timeline is saved as a picture', async ({ page }) => {
  await openSample(page, 'add-double');
  await button(page, 'Export').click();
  const picture = readFileSync(await saved(page, 'PNG'));
  const { width } = await page.locator('.timeline-head').boundingBox();
  expect(picture.readUInt32BE(16)).toBe(Math.floor(width));
  const loads = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
      const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
      context.drawImage(image, 0, 0);
      const pixels = new Uint32Array(context.getImageData(0, 0, image.width, image.height).data.buffer);
      return pixels.filter((pixel) => pixel === 0xffd08a2f).length / pixels.length; // MTE2's blue
    },
    [...picture],
  );
  expect(loads).toBeGreaterThan(0.02);
});
