// How fast values are computed, beside NumPy on one thread. Our time is the whole command's: it starts, reads the
// files, computes, times, checks and writes the output. NumPy's is its arithmetic alone.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  corpus,
  needsCorpus,
  readTable,
  root,
  runBuild,
  scratch,
  shared,
} from '../../engine/tests/support/pipescope.mjs';
import { bestSeconds, record, skip } from '../support/bench.mjs';

const RUNS = 7;
const milliseconds = (seconds) => `${(1000 * seconds).toFixed(0)} ms`;

// PyPI's NumPy comes with OpenBLAS. Debian's may have only the reference BLAS, which is many times slower.
function peerPython() {
  const python = join(root, 'build/numpy/bin/python');
  if (!existsSync(python)) execFileSync('python3', ['-m', 'venv', join(root, 'build/numpy')]);
  if (spawnSync(python, ['-c', 'import numpy']).status) execFileSync(python, ['-m', 'pip', 'install', '-q', 'numpy']);
  return python;
}

function peakMegabytes(args) {
  execFileSync('wasm-build/need', ['/usr/bin/time:time:'], { cwd: root });
  const { stderr } = spawnSync('/usr/bin/time', ['-f', '%M', join(root, 'build/pipescope'), ...args]);
  return (Number(String(stderr).trim().split('\n').at(-1)) * 1024) / 1e6;
}

async function measure({ name, size, title, kernel, inputs, output, tolerance, tensorBytes, atMost }) {
  const folder = scratch(name);
  mkdirSync(folder);
  const peer = Number(execFileSync(peerPython(), [join(root, 'e2e/bench/values.py'), name, size, folder, RUNS]));
  const args = [
    ...['run', ...kernel, ...inputs.flatMap((input) => ['--input', `${input}=${folder}/${input}.npy`])],
    ...['--output', `${output}:${folder}/ours.npy`],
  ];
  const expect = ['--expect', `${output}:${folder}/expected.npy`, ...tolerance];
  const { status, stderr } = runBuild('optimised', [...args, ...expect]);
  assert.equal(status, 0, stderr);
  const secondsOf = async (build, runs) => {
    const times = [];
    while (times.length < runs) {
      rmSync(`${folder}/ours.npy`, { force: true });
      times.push(await bestSeconds(() => runBuild(build, args), 1));
    }
    return Math.min(...times);
  };
  const native = await secondsOf('optimised', RUNS);
  record({
    name: title,
    figure: milliseconds(native),
    peer: `NumPy ${milliseconds(peer)}`,
    ratio: native / peer,
    atMost,
  });
  const peak = peakMegabytes(args);
  const allowed = Math.round((1.5 * tensorBytes) / 1e6 + 200);
  record({ name: `${title}, peak memory`, figure: `${peak.toFixed(0)} MB`, value: peak, atMost: allowed });
  const wasm = await secondsOf('wasm', 2);
  record({
    name: `${title}, in WebAssembly`,
    figure: milliseconds(wasm),
    peer: `native ${milliseconds(native)}`,
    ratio: wasm / native,
  });
}

// It needs whole blocks of 32 bytes for each of its 24 cores.
const ELEMENTS = 2 ** 24 - (2 ** 24 % (24 * 8));
const SIGMOID = 'Values of the real sigmoid, 16 million f32';
if (needsCorpus.skip) skip(SIGMOID, needsCorpus.skip);
else {
  const row = readTable(shared('values/values.tsv')).find(({ name }) => name === 'llm4-sigmoid');
  await measure({
    name: 'sigmoid',
    size: ELEMENTS,
    title: SIGMOID,
    kernel: [corpus(row.elf), '--launch', shared('values', row.launch), '--set', `totalLength=${ELEMENTS}`],
    inputs: ['x'],
    output: `y=float32:${ELEMENTS}`,
    tolerance: ['--rtol', '1e-6', '--atol', '0'],
    tensorBytes: 2 * 4 * ELEMENTS,
    atMost: 5,
  });
}

const matmul = readFileSync(join(root, 'samples/matmul.s'), 'utf8').replace(/^([MKN]) = \d+/gm, '$1 = 1024');
await measure({
  name: 'matmul',
  size: 1024,
  title: 'Values of samples/matmul.s, 1,024 cubed',
  kernel: [scratch('matmul.s', matmul)],
  inputs: ['a', 'b'],
  output: 'c=float16:1024x1024',
  tolerance: ['--rtol', '1e-3', '--atol', '1e-3'],
  tensorBytes: 3 * 2 * 2 ** 20,
  atMost: 10,
});
