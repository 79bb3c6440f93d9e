import {
  analyze,
  dropFiles,
  expect,
  expectAccessible,
  openSample,
  sample,
  settle,
  shownCycles,
  test,
} from './support/page.mjs';

const HANGS = `.chip Ascend910B3
.kernel hangs, vector
    wait_flag MTE3, VECTOR
    set_flag VECTOR, MTE3
    wait_flag VECTOR, MTE3
    set_flag MTE3, VECTOR
    END
`;

test('advice selects its event, and its what-if shows both timelines', async ({ page }) => {
  const { run, findings } = analyze([sample('add-single.s')], { builds: ['optimised'] });
  await openSample(page, 'add-single');
  const card = page.locator('[data-rule="no-double-buffering"]');
  await card.getByRole('button', { name: /take turns/ }).press('Enter');
  await expect(card).toHaveAttribute('aria-current', 'true');
  await expect(page.getByRole('heading', { name: /MOV_OUT_TO_UB/ })).toBeVisible();

  await card.getByRole('button', { name: 'What if?' }).click();
  await expect(page.getByTestId('what-if')).toContainText(
    (run.cycles - findings[0].gain_cycles).toLocaleString('en-US'),
  );
  await expect(page.getByLabel('Timeline to show')).toHaveValue('["modelled","what-if"]');
  await expect.poll(() => shownCycles(page)).toBe(run.cycles);
  await expectAccessible(page);

  await page.getByTestId('what-if').getByRole('button', { name: 'Remove' }).click();
  await settle(page);
  await expect(page.getByTestId('what-if')).toHaveCount(0);
  await card.getByRole('button', { name: findings[0].address }).click();
  await expect(page.getByRole('tab', { name: 'Code' })).toHaveAttribute('aria-selected', 'true');
});

test('a deadlock draws its cycle of waits', async ({ page }) => {
  await dropFiles(page, { name: 'hangs.s', content: HANGS });
  const waits = page.getByRole('list', { name: 'Cycle of waits' }).getByRole('button');
  await expect(waits).toHaveText([/VECTOR.*WAIT_FLAG\.MTE3\.V/, /MTE3.*WAIT_FLAG\.V\.MTE3/]);
  await waits.last().click();
  await expect(page.getByRole('heading', { name: /WAIT_FLAG\.V\.MTE3/ })).toBeVisible();
  await expect(page.getByRole('region', { name: 'Not checked' })).toContainText('does not reach its end');
  await expectAccessible(page);
});

test('a kernel that is neither timed nor checked says so, and is not called sound', async ({ page }) => {
  await dropFiles(page, { name: 'old.s', content: '.chip Ascend310B1\n.kernel old, vector\nEND\n' });
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText(/not timed.*310B/);
  await expect(page.getByRole('tab', { name: 'Findings' })).toHaveAttribute('aria-selected', 'false');
  await page.getByRole('tab', { name: 'Findings' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('Nothing was checked');
  await expect(page.getByRole('tabpanel')).not.toContainText('No hang');
  await expect(page.getByRole('button', { name: /^Sweep/ })).toHaveCount(0);
});

test('a run that found no work, or that faults, never reads as clean', async ({ page }) => {
  const clean = page.getByText('No hang, race, overflow or misaligned access was found');
  await dropFiles(page, { name: 'idle.s', content: '.blocks 1\n.kernel idle, vector\nEND\n' });
  await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('not fully checked');
  await page.getByRole('tab', { name: 'Findings' }).click();
  await expect(page.locator('.findings')).toContainText('finds no work to do');
  await expect(clean).toHaveCount(0);
  await dropFiles(page, { name: 'trap.s', content: '.blocks 1\n.kernel trap, vector\nTRAP\nEND\n' });
  await expect(page.locator('[data-rule="fault"]')).toContainText('aborted itself');
  await expect(clean).toHaveCount(0);
});
