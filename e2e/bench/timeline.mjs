// The frame rate while the keys zoom and pan a million events, beside that of the same page left alone.
import { scratch } from '../../engine/tests/support/pipescope.mjs';
import { median, record } from '../support/bench.mjs';
import { settle, withPage } from '../support/browser.mjs';
import { regularTrace, shownWindow } from '../support/timeline.mjs';

const SHAPE = { cores: 8, turns: 41_667 };

// The time between frames, in milliseconds, with a key held down or with none.
async function frameTimes(page, key, frames) {
  if (key) await page.keyboard.down(key);
  const times = await page.evaluate(async (count) => {
    const stamps = [];
    while (stamps.length <= count) stamps.push(await new Promise(requestAnimationFrame));
    return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
  }, frames);
  if (key) await page.keyboard.up(key);
  return times;
}

const meanRate = (times) => (1000 * times.length) / times.reduce((sum, time) => sum + time);

await withPage(async (page) => {
  await page.locator('#file-input').setInputFiles(scratch('trace.json', regularTrace(SHAPE)));
  await settle(page);
  await page.getByRole('button', { name: 'Open every core' }).click();
  const idle = meanRate(await frameTimes(page, undefined, 60));
  const times = [];
  for (const [key, frames] of [
    ['w', 40],
    ['d', 60],
    ['a', 60],
    ['w', 140],
    ['d', 60],
    ['s', 140],
  ]) {
    const before = await shownWindow(page);
    times.push(...(await frameTimes(page, key, frames)));
    if (String(await shownWindow(page)) === String(before)) throw new Error(`the key ${key} moved nothing`);
  }
  const rate = Math.round(1000 / median(times));
  record({
    name: 'Panning and zooming a million events, median frames a second',
    figure: `${rate} (mean ${meanRate(times).toFixed(0)})`,
    peer: `the idle page ${idle.toFixed(0)}`,
    ratio: rate / idle,
    value: rate,
    atLeast: 60,
  });
});
