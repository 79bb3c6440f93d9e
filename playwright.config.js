import { defineConfig } from '@playwright/test';
import { browserPath, VIEWPORT } from './e2e/support/browser.mjs';

// The whole browser draws a window with its toolbar for every test, even when it is headless.
const chromium = browserPath('chromium', ['chromium-headless-shell']);

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.mjs',
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  retries: 0,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: [['list'], ['./e2e/support/skip-reporter.mjs']],
  use: { viewport: VIEWPORT, locale: 'en-US' },
  projects: [
    { name: 'chromium', use: { browserName: 'chromium', launchOptions: { executablePath: chromium } } },
    {
      name: 'firefox',
      grep: /@firefox/,
      use: {
        browserName: 'firefox',
        channel: 'moz-firefox',
        launchOptions: { executablePath: browserPath('firefox') },
      },
    },
  ],
});
