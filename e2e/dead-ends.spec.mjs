// What a view points at may be gone, filtered away or out of sight.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { assembled } from '../engine/tests/support/assembly.mjs';
import { bytes, u16 } from '../engine/tests/support/elf.mjs';
import { tiledKernel } from '../engine/tests/support/tiled_kernel.mjs';
import { chooseFiles, dropFiles, expect, scratch, test } from './support/page.mjs';

const box = (page, name) => page.getByRole('textbox', { name, exact: true });
const showTab = (page, name) => page.getByRole('tab', { name, exact: true }).click();
const lane = (page, name) => page.locator('.timeline-name.lane', { hasText: name });

function launch(blocks, fields) {
  const args = [{ buffer: 'x' }, { buffer: 'y' }, { buffer: 'tiling', fields }];
  return { name: 'launch.json', content: JSON.stringify({ blocks, args }) };
}

test('the tabs follow a launch that changes under them', async ({ page }) => {
  await dropFiles(page, { name: 'tiled.s', content: tiledKernel() }, launch(8, [{ u32: 1024 }, { u32: 2 }]));
  await showTab(page, 'Code');
  const filter = (name) => page.getByRole('button', { name, exact: true });
  const scalarLink = page.locator('.launch-row', { hasText: 'tiling+4' }).getByRole('button', { name: /^0x/ }).first();
  const selected = page.getByRole('listbox', { name: 'Instructions' }).getByRole('option', { selected: true });
  for (let round = 0; round < 2; round++) {
    await filter('Pipe work').click();
    await expect(selected).toHaveCount(0);
    await expect(filter('Pipe work')).toHaveAttribute('aria-pressed', 'true');
    await scalarLink.click();
    await expect(selected).toContainText(await scalarLink.innerText());
  }

  await showTab(page, 'Buffers');
  await page.getByLabel('Core', { exact: true }).selectOption('7');
  await box(page, 'Blocks').fill('2');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Core', { exact: true })).toHaveValue('0');
  await expect(page.locator('.memory-map')).toBeVisible();

  await page.getByRole('button', { name: 'Sweep tiling+4' }).click();
  await box(page, 'Values to try').fill('1, 2.5');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('2.5: This must be a whole number');
  await box(page, 'Values to try').fill('16,384');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('Type 16384 or 16, 384');
  await dropFiles(page, launch(2, [{ u64: 2 ** 32 + 1024 }]));
  await expect(page.getByLabel('What to vary')).toHaveValue('blocks');
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('the critical path comes into view, and the selection stays', async ({ page }) => {
  const content = `.kernel uneven, vector
    MOV X0, PARA_BASE
    LD.b64 X1, [X0, 0]
    for i in 0..BLOCKID + 1
        copy UB(0), GM(X1), 8192
        barrier ALL
    endfor
    END`;
  const blocks = { name: 'launch.json', content: '{"blocks": 40, "args": [{"buffer": "x"}]}' };
  await dropFiles(page, { name: 'uneven.s', content }, blocks);
  await page.locator('.timeline-lanes').press('ArrowRight');
  const selection = page.getByRole('region', { name: 'Selection' });
  await expect(selection).toContainText('Duration');
  const before = await selection.innerText();
  const lastCore = page.locator('.timeline-name.heading', { hasText: 'vector core 39' });
  await expect(lastCore).toHaveCount(0);
  await page.getByLabel('Critical path', { exact: true }).check();
  await expect(lastCore).toBeInViewport();
  await expect(selection).toHaveText(before, { useInnerText: true });
});

test('a wait of a deadlock that is never issued has its lane', async ({ page }) => {
  const content = `.kernel hangs, vector
    wait_flag MTE3, VECTOR
    set_flag VECTOR, MTE3
    barrier ALL
    wait_flag VECTOR, MTE3
    set_flag MTE3, VECTOR
    END`;
  await dropFiles(page, { name: 'hangs.s', content });
  const wait = page.getByRole('button', { name: /WAIT_FLAG.V.MTE3 at 0x\w+ would wait here/ });
  const [name, mark] = [await lane(page, 'MTE3').boundingBox(), await wait.boundingBox()];
  expect(mark.y + mark.height / 2).toBeCloseTo(name.y + name.height / 2, 0);
  await wait.click();
  await expect(page.locator('.findings-wait[aria-pressed=true]')).toContainText('WAIT_FLAG.V.MTE3');
});

test("a host program earns a warning when it is picked, but not in a kernel's folder", async ({ page }) => {
  const [MACHINE_OFFSET, X86_64] = [18, 62];
  const kernel = readFileSync(assembled(tiledKernel(), { builds: ['optimised'] }));
  const folder = dirname(scratch('build/k.o', kernel));
  const program = scratch(
    'build/CMakeFiles/a.out',
    bytes(kernel.subarray(0, MACHINE_OFFSET), u16(X86_64), kernel.subarray(MACHINE_OFFSET + 2)),
  );
  await chooseFiles(page, 'Choose a folder', folder);
  await expect(page.getByTestId('cycles')).toBeVisible();
  await expect(page.getByText('no Ascend device code')).toHaveCount(0);
  await dropFiles(page, program);
  await expect(page.getByText('no Ascend device code')).toBeVisible();
});
