// Opening a Chrome trace of a million events, beside Chromium's Performance panel on the same file.
import { record } from '../support/bench.mjs';
import { withPage } from '../support/browser.mjs';
import { writeTrace } from '../support/traces.mjs';

const NAME = 'Opening a trace of a million events';
const EVENTS = 1_000_000;
const RUNS = 7;
const TIMEOUT_MS = 120_000;
const PANEL_URL = 'devtools://devtools/bundled/trace_app.html';

async function secondsToShow(page, choose, shown) {
  const start = performance.now();
  await choose();
  await shown();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
  return (performance.now() - start) / 1000;
}

const inPipescope = (file) =>
  withPage(async (page) => {
    await page.waitForLoadState('networkidle');
    return secondsToShow(
      page,
      () => page.locator('#file-input').setInputFiles(file),
      () =>
        page.waitForFunction(
          () => document.querySelector('canvas') && !document.querySelector('[data-busy]'),
          undefined,
          { timeout: TIMEOUT_MS },
        ),
    );
  });

const inPerformancePanel = (file) =>
  withPage(async (page) => {
    await page.goto(PANEL_URL);
    await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();
    await page.getByRole('tab', { name: 'Performance' }).click();
    await page.locator('.timeline-landing-page').waitFor();
    const shown = async () => {
      await page.locator('.timeline-flamechart canvas:visible').first().waitFor({ timeout: TIMEOUT_MS });
      await page.locator('.timeline-status-dialog').waitFor({ state: 'detached', timeout: TIMEOUT_MS });
    };
    return secondsToShow(page, () => page.locator('input[type=file]').setInputFiles(file), shown);
  });

// In turn, so that both meet the same load on the machine.
const file = writeTrace(EVENTS);
let [ours, theirs] = [Infinity, Infinity];
for (let run = 0; run < RUNS; run++) {
  ours = Math.min(ours, await inPipescope(file));
  theirs = Math.min(theirs, await inPerformancePanel(file));
}
record({
  name: NAME,
  figure: `${ours.toFixed(2)} s`,
  peer: `Performance panel ${theirs.toFixed(1)} s`,
  ratio: theirs / ours,
  atLeast: 5,
});
