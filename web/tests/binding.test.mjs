// Which buffer a dropped tensor goes to.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bindingsOf, isTensorName } from '../views/values/binding.ts';

const port = (name, use) => ({ name, isRead: use.includes('r'), isWritten: use.includes('w') });
const bound = (paths, ports) => bindingsOf(paths, ports).map(({ side, name, path }) => `${side} ${name} ${path}`);

test('a file goes to the buffer that it names, and to none where that is in doubt', () => {
  const add = [port('x', 'r'), port('y', 'r'), port('z', 'w')];
  assert.deepEqual(bound(['X.npy', 'input_y.bin', 'z.npy'], add), [
    'inputs x X.npy',
    'inputs y input_y.bin',
    'expect z z.npy',
  ]);
  assert.deepEqual(bound(['golden.bin', 'output_z.bin'], add), ['expect z golden.bin']);
  assert.deepEqual(bound(['input.npy', 'weights.npy', 'golden_q.npy'], add), []);
  assert.deepEqual(bound(['golden.npy'], [...add, port('w', 'w')]), []);
  assert.deepEqual(bound(['var.npy', 'var_expected.npy'], [port('var', 'rw')]), [
    'inputs var var.npy',
    'expect var var_expected.npy',
  ]);
  assert.deepEqual(bound(['out.npy', 'ref.npy'], [port('ref', 'r'), port('out', 'w')]), [
    'expect out out.npy',
    'inputs ref ref.npy',
  ]);
});

test('tiling data and the files of a folder are not taken for tensors', () => {
  const names = ['x.npy', 'input_x.bin', 'golden.bin', 'input_tiling.bin', 'data.bin', 'build/x.npy'];
  assert.deepEqual(names.filter(isTensorName), names.slice(0, 3));
});
