// Real kernels on real tensors, against NumPy and against files that their authors committed.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { corpus, needsCorpus, query, readTable, root, runBuild, scratch, shared } from './support/pipescope.mjs';
import { assertFits } from './support/schemas.mjs';
import { numpyPython } from './support/tensors.mjs';
import { assertSound } from './support/trails.mjs';

const SEED = process.env.PIPESCOPE_SEED ?? String(Math.floor(Math.random() * 2 ** 31));
// Between them they run exponentials, conversions, sorting and the cube.
const IN_EVERY_BUILD = ['llm4-tanh', 'wendy-sigmoid', 'vendor-rms-norm', 'vendor-topk', 'ptoisa-gmm-128x128x256'];
const OTHER_BUILDS = (process.env.PIPESCOPE_BUILDS ?? 'sanitized,wasm').split(',');

const cases = () => new Map(readTable(shared('values/values.tsv')).map((row) => [row.name, row]));
const launchOf = (row) => [corpus(row.elf), '--launch', shared('values', row.launch)];

function references(action) {
  const folder = scratch('cases');
  mkdirSync(folder, { recursive: true });
  const script = join(root, 'engine/tests/support/value_cases.py');
  return JSON.parse(execFileSync(numpyPython(), [script, action, shared('values'), folder, SEED]));
}

function argumentsOf(row, drawn) {
  const given = (option, files) =>
    Object.entries(files).flatMap(([name, file]) => [
      option,
      `${name}=${drawn.bfloat16.includes(name) ? 'bfloat16:' : ''}${file}`,
    ]);
  return [
    ...['run', ...launchOf(row), '--json', '--rtol', String(drawn.rtol), '--atol', String(drawn.atol)],
    ...[...given('--input', drawn.inputs), ...given('--expect', drawn.expected), ...given('--output', drawn.outputs)],
  ];
}

// Of a few elements of each output. Returns the instructions that were checked.
function followBack(row, { inputs, outputs, bfloat16 }, { tensors }) {
  const typed = (name) => tensors.find((tensor) => tensor.name === name);
  const data = {
    inputs: Object.fromEntries(
      Object.entries(inputs).map(([name, file]) => [
        name,
        { file, dtype: bfloat16.includes(name) ? 'bfloat16' : undefined },
      ]),
    ),
    outputs: Object.fromEntries(
      Object.keys(outputs).map((name) => [name, { dtype: typed(name).dtype, shape: typed(name).shape }]),
    ),
  };
  const setup = { launch: JSON.parse(readFileSync(shared('values', row.launch), 'utf8')), data, checks: 'off' };
  const requests = Object.keys(outputs).flatMap((tensor) =>
    [12, 1236].map((offset) => ({ query: 'element_trail', tensor, offset, steps: 60 })),
  );
  const files = [corpus(row.elf), ...Object.values(inputs)];
  const [report, ...trails] = query([{ query: 'analyze', setup }, ...requests], { files, builds: ['optimised'] });
  assert.equal(report.error, undefined, row.name);
  return trails.flatMap((trail) => assertSound(trail, row.name));
}

test(`each real launch computes its reference, with PIPESCOPE_SEED=${SEED}`, needsCorpus, () => {
  const drawn = references('draw');
  const failures = [];
  const followed = new Set();
  for (const [name, row] of cases()) {
    const args = argumentsOf(row, drawn[name]);
    const { status, stdout, stderr } = runBuild('optimised', args);
    if (status !== 0) {
      failures.push(`${name}: ${stderr}`);
      continue;
    }
    const report = JSON.parse(stdout);
    assertFits('report', report, name);
    assert.deepEqual(report.run.data_branches ?? [], [], name);
    for (const instruction of followBack(row, drawn[name], report.values)) followed.add(instruction);
    const outputs = () => Object.values(drawn[name].outputs).map((file) => readFileSync(file));
    const native = outputs();
    for (const build of IN_EVERY_BUILD.includes(name) ? OTHER_BUILDS : []) {
      assert.equal(runBuild(build, args).stdout, stdout, `${name} in ${build}`);
      assert.ok(
        outputs().every((bytes, index) => bytes.equals(native[index])),
        `${name} in ${build}`,
      );
    }
  }
  assert.deepEqual(failures, []);
  assert.ok(followed.size >= 15, `trails went only through ${[...followed]}`);
  const judged = references('judge');
  for (const name of cases().keys())
    for (const [output, wrong] of Object.entries(judged[name])) assert.equal(wrong, 0, `${output} of ${name}`);
});

// These files are no part of the corpus. They are kept beside it, once they have been read from its repositories.
const mirror = (name) =>
  join(process.env.PIPESCOPE_MIRROR ?? join(realpathSync(shared()), '../.mirror'), name.replace('/', '+'), 'repo');
const boardFiles = () => readTable(shared('values/board-files.tsv'));
const filesOf = (row) =>
  row.paths.split(' ').map((pair) => {
    const [name, source] = pair.split('=');
    return { name, source, path: corpus('..', 'board-files', row.commit, source) };
  });
const isAtHand = (row) => existsSync(mirror(row.repo)) || filesOf(row).every(({ path }) => existsSync(path));

function unpacked(row, { name, source, path }) {
  if (!existsSync(path)) {
    const shown = ['-C', mirror(row.repo), 'show', `${row.commit}:${source}`];
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, execFileSync('git', shown, { maxBuffer: 2 ** 26 }));
    renameSync(`${path}.${process.pid}`, path);
  }
  return { name, path, bytes: readFileSync(path) };
}

test("the authors' output files come out bit for bit", needsCorpus, (context) => {
  // A host that has the corpus may still lack them, and must pass where skips are forbidden.
  if (!boardFiles().every(isAtHand))
    return context.todo('not checked: neither the files nor their repositories are here');
  for (const row of boardFiles()) {
    const files = filesOf(row).map((file) => unpacked(row, file));
    const [output, ours] = [files.pop(), scratch(`${row.case}/ours.bin`)];
    const { status, stderr } = runBuild('optimised', [
      ...['run', ...launchOf(cases().get(row.case))],
      ...files.flatMap(({ name, path }) => ['--input', `${name}=${path}`]),
      ...['--expect', `${output.name}=${output.path}`, '--output', `${output.name}=${ours}`],
    ]);
    assert.equal(status, 0, `${row.case}: ${stderr}`);
    assert.ok(readFileSync(ours).equals(output.bytes), row.case);
  }
});
