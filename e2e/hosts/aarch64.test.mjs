// Debian's cross compiler, and its result under qemu-user. There `char` is unsigned, and floats convert differently.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';
import { shell } from '../packages/support.mjs';
import { copyOfCheckout, testSameReports } from './support.mjs';

const checkout = copyOfCheckout();
shell(checkout, 'make CC=aarch64-linux-gnu-gcc WERROR=-Werror build/pipescope build/native/engine-tests');

function emulated(name, program) {
  const path = scratch(
    name,
    `#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu '${join(checkout, program)}' "$@"\n`,
  );
  chmodSync(path, 0o755);
  return path;
}

// Debian's cross C library comes without iconv's modules.
test("the engine's own tests pass, but for those that convert text", () => {
  const { stdout } = spawnSync(emulated('engine-tests', 'build/native/engine-tests'), { cwd: root, encoding: 'utf8' });
  assert.match(stdout, /^engine: [1-9]\d* passed/m);
  assert.doesNotMatch(stdout, /^FAILED (?!.*no text encoding named)/m);
});

testSameReports(emulated('pipescope', 'build/pipescope'));
