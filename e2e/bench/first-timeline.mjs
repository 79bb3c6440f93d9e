// From dropping a bare real kernel to its timeline, against the start-up of the empty page.
import { corpus, needsCorpus, readTable, shared } from '../../engine/tests/support/pipescope.mjs';
import { median, record, skip } from '../support/bench.mjs';
import { PAGE_URL, settle, withPage } from '../support/browser.mjs';

const NAME = 'Drop to first timeline, bare kernel';
const EVERY = 10;

// Runs in the page before its own scripts, so that no time is spent between the browser and us.
function stampEvents() {
  window.stamps = {};
  document.addEventListener('change', () => (window.stamps.dropped = performance.now()), true);
  new MutationObserver(() => {
    if (document.querySelector('[data-sample]') && !document.querySelector('[data-busy]'))
      window.stamps.started ??= performance.now();
    if (document.querySelector('.timeline canvas')) window.stamps.shown ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

async function timeOneKernel(browser, file) {
  const page = await browser.newPage();
  await page.addInitScript(stampEvents);
  await page.goto(PAGE_URL);
  await settle(page);
  await page.locator('#file-input').setInputFiles(corpus(file));
  await page.waitForFunction(() => window.stamps.shown);
  const { started, dropped, shown } = await page.evaluate(() => window.stamps);
  await page.close();
  return { startUp: started, analysis: shown - dropped };
}

if (needsCorpus.skip) {
  skip(NAME, needsCorpus.skip);
} else {
  const kernels = readTable(shared('corpus/manifest.tsv')).filter((row) => row.writes_gm === 'yes');
  const times = [];
  await withPage(async (page) => {
    for (const { file } of kernels.filter((_, index) => index % EVERY === 0))
      times.push(await timeOneKernel(page.context().browser(), file));
  });
  const [ours, startUp] = [median(times.map((time) => time.analysis)), median(times.map((time) => time.startUp))];
  record({
    name: NAME,
    figure: `median ${ours.toFixed(0)} ms`,
    peer: `empty page ${startUp.toFixed(0)} ms`,
    ratio: ours / startUp,
    atMost: 2,
  });
}
