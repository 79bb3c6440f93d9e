// The system's browsers and the built page. Playwright downloads no browser of its own.
import { chromium } from '@playwright/test';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

export const PAGE_URL = new URL('../../build/index.html', import.meta.url).href;
export const VIEWPORT = { width: 1280, height: 720 };

const PROGRAMS = { chromium: ['chromium', 'chromium-browser', 'google-chrome'], firefox: ['firefox-esr', 'firefox'] };

// The `preferred` programs are looked for first.
export function browserPath(name, preferred = []) {
  const paths = [...preferred, ...PROGRAMS[name]].flatMap((program) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, program)),
  );
  return process.env[`PIPESCOPE_${name.toUpperCase()}`] ?? paths.find((path) => existsSync(path));
}

// For scripts. Calls `use` with the built page in Chromium, and closes the browser afterwards.
export async function withPage(use, options = {}) {
  const browser = await chromium.launch({ executablePath: browserPath('chromium') });
  try {
    const page = await browser.newPage({ viewport: VIEWPORT, locale: 'en-US', ...options });
    page.on('pageerror', (error) => console.error(error));
    await page.goto(PAGE_URL);
    return await use(page);
  } finally {
    await browser.close();
  }
}

// Resolves once the engine has had nothing to do for `quietMs`. A busy machine may let that much time pass before
// the page has had its turn, so some frames must be drawn as well.
export async function settle(page, timeout = 80_000, quietMs = 200) {
  await page.evaluate(() => (window.quiet = undefined));
  const isSettled = (milliseconds) => {
    const MIN_FRAMES = 3;
    if (!window.quiet || document.querySelector('[data-busy]')) window.quiet = { since: performance.now(), frames: 0 };
    return window.quiet.frames++ >= MIN_FRAMES && performance.now() - window.quiet.since > milliseconds;
  };
  await page.waitForFunction(isSettled, quietMs, { timeout });
}
