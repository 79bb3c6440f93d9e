// Files cut short, or with bytes changed at random, never crash or hang the command (docs/fuzzing.md).
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { damagedKernels, damagedSets, roundsOr } from './support/damage.mjs';
import { needsCorpus, root } from './support/pipescope.mjs';

const ROUNDS = roundsOr(36);

// Processor time, so that a busy machine does not fail the test.
const CAPPED = `ulimit -t 20; ulimit -v ${2 ** 20}; exec "$@"`;

function survive(t, next) {
  const faults = [];
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const { title, paths } = next();
    const command = [join(root, 'build/pipescope'), 'analyze', ...paths, '--json'];
    const { status, signal, stdout, stderr } = spawnSync('bash', ['-c', CAPPED, 'bash', ...command], {
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    });
    const isSound = status === 0 ? JSON.parse(stdout).version === 1 : status === 2 && /^pipescope: \S/m.test(stderr);
    if (!isSound) faults.push(`round ${round}, ${title}: ${signal ?? status} ${stderr}`);
    refused += status === 2;
  }
  t.diagnostic(`${refused} of ${ROUNDS} were refused`);
  assert.deepEqual(faults, []);
}

test('every kind of input, damaged', (t) => survive(t, damagedSets()));

test('real kernels, damaged, with and without their launches', needsCorpus, (t) => survive(t, damagedKernels()));
