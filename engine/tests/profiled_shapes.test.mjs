// A whole model's profile gives an operator its shapes, and is laid beside the model of those alone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { modelProfile } from './support/model_profile.mjs';
import { SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, printedJson, query, refusal, scratch } from './support/pipescope.mjs';

const NATIVE = { builds: ['optimised'] };
const BOTH = [SAMPLE_OPERATOR, scratch('kernel_details.csv', modelProfile())];

test('a group of launches gives its tensors, and its time beside the model', () => {
  const { host, measured } = analyze([...BOTH, '--launch-group', '1', '--attr', 'slope=0.5']);
  assert.deepEqual(host.inputs, [{ name: 'x', dtype: 'float32', shape: [64, 4096], is_assumed: false }]);
  assert.ok(host.tiling_hex.endsWith('0000003f'), 'the attribute stays');
  assert.deepEqual([measured.launch_group, measured.task_microseconds], [1, 9]);
  const copyIn = measured.cores[0].pipes.find(({ pipe }) => pipe === 'MTE2');
  assert.ok(copyIn.measured === 4 * 1800 && copyIn.modelled > 0, JSON.stringify(copyIn));
  assert.deepEqual(measured.launch_groups[1].shapes.inputs, { x: { dtype: 'float16', shape: [8, 2048] } });
  const { points } = printedJson(['sweep', ...BOTH, '--launch-group', '1', '--vary', 'x.0=2'], NATIVE);
  assert.equal(points[0].gm_write_bytes, 2 * 4096 * 4);
});

test('only a group with the shapes of the model is compared with it', () => {
  const groupFor = (...options) => analyze([...BOTH, ...options], NATIVE).measured.launch_group;
  assert.equal(groupFor('--input', 'x=float16:8x2048'), 2);
  assert.equal(groupFor('--input', 'x=float32:8x2048', '--launch-group', '2'), undefined);
  assert.equal(groupFor(), undefined);
  assert.match(refusal(['analyze', ...BOTH, '--launch-group', '3']), /at most 2/);
  const two = scratch('two/kernel_details.csv', modelProfile([['LeakyReluSample', 3, 4, 'FLOAT16;FLOAT16', '8;8']]));
  assert.match(refusal(['analyze', SAMPLE_OPERATOR, two, '--launch-group', '1']), /do not fit the inputs/);
});

test('the launch that an operator saves has what was given, and no assumed shape', () => {
  const saved = (setup) => [{ query: 'analyze', setup }, { query: 'operator' }];
  const shapes = { inputs: { x: { shape: [4, 512] } }, attrs: { slope: 0.25 } };
  const [, assumed, given, { launch }] = query([...saved({}), ...saved({ shapes })], {
    files: [SAMPLE_OPERATOR],
    ...NATIVE,
  });
  assert.equal(assumed.launch.inputs[0].shape, undefined);
  assert.deepEqual(analyze([SAMPLE_OPERATOR, scratch('saved.json', JSON.stringify(launch))], NATIVE).host, given.host);
});
