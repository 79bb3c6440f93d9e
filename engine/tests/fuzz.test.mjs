// The fuzzers' seeds and past finds, under ASan and UBSan, and with allocations that fail (docs/fuzzing.md).
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { hostSeeds } from './fuzz/host_seeds.mjs';
import { makeSeeds } from './fuzz/seeds.mjs';
import { root, scratch } from './support/pipescope.mjs';

const FAILURES = process.env.PIPESCOPE_FAILURES ?? '6';
const SEED = process.env.PIPESCOPE_SEED ?? '1';
const BUILD = process.env.PIPESCOPE_BUILDS === 'optimised' ? 'native' : 'sanitized';

function replay(...args) {
  const options = { encoding: 'utf8', maxBuffer: 2 ** 30, timeout: 120_000 };
  const { status, stdout, stderr, error } = spawnSync(join(root, 'build', BUILD, 'replay'), args, options);
  assert.ifError(error);
  assert.equal(status, 0, stderr);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

for (const [target, seeds] of Object.entries(makeSeeds())) {
  for (const [name, bytes] of Object.entries(seeds)) {
    test(`${target}/${name} is answered the same after failed allocations, and nothing leaks`, () => {
      const answers = replay(target, scratch('seed', bytes), FAILURES, SEED);
      assert.ok(answers.pop().failures_made > 0);
      // A seed that is refused tests little. Questions that follow a report need not apply to it.
      const needed =
        target === 'requests'
          ? answers
          : answers.slice(0, answers.findIndex(({ version }) => version) + 1 || undefined);
      assert.deepEqual(
        needed.filter(({ failed }) => failed),
        [],
      );
      assert.ok(!needed.some(({ files }) => files?.[0]?.kind === 'unknown'), 'a file was not recognised');
    });
  }
}

for (const [name, bytes] of Object.entries(hostSeeds())) {
  test(`host/${name} is loaded and run`, () => {
    const [{ is_loaded, returns, stops }] = replay('host', scratch('seed', bytes));
    assert.ok(is_loaded && returns + stops > 0);
  });
}

for (const target of readdirSync(join(root, 'engine/tests/fuzz/regressions'))) {
  const folder = join(root, 'engine/tests/fuzz/regressions', target);
  for (const name of readdirSync(folder))
    test(`${target}/${name} no longer breaks the engine`, () =>
      assert.ok(replay(target, join(folder, name)).length > 0));
}
