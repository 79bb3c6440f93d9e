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

function solutionWithoutWork(id) {
  const lines = readFileSync(join(root, 'web/views/learn/lessons', `${id}.txt`), 'utf8').split('\n');
  return lines
    .filter((line) => !/^-|^.\s*(vec_exp|matmul)\./.test(line))
    .map((line) => line.slice(1).replace(/\[4, 5.*\]/, '[]'))
    .join('\n');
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

  await page.getByTestId('show-solution').press('Enter');
  await expect(exercise).toHaveAttribute('data-result', 'passed');
  await expect(article.locator('.learn-figure', { hasText: /…|NaN|∞/ })).toHaveCount(0);

  await page.locator('.cm-content').press('ControlOrMeta+a');
  await page.keyboard.insertText(solutionWithoutWork(id));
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

test('a finding links to its lesson', async ({ page }) => {
  await openSample(page, 'add-single');
  await page.getByRole('link', { name: 'Lesson: Double buffering' }).first().click();
  await expect(page.getByRole('heading', { name: 'Double buffering' })).toBeVisible();
});
