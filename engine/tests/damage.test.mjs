// Files cut short, or with bytes changed at random, never crash or hang the command (docs/fuzzing.md).
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { executableSections } from './support/assembly.mjs';
import { inputSets, writeSet } from './support/input_sets.mjs';
import { corpus, needsCorpus, readTable, root, scratch, shared } from './support/pipescope.mjs';

const ROUNDS = Number(process.env.PIPESCOPE_DAMAGE ?? 36);
const SEED = Number(process.env.PIPESCOPE_SEED ?? 1);

// Processor time, so that a busy machine does not fail the test.
const CAPPED = `ulimit -t 20; ulimit -v ${2 ** 20}; exec "$@"`;

function generator(state) {
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

// Most of a real file is debug information, so its headers and its code get turns of their own.
function regionsOf(file) {
  const whole = [0, file.length];
  if (file.toString('latin1', 0, 5) !== '\x7fELF\x02') return [whole];
  const code = executableSections(file)
    .filter(Boolean)
    .map((hex) => [file.indexOf(hex, 'hex'), hex.length / 2]);
  const table = Number(file.readBigUInt64LE(40));
  return [whole, [0, 64], [table, file.length - table], ...code.slice(0, 1), ...code.slice(-1)];
}

function damaged(content, { below, pick }) {
  const file = Buffer.from(content);
  if (below(4) === 0) return file.subarray(0, below(file.length));
  const [start, size] = pick(regionsOf(file));
  for (let changes = pick([1, 2, 8, 32]); changes > 0; changes--) {
    const at = start + below(size);
    file[at] = pick([below(256), file[at] ^ (1 << below(8)), 0xff, 0x30 + below(10)]);
  }
  return file;
}

// `next` gives a round's title and paths.
function survive(t, next) {
  const random = generator(SEED);
  const faults = [];
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const [title, ...args] = next(random);
    const command = [join(root, 'build/pipescope'), 'analyze', ...args, '--json'];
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

test('every kind of input, damaged', (t) => {
  const sets = Object.entries(inputSets());
  survive(t, (random) => {
    const [name, files] = random.pick(sets);
    const path = random.pick(Object.keys(files));
    return [`${name}/${path}`, ...writeSet(name, { ...files, [path]: damaged(files[path], random) })];
  });
});

test('real kernels, damaged, with and without their launches', needsCorpus, (t) => {
  const bare = readTable(shared('corpus/manifest.tsv')).map(({ file }) => [file]);
  const launched = readTable(shared('cases/cases.tsv')).map(({ elf, name }) => [
    elf,
    '--launch',
    shared(`cases/${name}.launch.json`),
  ]);
  survive(t, (random) => {
    const [file, ...options] = random.pick(random.pick([bare, bare, launched]));
    return [file, scratch('damaged.o', damaged(readFileSync(corpus(file)), random)), ...options];
  });
});
