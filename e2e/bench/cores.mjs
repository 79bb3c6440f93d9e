// A folder of kernels on all of the machine's cores, against one.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { corpus, needsCorpus, runBuild } from '../../engine/tests/support/pipescope.mjs';
import { bestSecondsInTurn, record, skip } from '../support/bench.mjs';

const NAME = 'The whole corpus with `summary`';

function summarise(...options) {
  const { status, stderr } = runBuild('optimised', ['summary', corpus(), ...options]);
  assert.equal(status, 0, stderr);
}

if (needsCorpus.skip) {
  skip(NAME, needsCorpus.skip);
} else {
  const [one, all] = await bestSecondsInTurn([() => summarise('--jobs', '1'), () => summarise()], 1);
  record({
    name: NAME,
    figure: `${availableParallelism()} cores ${all.toFixed(1)} s`,
    peer: `one core ${one.toFixed(1)} s`,
    ratio: one / all,
  });
}
