// After a reload, pages can be used while the open kernel is analysed again.
import { expect, openSample, settle, test, reload } from './support/page.mjs';

// The engine gets no call until `resumeEngine`.
function holdEngine() {
  const post = Worker.prototype.postMessage;
  const resumed = new Promise((resolve) => (window.resumeEngine = resolve));
  Worker.prototype.postMessage = function (...message) {
    void resumed.then(() => post.apply(this, message));
  };
}

test('what was typed on a page is back at once, and what is typed meanwhile stays', async ({ page }) => {
  const editor = page.locator('.cm-content');
  const typeAtTop = async (text) => {
    await editor.press('ControlOrMeta+Home');
    await page.keyboard.insertText(text);
  };
  await openSample(page, 'matmul');
  await page.getByRole('link', { name: 'Playground' }).click();
  await typeAtTop('; before\n');
  await settle(page);
  await page.addInitScript(holdEngine);
  await reload(page);
  await expect(editor).toContainText('; before');
  await typeAtTop('; meanwhile\n');
  await page.evaluate(() => window.resumeEngine());
  await expect(page.getByTestId('program-cycles')).toBeVisible();
  await settle(page);
  await expect(editor).toContainText('; meanwhile; before');
});
