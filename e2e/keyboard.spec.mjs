// Every tab and page is reached with no mouse, and has no serious fault of accessibility.
import { expect, expectAccessible, settle, test } from './support/page.mjs';

const MOST_STOPS = 150;

async function tabTo(page, target) {
  for (let stops = 0; !(await target.evaluate((element) => element === document.activeElement)); stops++) {
    expect(stops, 'presses of Tab').toBeLessThan(MOST_STOPS);
    await page.keyboard.press('Tab');
  }
}

async function activate(page, target) {
  await tabTo(page, target);
  await page.keyboard.press('Enter');
  await settle(page);
}

for (const name of ['mixed', 'task-graph', 'fused']) {
  test(`each tab of the sample ${name}`, async ({ page }) => {
    await activate(page, page.locator(`[data-sample="${name}"]`));
    const tabs = await page.getByRole('tablist').first().getByRole('tab').all();
    expect(tabs.length).toBeGreaterThan(2);
    await tabTo(page, tabs[0]);
    for (const tab of tabs) {
      await expect(tab).toHaveAttribute('aria-selected', 'true');
      await settle(page);
      await expectAccessible(page);
      await page.keyboard.press('ArrowRight');
    }
  });
}

test('each page of the header', async ({ page }) => {
  const links = page.getByRole('navigation', { name: 'Pages' }).getByRole('link');
  await expect(links.first()).toBeVisible();
  for (const link of await links.all()) {
    await activate(page, link);
    await expect(link).toHaveAttribute('aria-current', 'page');
    await expectAccessible(page);
  }
});
