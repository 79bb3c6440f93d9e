// Launches of a language model's size, made by enlarging real ones and the samples. Each is a function of `scale`,
// which multiplies its work, and gives the operands and options of a command.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, readTable, root, scratch, shared } from '../../engine/tests/support/pipescope.mjs';

const times = (count, scale) => Math.max(1, Math.round(count * scale));
// The side of a square or cube of `scale` times the volume, in whole tiles.
const side = (size, scale, dimensions) => 256 * times(size / 256, scale ** (1 / dimensions));

function setTilingWords(launch, words) {
  const tiling = launch.args.find(({ buffer }) => buffer === 'tiling');
  const bytes = Buffer.from(tiling.hex, 'hex');
  for (const [offset, value] of Object.entries(words)) bytes.writeUInt32LE(value, Number(offset));
  tiling.hex = bytes.toString('hex');
}

function setIntegers(launch, from, to) {
  for (const arg of launch.args) for (const type of ['i32', 'i64']) if (arg[type] === from) arg[type] = to;
}

// `change` edits the case's launch, and may return further options.
const real = (folder, base, change) => ({
  isReal: true,
  make(name, scale, write) {
    const { elf } = readTable(shared(folder, 'cases.tsv')).find((row) => row.name === base);
    const launch = JSON.parse(readFileSync(shared(folder, `${base}.launch.json`), 'utf8'));
    const options = change(launch, scale) ?? [];
    return [corpus(elf), '--launch', write(`${name}.launch.json`, JSON.stringify(launch)), ...options];
  },
});

// `changes` gives the new text for each of some patterns.
const sample = (file, changes) => ({
  make(name, scale, write) {
    const replace = (text, [pattern, replacement]) => {
      assert.match(text, pattern);
      return text.replace(pattern, replacement);
    };
    return [write(`${name}.s`, changes(scale).reduce(replace, readFileSync(join(root, 'samples', file), 'utf8')))];
  },
});

const constant = (name, value) => [new RegExp(`^${name} = \\d+`, 'm'), `${name} = ${value}`];
const blocks = (count) => [/^\.blocks \d+/m, `.blocks ${count}`];
const matmulOption = (size) => ['--matmul', `${size}x${size}x${size}`];
const product = (m, k, n) => [blocks(20), constant('M', m), constant('K', k), constant('N', n)];

// One of the last tiles is stored without waiting for the cube.
const LATE_RACE = [/^ *sync CUBE, FIXP.*/m, 'if tile != M / SIDE * ACROSS - 5\n$&\nendif'];

export const LARGE_LAUNCHES = {
  'sigmoid-15gib': real('cases', 'llm4-sigmoid-6gib', (launch, scale) => {
    const [elementsOfRound, rounds] = [24 * 8192, 20480];
    setTilingWords(launch, { 0: elementsOfRound * times(rounds, scale) });
  }),
  'matmul-api-8192': real('cases', 'llm4-bmm-256x384x320', (launch, scale) => {
    launch.blocks = 24;
    setTilingWords(launch, { 200: 1 }); // a batch of one, which this kernel leaves to one core
    return matmulOption(side(8192, scale, 3));
  }),
  // As its host tiles it: two shares on two blocks, whose spare cores repeat the first.
  'matmul-prelu-4096': real('cases', 'yunshan-matmul-prelu', (_, scale) => {
    const size = side(4096, scale, 3);
    const shares = { usedCoreNum: 2, singleCoreM: size / 2, singleCoreN: size };
    return [...matmulOption(size), ...Object.entries(shares).flatMap((field) => ['--set', field.join('=')])];
  }),
  'matmul-prelu-8192-spread': real('cases', 'yunshan-matmul-prelu', (launch, scale) => {
    launch.blocks = 16;
    return matmulOption(side(8192, scale, 3));
  }),
  'tilelang-gemm-20480-blocks': real('cases', 'tilelang-gemm-8192x1024x8192', (launch, scale) => {
    launch.blocks = times(20480, scale);
  }),
  'matmul-sample-16384': sample('matmul.s', (scale) => product(...Array(3).fill(side(16384, scale, 3)))),
  'mixed-sample-32768-rounds': sample('mixed.s', (scale) => [blocks(20), constant('ROUNDS', times(32768, scale))]),
  'cube-to-vector-6400-rounds': real('cases', 'csl-matmul-add-c2v-r64', (launch, scale) => {
    const rowsOfRound = 24 * 128;
    setIntegers(launch, 64 * rowsOfRound, times(6400, scale) * rowsOfRound);
  }),
  'sger-16384': real('cases', 'sger-1024x1024', (launch, scale) => {
    const size = side(16384, scale, 2);
    setTilingWords(launch, { 4: size, 8: size, 12: size });
  }),
  'eye-100-times': real('cases', 'ay1-eye-scalar-stores', (launch, scale) => {
    setTilingWords(launch, { 8: times(5040, scale), 12: 0 }); // matrices for each block, and those left over
  }),
  'add-double-65535-blocks': sample('add-double.s', (scale) => [blocks(times(65535, scale))]),
  'rope-h32-t40960': real('timed', 'rope-h32-t40960', (launch, scale) => {
    launch.blocks = times(40960, scale);
    setIntegers(launch, 40960, launch.blocks);
  }),
  'gemm-last-tile-race': {
    ...sample('matmul.s', (scale) => {
      const size = side(16384, scale, 3);
      return [...product(size, size / 2, size), LATE_RACE];
    }),
    finds: 'race',
  },
};

export const largeLaunch = (name, scale = 1, write = (file, text) => scratch(`${scale}/${file}`, text)) =>
  LARGE_LAUNCHES[name].make(name, scale, write);
