// Files cut short, or with bytes changed at random, never crash or hang the page (docs/fuzzing.md).
import { damagedKernels, damagedSets, roundsOr } from '../engine/tests/support/damage.mjs';
import { expect, settle, skipWithoutCorpus, test } from './support/page.mjs';

const ROUNDS = roundsOr(10);
const MOST_BYTES = 1e9;
// Of processor time, so that a busy machine does not fail the test.
const MOST_SECONDS = 20;
const QUIET_MS = 40;
const MISHAP = /could not be drawn|stopped unexpectedly|ran out of memory/;

// Gives a function that tells the largest size to which the engine's memory has grown, or 0 if it has not.
async function watchMemory(page) {
  await expect.poll(() => page.workers()).toHaveLength(1);
  const [worker] = page.workers();
  await worker.evaluate(() => {
    const { grow } = WebAssembly.Memory.prototype;
    self.peakBytes = 0;
    WebAssembly.Memory.prototype.grow = function (pages) {
      self.peakBytes = this.buffer.byteLength + pages * 65536;
      return grow.call(this, pages);
    };
  });
  // It rejects if that worker has been replaced.
  return () => worker.evaluate(() => self.peakBytes);
}

// Gives a function that tells the processor time of the page and its worker so far, in seconds.
async function watchProcessor(browser) {
  const session = await browser.newBrowserCDPSession();
  const latest = new Map();
  return async () => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    for (const { type, id, cpuTime } of processInfo) if (type === 'renderer') latest.set(id, cpuTime);
    return [...latest.values()].reduce((sum, seconds) => sum + seconds, 0);
  };
}

async function expectNoMishap(page) {
  await settle(page, undefined, QUIET_MS);
  expect(await page.locator('main').innerText()).not.toMatch(MISHAP);
}

// A sweep is a whole analysis for each of its points, and each of those is what a round checks already.
async function visitTabs(page) {
  for (const tab of await page.getByRole('tab').filter({ hasNotText: 'Sweep' }).all()) {
    await tab.dispatchEvent('click');
    await expectNoMishap(page);
  }
}

// True if the files were opened, and false if the page said why not.
async function playRound(page, paths) {
  const [workspace, notice] = [page.locator('.workspace'), page.locator('.page-notice')];
  await page.locator('#file-input').setInputFiles(paths);
  await expect(workspace.or(notice).first()).toBeVisible({ timeout: 80_000 });
  await expectNoMishap(page);
  if (!(await workspace.isVisible())) {
    expect(await notice.innerText()).toMatch(/\w+ \w+/);
    await notice.getByRole('button', { name: /Dismiss|Leave it out/ }).dispatchEvent('click');
    return false;
  }
  await visitTabs(page);
  await page.getByTitle('Open documents').dispatchEvent('click');
  await page.getByRole('button', { name: 'Close all' }).dispatchEvent('click');
  await expect(workspace).toBeHidden();
  return true;
}

async function survive(page, browser, next) {
  test.setTimeout(Math.max(90_000, ROUNDS * 10_000));
  const [peakBytes, secondsUsed] = [await watchMemory(page), await watchProcessor(browser)];
  let [opened, slowest] = [0, { seconds: 0 }];
  for (let round = 0; round < ROUNDS; round++) {
    const { title, paths } = next();
    await test.step(`round ${round}, ${title}`, async () => {
      const before = await secondsUsed();
      opened += await playRound(page, paths);
      const seconds = (await secondsUsed()) - before;
      if (seconds > slowest.seconds) slowest = { seconds, title };
      expect.soft(seconds).toBeLessThan(MOST_SECONDS);
      expect(await peakBytes()).toBeLessThan(MOST_BYTES);
    });
  }
  const megabytes = Math.round((await peakBytes()) / 1e6);
  console.log(
    `${opened} of ${ROUNDS} opened; the slowest, ${slowest.title}, took ${slowest.seconds.toFixed(1)} s; ` +
      (megabytes > 0 ? `memory grew to ${megabytes} MB` : 'memory did not grow'),
  );
}

test('every kind of input, damaged', ({ page, browser }) => survive(page, browser, damagedSets()));

test('real kernels, damaged, with and without their launches', async ({ page, browser }) => {
  skipWithoutCorpus();
  await survive(page, browser, damagedKernels());
});
