// Independent launches on all of the machine's cores, against one.
import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { corpus, needsCorpus, runBuild } from '../../engine/tests/support/pipescope.mjs';
import { bestSecondsInTurn, record, skip } from '../support/bench.mjs';

const SIGMOID = [corpus('CenZhihan_LLM4AscendC/SigmoidCustom.bb82ae.run'), '--input', 'x=float32:1536x4096'];
const POOLING = corpus('CenZhihan_LLM4AscendC/AveragePooling1dCustom.5ba810.run');

const WORKS = [
  ['The whole corpus with `summary`', ['summary', corpus()], 1],
  ['A real operator with `sweep`', ['sweep', ...SIGMOID, '--vary', 'x.0=512..8192+128'], 3],
  ['A real operator with `tune`', ['tune', ...SIGMOID], 3],
  ['A real operator with `hunt`', ['hunt', POOLING], 3],
];

for (const [name, args, runs] of WORKS) {
  if (needsCorpus.skip) {
    skip(name, needsCorpus.skip);
    continue;
  }
  const outputs = new Set();
  const work = (options) => () => {
    const { status, stdout, stderr } = runBuild('optimised', [...args, ...options]);
    assert.notEqual(status, 2, stderr);
    outputs.add(stdout);
  };
  const [one, all] = await bestSecondsInTurn([work(['--jobs', '1']), work([])], runs);
  assert.equal(outputs.size, 1, `${name} depends on the number of cores`);
  record({
    name,
    figure: `${availableParallelism()} cores ${all.toFixed(1)} s`,
    peer: `one core ${one.toFixed(1)} s`,
    ratio: one / all,
  });
}
