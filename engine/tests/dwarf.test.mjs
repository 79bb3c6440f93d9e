// Source lines against LLVM's own reader.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { normalize } from 'node:path';
import { test } from 'node:test';
import { clang, compiled, findTool } from './support/clang.mjs';
import { debugSections, deviceElf, sectionOf } from './support/elf.mjs';
import { corpus, needsCorpus, query, readTable, scratch, shared } from './support/pipescope.mjs';

const symbolizer = findTool('llvm-symbolizer');
const needsLlvm = { skip: !(clang && symbolizer) && 'clang or llvm-symbolizer is absent' };

const addressesOf = (path) =>
  Array.from({ length: sectionOf(readFileSync(path), '.text').length / 4 }, (_, index) => 4 * index);

function ourFrames(path, addresses, builds) {
  const [{ files }] = query([{ query: 'files' }], { files: [path], builds });
  const [answer] = query([{ query: 'source_at', file: files[0].id, addresses }], { files: [path], builds });
  assert.ok(answer.places, JSON.stringify(answer));
  return answer.places.map(({ frames }) => frames);
}

function llvmFrames(path, addresses) {
  const options = { input: addresses.join('\n'), encoding: 'utf8', maxBuffer: 2 ** 30 };
  const { stdout } = spawnSync(symbolizer, [`--obj=${path}`, '--output-style=JSON', '--functions=none'], options);
  const frame = ({ FileName, Line, Column }) => ({ path: FileName && normalize(FileName), line: Line, column: Column });
  return stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).Symbol.map(frame));
}

const places = (frames) =>
  frames.filter(({ path }) => path).map(({ path, line, column }) => `${path}:${line}:${column}`);

function assertSameFrames(ours, theirs, addresses, name) {
  addresses.forEach((address, index) =>
    assert.deepEqual(places(ours[index]), places(theirs[index]), `${name} at ${address}`),
  );
  assert.ok(
    ours.some((frames) => frames.length > 1),
    `${name} has no inlined call`,
  );
}

const HEADER = `static inline __attribute__((always_inline)) void copy(volatile int *to, int *from, int n) {
  for (int i = 0; i < n; i++)
    to[i] = from[i] > 9 ? from[i] / n : i;
}`;
const PROGRAM = `#include "tikcpp/copy.h"
static inline __attribute__((always_inline)) void twice(int *a, int *b, int n) {
  copy(a, b, n);
  copy(b, a, n + 1);
}
void kernel(int *a, int *b, int n) {
  for (int i = 0; i < n; i++)
    twice(a + i, b, n - i);
}`;

for (const flags of ['-gdwarf-3', '-gdwarf-4', '-gdwarf-5', '-gdwarf-5 -gdwarf64', '-gline-tables-only'])
  test(`lines and inlined calls agree with LLVM on clang's ${flags}`, needsLlvm, () => {
    scratch('tikcpp/copy.h', HEADER);
    const { object, relabelled } = compiled(scratch('kernel.c', PROGRAM), flags.split(' '));
    const addresses = addressesOf(object);
    const ours = ourFrames(scratch('device.o', relabelled), addresses);
    assertSameFrames(ours, llvmFrames(object, addresses), addresses, flags);
    const charged = ours.flat().filter((frame) => frame.is_charged);
    assert.ok(charged.every(({ path }) => path.endsWith('kernel.c')));
    assert.ok(charged.some(({ line, function: name }) => line === 4 && name === 'twice'));
  });

test('the linked corpus files agree with LLVM', { skip: needsCorpus.skip || needsLlvm.skip }, () => {
  const kernels = readTable(shared('corpus/manifest.tsv')).filter(({ kind }) => kind === 'kernel');
  const linked = kernels
    .map(({ file }) => corpus(file))
    .filter((path) => {
      const elf = readFileSync(path);
      return elf[16] === 2 && sectionOf(elf, '.debug_line');
    });
  assert.ok(linked.length >= 10);
  for (const path of linked) {
    const addresses = addressesOf(path);
    assertSameFrames(ourFrames(path, addresses, ['optimised']), llvmFrames(path, addresses), addresses, path);
  }
});

test('an object has the lines of the file that was linked from it', needsCorpus, () => {
  const [object, linked] = ['device_aiv.40010f.o', 'aicore_binary.a95a5c.o'].map((name) =>
    corpus('wendy12022_mycode', name),
  );
  const addresses = addressesOf(object);
  assertSameFrames(ourFrames(object, addresses), ourFrames(linked, addresses), addresses, object);
});

test("all of PyPTO's relocatable q_proj is charged to its own source", needsCorpus, () => {
  const path = corpus('seetasu_PyPTO3/q_proj.f94454.o');
  const charged = ourFrames(path, addressesOf(path))
    .map((frames) => frames.find((frame) => frame.is_charged))
    .filter(Boolean);
  assert.ok(charged.length > 0.9 * addressesOf(path).length);
  assert.ok(charged.every((frame) => frame.path.endsWith('/q_proj.cpp')));
  assert.ok(new Set(charged.map(({ line }) => line)).size > 30);
});

const small = (sections) =>
  deviceElf({ code: Buffer.alloc(12), functions: [{ name: 'add', address: 0, size: 12 }], sections });

test("a library's instruction is charged to the line that called it", () => {
  const frames = ourFrames(scratch('small.o', small(debugSections([10, 12, 11], [1]))), [4, 8, 12]);
  assert.deepEqual(frames, [
    [
      { path: '/cann/tikcpp/impl/copy.h', line: 7, column: 0, function: 'DataCopy' },
      { path: '/project/add.cpp', line: 12, column: 0, function: 'add', is_charged: true },
    ],
    [{ path: '/project/add.cpp', line: 11, column: 0, function: 'add', is_charged: true }],
    [],
  ]);
});

test('any damaged byte gives lines or a message, and a cut table is named', () => {
  const whole = debugSections([10, 12, 11], [1]);
  const damaged = Object.entries(whole).flatMap(([name, data]) =>
    [...data.keys()].flatMap((index) =>
      [0, 0xff].map((value) => ({ ...whole, [name]: Buffer.from(data).fill(value, index, index + 1) })),
    ),
  );
  const variants = [{ ...whole, '.debug_line': whole['.debug_line'].subarray(0, 30) }, ...damaged];
  const added = variants.map((sections, index) => ({
    query: 'add_file',
    path: `${index}.o`,
    hex: small(sections).toString('hex'),
  }));
  const ids = query(added).map(({ files }) => files[0].id);
  const answers = query([...added, ...ids.map((file) => ({ query: 'source_at', file, addresses: [0, 4, 8] }))]).slice(
    added.length,
  );
  assert.match(JSON.stringify(answers[0]), /debug information of 0\.o cannot be read: \.debug_line is cut short/);
  assert.ok(
    answers.every((answer) => answer.places || /cannot be read|Compile it with -g/.test(JSON.stringify(answer))),
  );
});
