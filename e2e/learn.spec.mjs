// Every lesson, in both languages.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, expectAccessible, openSample, PAGE_URL, root, test } from './support/page.mjs';

// The choice that each lesson's explanation argues for, which the engine's runs must bear out.
const RIGHT_CHOICES = {
  pipes: 0,
  flags: 2,
  deadlock: 0,
  'double-buffering': 1,
  'tile-size': 2,
  cube: 0,
  'cube-and-vector': 1,
  'task-graphs': 2,
};

function solutionOf(id) {
  const lines = readFileSync(join(root, 'web/views/learn/lessons', `${id}.txt`), 'utf8').split('\n');
  return lines
    .filter((line) => !line.startsWith('-'))
    .map((line) => line.slice(1))
    .join('\n');
}

const withoutWork = (text) => text.replace(/(vec_exp|matmul)\..*/g, '').replace(/\[4, 5.*\]/g, '[]');

async function write(page, text) {
  await page.locator('.cm-content').press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

async function walk(page, id, script) {
  const [article, exercise] = [page.locator('.learn-text'), page.getByTestId('exercise')];
  await expect(page).toHaveURL(new RegExp(`learn/${id}$`));
  await expect(exercise).toBeHidden();
  await expect(article.locator('h1')).toHaveText(script);
  const choice = page.locator('.learn-choice').nth(RIGHT_CHOICES[id]);
  await choice.press('Enter');
  await expect(choice).toHaveClass(/is-right/);
  await expect(exercise).toHaveAttribute('data-result', 'failed');
  await expect(exercise.locator('[data-met=false]').first()).toBeVisible();

  await write(page, solutionOf(id));
  await expect(exercise).toHaveAttribute('data-result', 'passed');
  await expect(article.locator('.learn-figure', { hasText: /…|NaN|∞/ })).toHaveCount(0);

  await write(page, withoutWork(solutionOf(id)));
  await expect(exercise.locator('[data-criterion=work]')).toHaveAttribute('data-met', 'false');
  await expect(exercise).toHaveAttribute('data-result', 'failed');
}

for (const [locale, script] of [
  ['en-US', /^[ -~]+$/],
  ['zh-CN', /\p{Script=Han}/u],
]) {
  test.describe(locale, () => {
    test.use({ locale });
    test('in each lesson the start fails, the solution passes, and deleting the work fails', async ({ page }) => {
      test.slow();
      await page.goto(`${PAGE_URL}#/learn`);
      await expect(page.locator('[data-lesson]')).toHaveCount(Object.keys(RIGHT_CHOICES).length);
      await page.locator('[data-lesson]').first().press('Enter');
      for (const id of Object.keys(RIGHT_CHOICES)) {
        await walk(page, id, script);
        if (id === 'cube' && locale === 'en-US') await expectAccessible(page);
        await page.getByTestId('next-lesson').press('Enter');
      }
      await expect(page.locator('[data-lesson] .badge')).toHaveCount(Object.keys(RIGHT_CHOICES).length);
    });
  });
}

test("only the learner's own program earns the badge, and the conclusion is about it", async ({ page }) => {
  const [exercise, editor] = [page.getByTestId('exercise'), page.locator('.cm-content')];
  const [toggle, badges] = [page.getByTestId('show-solution'), page.locator('[data-lesson] .badge')];
  const busyShare = exercise.locator('.notice .learn-figure');
  async function expectBadges(count) {
    await page.getByRole('link', { name: 'All lessons' }).click();
    await expect(page.locator('[data-lesson]').first()).toBeVisible();
    await expect(badges).toHaveCount(count);
    await page.locator('[data-lesson=double-buffering]').click();
  }
  const solution = solutionOf('double-buffering');
  await page.goto(`${PAGE_URL}#/learn/double-buffering`);
  await page.locator('.learn-choice').first().click();
  await write(page, solution.replace('2 * TILE', 'TILE ; too small'));
  await expect(exercise.locator('[data-criterion=sound]')).toHaveText(/past the end of the buffer "tiles"/);

  await toggle.click();
  await expect(exercise).toHaveAttribute('data-result', 'shown');
  const solutionsShare = await busyShare.innerText();
  await editor.pressSequentially('; mine');
  await expect(editor).not.toContainText(/mine|too small/);
  await toggle.click();
  await expect(editor).toContainText('too small');
  await editor.press('ControlOrMeta+z');
  await expect(editor).toContainText('let half = 0');
  await expect(exercise).toHaveAttribute('data-result', 'failed');
  await expectBadges(0);

  const fourBuffers = solution.replace('2 * TILE', '4 * TILE').replace('i & 1', 'i & 3');
  await write(page, fourBuffers.replace(/(.*MTE3, MTE2), 1/g, '$&\n$1, 2\n$1, 3'));
  await expect(exercise).toHaveAttribute('data-result', 'passed');
  await expect(busyShare).not.toHaveText(solutionsShare);
  await toggle.click();
  await expect(busyShare).toHaveText(solutionsShare);
  await expectBadges(1);
});

test('a finding links to its lesson', async ({ page }) => {
  await openSample(page, 'add-single');
  await page.getByRole('link', { name: 'Lesson: Double buffering' }).first().click();
  await expect(page.getByRole('heading', { name: 'Double buffering' })).toBeVisible();
});
