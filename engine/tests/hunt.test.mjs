import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mappedKernel } from './support/mapped_kernel.mjs';
import { buildFolder, librariesOf, SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, corpus, needsCorpus, pipescope, query, refusal, scratch } from './support/pipescope.mjs';

const FAST = { builds: ['optimised'] };
const SMALL = ['--input', 'x=float16:4096'];

function hunt(args, options = FAST) {
  const { status, stdout } = pipescope(['hunt', ...args, '--json'], options);
  return { status, ...JSON.parse(stdout) };
}

test('a sound operator passes, in each of its dtypes unless one is given', () => {
  const [one, both] = [SMALL, ['--input', 'x=4096']].map((input) => hunt([SAMPLE_OPERATOR, ...input]));
  assert.deepEqual([one.status, one.counts.passed, one.smallest], [0, one.total, []]);
  assert.deepEqual([both.status, both.counts.passed], [0, both.total]);
  assert.ok(one.total > 20 && both.total > 1.5 * one.total);
});

test('it finds the first size past a tile that it learnt, and its command shows the fault', () => {
  const { status, smallest } = hunt([SAMPLE_OPERATOR, ...SMALL, '--blocks', '1'], {});
  const [{ rule, options, command, message }] = smallest;
  assert.deepEqual([status, rule, options], [1, 'unwritten-output', ['--input', 'x=float16:4097']]);
  assert.equal(analyze(command.split(' ').slice(2), FAST).findings[0].message, message);
});

test('shapes that are refused or too long are not passed', () => {
  const { status, counts, total } = hunt([SAMPLE_OPERATOR, ...SMALL, '--instruction-limit', '5']);
  assert.deepEqual([status, counts.too_long], [2, total]);
  const { folder } = buildFolder('operators', librariesOf('operators').slice(0, 1));
  const refused = hunt([folder, '--op', 'Pad']);
  assert.deepEqual([refused.status, refused.counts.refused], [2, refused.total]);
  assert.match(refused.smallest[0].message, /paddings/);
  assert.match(refusal(['hunt', scratch('hunt/bare.s', mappedKernel(65536))]), /needs the package/);
});

test('a hunt in steps ends as a whole one does', () => {
  const setup = { shapes: { inputs: { x: { dtype: 'float16', shape: [4096] } } }, edits: { blocks: 1 } };
  const ask = (members) =>
    query(
      [
        { query: 'analyze', setup },
        { query: 'hunt', ...members },
      ],
      { files: [SAMPLE_OPERATOR], ...FAST },
    )[1];
  const whole = ask({});
  const after = ask({ count: whole.smallest[0].trial + 1 });
  assert.ok(after.done < whole.total);
  assert.deepEqual(ask({ after }), whole);
});

test('a hunt on several cores gives what one core does, also where shapes are passed over', () => {
  const cases = { failed: ['--blocks', '1'], too_long: ['--instruction-limit', '150'] };
  for (const [verdict, options] of Object.entries(cases)) {
    const [one, three] = ['1', '3'].map((jobs) =>
      hunt([SAMPLE_OPERATOR, '--input', 'x=4096', ...options, '--jobs', jobs]),
    );
    assert.ok(one.counts[verdict] > 4 && one.counts.passed > 0, JSON.stringify(one.counts));
    assert.deepEqual(three, one);
  }
});

test('a trial that the hunt does not have, and a verdict that there is not, are refused', () => {
  const requests = [
    { query: 'analyze' },
    { query: 'hunt_trial', trial: 5000 },
    { query: 'hunt', tried: [{ trial: 0, verdict: 'fine' }] },
  ];
  const [, trial, verdict] = query(requests, { files: [SAMPLE_OPERATOR], ...FAST });
  assert.match(trial.error, /"trial" must be below/);
  assert.match(verdict.error, /no verdict "fine"/);
});

test('a sigmoid that passed its own test on a board has a shape that fails', needsCorpus, () => {
  const { status, smallest } = hunt([corpus('CenZhihan_LLM4AscendC/SigmoidCustom.bb82ae.run')]);
  assert.deepEqual([status, smallest[0].verdict], [1, 'failed']);
});
