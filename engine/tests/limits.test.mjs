// The limits that docs/limits.md and docs/inputs.md set on files. inputs.test.mjs has those on expansion.
import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { test } from 'node:test';
import { pipescope, query, scratch } from './support/pipescope.mjs';
import { zip } from './support/zip.mjs';

const MIB = 2 ** 20;
const file = (path, content) => ({ query: 'add_file', path, hex: Buffer.from(content).toString('hex') });
const launch = (...args) => file('launch.json', JSON.stringify({ blocks: 1, args }));
const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const empties = (count) => zip(list(count, (index) => [`${index}`, Buffer.alloc(0), { method: 0 }]));
const table = (columns, rows) =>
  file('Memory.csv', `block_id,sub_block_id${',c'.repeat(columns - 2)}\n${'1,2\n'.repeat(rows)}`);
const nested = (depth) =>
  file('launch.json', `{"blocks":1,"comment":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`);
const buffers = (count) => launch(...list(count, (index) => ({ buffer: `b${index}` })));
const area = (size) => launch({ buffer: 'x', fields: [{ u8: 1, offset: size - 1 }] });

test('what meets a limit is read, what passes it is refused, and what was open stays open', () => {
  const limits = [
    [nested, 200, /nested deeper than the limit of 200/],
    [buffers, 900, /more than the limit of 900 buffers/],
    [area, 4 * MIB, /"x" more than the limit of 4194304 bytes/],
    [(blocks) => file('launch.json', `{"blocks":${blocks}}`), 65535, /from 1 to 65535/],
    [(columns) => table(columns, 1), 512, /more than the limit of 512 columns/],
  ];
  const answers = query([...limits.flatMap(([make, most]) => [make(most), make(most + 1)]), { query: 'files' }]);
  limits.forEach(([, , message], index) => {
    assert.equal(answers[2 * index].error, undefined);
    assert.match(answers[2 * index + 1].error, message);
  });
  assert.equal(answers.at(-1).files.length, limits.length);
});

test('too many files, in one archive or in all', () => {
  const archive = empties(10_000);
  const [half, both] = [file('half.zip', archive), file('many.zip', zip(list(2, (index) => [`${index}`, archive])))];
  const [many, first, second] = query([both, half, half]);
  assert.match(many.error, /many\.zip holds more than the limit of 20000 files/);
  assert.equal(first.files.length, 10_001);
  assert.match(second.error, /more than the limit of 20000 files would be open/);
});

test('a small file cannot ask for much', () => {
  const text = (path, lines) => file(path, `.kernel k\nEND\n${lines}\n`);
  const spacious = list(3, (index) => [`${index}.s`, Buffer.from('.kernel k\nEND\n.data\n.space 43MiB\n')]);
  const lanes = list(65_536, (tid) => ({ ph: 'X', ts: 1, dur: 1, pid: 1, tid }));
  const cases = [
    [text('image.s', '.section ".far", address=257MiB\n.word 1'), /span more than the limit of 256 MiB/],
    [text('code.s', '.section ".text.far", address=65MiB\nEND'), /code spans more than the limit of 64 MiB/],
    [text('filler.s', 'NOP\n.align 65536\n'.repeat(1025)), /larger than the limit of 64 MiB/],
    [file('texts.zip', zip(spacious)), /texts\.zip expands past the limit of 128 MiB/],
    [file('names.zip', zip([['n'.repeat(60_000), empties(2300)]])), /names\.zip expands past the limit of 128 MiB/],
    [table(512, 40_000), /more than the limit of 20000000 cells/],
    [file('trace.json', JSON.stringify(lanes)), /more than the limit of 65535 lanes/],
  ];
  for (const [request, message] of cases) {
    const answers = query([request, { query: 'analyze' }], { builds: ['optimised'] });
    assert.match(answers.find(({ failed }) => failed).error, message);
  }
});

test('a file that is too large is not read at all', () => {
  const path = scratch('huge.o', '');
  truncateSync(path, 512 * MIB + 1);
  assert.match(pipescope(['analyze', path]).stderr, /huge\.o is larger than the limit of 512 MiB/);
});
