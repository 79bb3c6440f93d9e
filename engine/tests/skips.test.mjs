// PIPESCOPE_NO_SKIPS, in the runners of C and of Node.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from './support/pipescope.mjs';

// Its exit status with the switch off, and on.
const statusesOf = (command, ...args) =>
  ['', '1'].map((PIPESCOPE_NO_SKIPS) => {
    const env = { PIPESCOPE_NO_SKIPS, PIPESCOPE_SHARED: scratch('absent'), PIPESCOPE_CORPUS: scratch('absent') };
    return spawnSync(command, args, { cwd: root, env }).status;
  });

test('a skipped C test fails only with the switch', () => {
  assert.deepEqual(statusesOf(join(root, 'build/native/engine-tests')), [0, 1]);
});

test('a skipped Node test fails only with the switch', () => {
  const skipping = scratch('skipping.test.mjs', "import { test } from 'node:test'; test('t', { skip: true });");
  const reporter = '--test-reporter=./engine/tests/support/skip_reporter.mjs';
  assert.deepEqual(statusesOf(process.execPath, '--test', reporter, skipping), [0, 1]);
});
