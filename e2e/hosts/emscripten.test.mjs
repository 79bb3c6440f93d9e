// The page and the command as conda-forge's newest Emscripten builds them.
import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../engine/tests/support/pipescope.mjs';
import { shell } from '../packages/support.mjs';
import { copyOfCheckout, fromCondaForge, testSameReports } from './support.mjs';

const conda = fromCondaForge('emscripten');
const checkout = copyOfCheckout();
symlinkSync(join(root, 'node_modules'), join(checkout, 'node_modules'));
// The packages are borrowed, so make must not install them again.
const BORROWED = '--old-file=node_modules/.package-lock.json';
shell(checkout, `PATH=$1:$PATH make ${BORROWED} WERROR=-Werror npm-package`, conda);
// The browser tests compare the page with this command.
symlinkSync(join(root, 'build/pipescope'), join(checkout, 'build/pipescope'));

testSameReports(join(checkout, 'build/npm/pipescope.cjs'));

test('the JavaScript API passes its tests', () => {
  const built = '--old-file=build/pipescope --old-file=build/pipescope.mjs';
  // With that variable, Node's runner takes itself for a child of ours and runs nothing.
  const log = shell(checkout, `env -u NODE_TEST_CONTEXT make ${BORROWED} ${built} test-web`);
  assert.match(log, /pass [1-9]/);
});

test('the page passes the tests that run in both browsers', () => {
  assert.match(shell(checkout, 'PIPESCOPE_BUILDS=optimised npx playwright test --grep @firefox'), /\d+ passed/);
});
