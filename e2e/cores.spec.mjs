// Sweeps, Tune and the hunt on several workers give what the command line gives on one core.
import { SAMPLE_OPERATOR } from '../engine/tests/support/operators.mjs';
import { runBuild } from '../engine/tests/support/pipescope.mjs';
import { button } from './support/documents.mjs';
import { dropFiles, expect, sample, settle, test } from './support/page.mjs';

const [CORES, SHAPE] = [3, '8x2048'];

const OPERATOR = [SAMPLE_OPERATOR, '--input', `x=${SHAPE}`];

const onOneCore = (...args) => JSON.parse(runBuild('optimised', [...args, '--jobs', '1', '--json']).stdout);

async function type(page, name, text) {
  await page.getByRole('textbox', { name, exact: true }).first().fill(text);
  await page.keyboard.press('Enter');
}

async function open(page) {
  await dropFiles(page, SAMPLE_OPERATOR);
  await type(page, 'Shape of x', SHAPE);
  await settle(page);
}

// The tab starts with a sweep of its own.
async function showSweepTab(page) {
  await page.getByRole('tab', { name: 'Sweep' }).click();
  await type(page, 'Values to try', '1');
  await expect(sweepRows(page)).toHaveCount(1);
  await settle(page);
}

// A worker's first point waits until so many workers have one, so all take part however quick the points are.
async function holdPoints(page, together) {
  await page.evaluate(
    ([cores, together]) => {
      Object.defineProperty(navigator, 'hardwareConcurrency', { value: cores });
      const { postMessage, terminate } = Worker.prototype;
      const [seen, held] = [new Set(), []];
      window.working = new Set();
      Worker.prototype.postMessage = function (...message) {
        if (!['sweep', 'tune_point', 'hunt_trial'].includes(message[0].request?.query))
          return postMessage.apply(this, message);
        window.working.add(this);
        held.push(() => postMessage.apply(this, message));
        // Last first, so that answers come out of order.
        if (seen.add(this).size >= together) for (const send of held.splice(0).reverse()) send();
      };
      Worker.prototype.terminate = function () {
        window.working.delete(this);
        terminate.call(this);
      };
    },
    [CORES, together],
  );
}

const expectWorking = (page, count) => expect.poll(() => page.evaluate(() => window.working.size)).toBe(count);
const sweepRows = (page) => page.getByRole('table', { name: 'Points of the sweep' }).locator('tbody tr');

const sweepColumns = (page) => page.getByRole('combobox', { name: 'What to vary' }).selectOption('x.1');

test('a sweep has its points in order, and its further workers end with it @firefox', async ({ page }) => {
  await open(page);
  await showSweepTab(page);
  await holdPoints(page, CORES);
  await sweepColumns(page);
  const { points } = onOneCore('sweep', ...OPERATOR, '--vary', 'x.1');
  await expect(sweepRows(page)).toHaveText(
    points.map(({ value, cycles }) => new RegExp(`^${value}.*${cycles.toLocaleString('en-US')}`)),
  );
  await expectWorking(page, 1);
});

test('Cancel ends every worker of a sweep', async ({ page }) => {
  await open(page);
  await showSweepTab(page);
  await holdPoints(page, CORES + 1);
  await sweepColumns(page);
  await expectWorking(page, CORES);
  await page.getByRole('region', { name: 'Progress' }).getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('The sweep was cancelled.')).toBeVisible();
  await expectWorking(page, 0);
});

test('Tune tries the same points, and finds the same best', async ({ page }) => {
  await dropFiles(page, sample('add-double.s'));
  await showSweepTab(page);
  await holdPoints(page, CORES);
  await button(page, 'Tune').click();
  const { sentence, points } = onOneCore('tune', sample('add-double.s'));
  await expect(page.getByTestId('tune')).toContainText(`tuned${sentence}Points tried: ${points.length}.`);
  await expectWorking(page, 1);
});

test('the hunt counts the same shapes', async ({ page }) => {
  await open(page);
  await type(page, 'Blocks', '2');
  await settle(page);
  await holdPoints(page, CORES);
  await button(page, 'Hunt for a bad shape').click();
  const { total, counts } = onOneCore('hunt', ...OPERATOR, '--blocks', '2');
  await expect(page.getByRole('group', { name: 'Awkward shapes' }).getByRole('status')).toHaveText(
    `${total} of ${total} shapes tried · ${counts.failed} failed · ${counts.passed} passed`,
  );
  await expectWorking(page, 1);
});
