// screenshot.mjs OUT.png [FILE...] [--sample NAME] [--route ROUTE] [--click TEXT|X,Y]... [--press KEY]... [--dark]
// Opens files in the built page, clicks and presses in the order given, and saves a picture.
import { parseArgs } from 'node:util';
import { PAGE_URL, settle, withPage } from './support/browser.mjs';

const text = { type: 'string' };
const { values, positionals, tokens } = parseArgs({
  allowPositionals: true,
  tokens: true,
  options: { sample: text, route: text, click: text, press: text, scale: text, dark: { type: 'boolean' } },
});
const [output, ...files] = positionals;

const STEPS = {
  sample: (page, name) => page.locator(`[data-sample="${name}"]`).click(),
  route: (page, route) => page.goto(`${PAGE_URL}#/${route}`),
  press: (page, key) => page.keyboard.press(key),
  click: (page, target) =>
    /^\d+,\d+$/.test(target)
      ? page.mouse.click(...target.split(',').map(Number))
      : page.getByText(target).first().click(),
};

await withPage(
  async (page) => {
    page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
    if (files.length > 0) await page.locator('#file-input').setInputFiles(files);
    await settle(page);
    for (const { name, value } of tokens.filter((token) => token.name in STEPS)) {
      await STEPS[name](page, value);
      await settle(page);
    }
    await page.screenshot({ path: output });
  },
  { colorScheme: values.dark ? 'dark' : 'light', deviceScaleFactor: Number(values.scale ?? 1) },
);
