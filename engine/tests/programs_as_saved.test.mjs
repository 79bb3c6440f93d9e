// What text_forms.test.mjs leaves: keys in other letter case, and the texts that are given by an option.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inputSets } from './support/input_sets.mjs';
import { printedJson, query, scratch } from './support/pipescope.mjs';
import { TILED_STRUCT, tiledKernel, words } from './support/tiled_kernel.mjs';

// Options are Python's, and there a key in another case is warned of.
const withCapitalKeys = (text, path) =>
  path === 'graph.json' ? text : text.replace(/"\w+":/g, (key) => key.toUpperCase());

test("the keys of PyPTO's and SuperKernel's files may have any letter case", () => {
  const sets = inputSets();
  const names = ['program', 'leaf', 'topo', 'dyn-topo', 'swimlane', 'deps', 'fused', 'queues'];
  const reports = (change) =>
    query(
      names.flatMap((name) => [
        ...Object.entries(sets[name]).map(([path, text]) => ({ query: 'add_file', path, text: change(text, path) })),
        { query: 'analyze' },
        { query: 'remove_files' },
      ]),
    ).filter(({ version }) => version);
  const clean = reports((text) => text);
  assert.equal(clean.length, names.length);
  assert.deepEqual(reports(withCapitalKeys), clean);
});

const PLAN = JSON.stringify({
  variables: [{ name: 'N', value: 64 }],
  buffers: [{ name: 'a', shape: '8 x N' }],
  calls: ['Erf a'],
});
const kernel = [scratch('tiled.s', tiledKernel()), '--tiling', scratch('tiling.bin', words(256, 5))];

for (const [name, text, command] of [
  ['a plan', PLAN, ['tiling', 'plan']],
  ['a string of options', 'stream-fusion=1:\nsplit-mode=2', ['superkernel', '--options-file']],
  ['a dict of options', '# fused\noptions = {\n"split_mode": 2}', ['superkernel', '--options-file']],
  ['a struct', `#pragma once\n${TILED_STRUCT}`, ['launch', ...kernel, '--struct']],
]) {
  test(`${name} reads the same as UTF-16 with CRLF and blank lines`, () => {
    const read = (content) => printedJson([...command, scratch('saved', content)]);
    assert.deepEqual(read(Buffer.from(`\ufeff\n${text}\n`.replaceAll('\n', '\r\n\r\n'), 'utf16le')), read(text));
  });
}

test('calls, structs and sizes may be typed with full-width characters and no-break spaces', () => {
  const answers = (type) =>
    query(
      [
        { query: 'scratch', call: type('Broadcast (32, 1) (32, 32) half') },
        { query: 'tiling_struct', text: type('struct T { int a[2], b; };') },
        { query: 'analyze', setup: { edits: { matmul: type('16 x ? x 32'), blocks: 1 } } },
        { query: 'sweep_values', field: 'blocks', values: type('1, 2') },
      ],
      { files: [kernel[0]] },
    ).map(({ failed, min, fields, run, values }) => failed ?? min ?? fields ?? run ?? values);
  const plain = answers(String);
  assert.ok(!plain.includes('input'));
  const widened = (text) => text.replace(/[(),;?\d]/g, (sign) => String.fromCharCode(sign.charCodeAt(0) + 0xfee0));
  assert.deepEqual(
    answers((text) => widened(text).replaceAll(' ', '\u00a0')),
    plain,
  );
});
