import { dropFiles, expect, expectAccessible, test } from './support/page.mjs';
import { pointAt, regularTrace, shownWindow } from './support/timeline.mjs';

const details = (page) => page.getByRole('region', { name: 'Selection' });
const fact = (page, name) => details(page).locator(`dt:text-is("${name}") + dd`);
const windowLength = async (page) => (await shownWindow(page)).reduce((from, to) => to - from);

async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test.beforeEach(async ({ page }) => {
  await dropFiles(page, { name: 'trace.json', content: regularTrace({ cores: 8, turns: 10 }) });
  await expect.poll(() => shownWindow(page)).toEqual([0, 10_000]);
});

test('events are drawn in their lanes and colours, and gaps are left empty @firefox', async ({ page }) => {
  const colourAt = async (lane, cycles) =>
    page
      .locator('.timeline-plot canvas')
      .first()
      .evaluate(
        (canvas, [x, y]) => {
          const { left, top } = canvas.getBoundingClientRect();
          return [...canvas.getContext('2d').getImageData(x - left, y - top - 7, 1, 1).data];
        },
        await pointAt(page, lane, cycles),
      );
  await expect.poll(() => colourAt('MTE2', 3200)).toEqual([0x2f, 0x8a, 0xd0, 255]);
  expect(await colourAt('VECTOR', 3500)).toEqual([0x00, 0xa6, 0x7a, 255]);
  expect(await colourAt('VECTOR', 3800)).toEqual([0, 0, 0, 0]);
});

test('a click selects an event, and the arrow keys move on from it', async ({ page }) => {
  await page.mouse.click(...(await pointAt(page, 'VECTOR', 3500)));
  await expect(details(page).getByRole('heading', { level: 3 })).toContainText('VADD');
  await expect(fact(page, 'Start')).toContainText('3,400 cycles');
  await page.keyboard.press('ArrowRight');
  await expect(fact(page, 'Start')).toContainText('4,400 cycles');
  await page.keyboard.press('f');
  await expect.poll(() => shownWindow(page)).toEqual([4350, 4650]);
  await page.keyboard.press('End');
  await expect(fact(page, 'Start')).toContainText('9,400 cycles');
  await expect.poll(async () => (await shownWindow(page))[1]).toBeGreaterThan(9400);
  await page.keyboard.press('ArrowDown');
  await expect(fact(page, 'Lane')).not.toContainText('VECTOR');
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await expect(fact(page, 'Start')).toBeHidden();
});

test('keys, wheel, drag and minimap zoom and pan', async ({ page }) => {
  await page.keyboard.press('w');
  await expect.poll(() => windowLength(page)).toBeLessThan(8000);
  const [before] = await shownWindow(page);
  await page.keyboard.press('d');
  await expect.poll(async () => (await shownWindow(page))[0]).toBeGreaterThan(before);
  await page.keyboard.press('0');
  await expect.poll(() => windowLength(page)).toBe(10_000);

  const minimap = await page.locator('.timeline-minimap').boundingBox();
  const onMinimap = (share) => [minimap.x + minimap.width * share, minimap.y + 5];
  await drag(page, onMinimap(0.2), onMinimap(0.4));
  await expect.poll(() => windowLength(page)).toBeCloseTo(2000, -2);
  await drag(page, await pointAt(page, 'MTE2', 3500), await pointAt(page, 'MTE2', 2500));
  await expect.poll(async () => (await shownWindow(page))[0]).toBeCloseTo(3000, -2);

  const anchor = await pointAt(page, 'MTE2', 3500);
  await page.mouse.move(...anchor);
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -200);
  await expect.poll(() => windowLength(page)).toBeLessThan(1500);
  expect((await pointAt(page, 'MTE2', 3500))[0]).toBeCloseTo(anchor[0], -1);
});

test('a gap tells its length, and a range how busy each lane is', async ({ page }) => {
  await page.mouse.move(...(await pointAt(page, 'VECTOR', 3900)));
  await expect(page.getByRole('tooltip')).toContainText('VECTOR is idle for 800 cycles');
  await page.keyboard.down('Shift');
  await drag(page, await pointAt(page, 'MTE2', 1500), await pointAt(page, 'MTE2', 6500));
  await expect(details(page).getByRole('row', { name: /MTE2/ })).toHaveText(/MTE2\s*40%\s*40$/);
  await expect(details(page).getByRole('row', { name: /VECTOR/ })).toContainText('20%');
});

test('search counts its matches and steps through them in time', async ({ page }) => {
  const search = page.getByRole('searchbox', { name: 'Find events' });
  await search.pressSequentially('vadd');
  await expect(page.getByText('80 found')).toBeVisible();
  expect(await shownWindow(page)).toEqual([0, 10_000]);
  await search.press('Enter');
  await expect(fact(page, 'Start')).toHaveText(/^400 cycles/);
  await search.press('Shift+Enter');
  await expect(fact(page, 'Start')).toContainText('9,400 cycles');
  // That event's core was collapsed.
  await expect(page.getByRole('button', { name: 'core7', expanded: true })).toBeInViewport();
});

test('cores collapse and open', async ({ page }) => {
  const lanes = page.locator('.timeline-name.lane');
  await expect(lanes).toHaveCount(3);
  await page.getByRole('button', { name: 'core0' }).click();
  await expect(lanes).toHaveCount(0);
  await page.getByRole('button', { name: 'Open every core' }).click();
  await expect(page.getByRole('button', { name: 'core1', expanded: true })).toBeVisible();
});
