// Drives the command line, built natively and as WebAssembly. `analyze`, `query` and `pipescope` run both
// and insist on the same output, so every test that uses them is also a test of that. Likewise, every report
// that they get must fit the schema.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { assertFits } from './schemas.mjs';
import { runWasmCommand } from './wasm_command.mjs';

export const root = resolve(dirname(fileURLToPath(import.meta.url)), '../../..');
const sharedFolder = process.env.PIPESCOPE_SHARED ?? join(root, '../shared');
const corpusFolder = process.env.PIPESCOPE_CORPUS ?? join(homedir(), '.cache/pipescope/corpus');

export const shared = (...path) => join(sharedFolder, ...path);
export const corpus = (...path) => join(corpusFolder, ...path);

// Options for `test`, so that it skips visibly.
export const needsShared = { skip: !existsSync(sharedFolder) && 'the shared folder is absent' };
export const needsCorpus = { skip: needsShared.skip || (!existsSync(corpusFolder) && 'the corpus is absent') };

const COMMANDS = {
  optimised: [join(root, 'build/pipescope')],
  sanitized: [join(root, 'build/sanitized/pipescope')],
  wasm: [process.execPath, join(root, 'build/pipescope.cjs')],
};
const BUILDS = (process.env.PIPESCOPE_BUILDS ?? 'sanitized,wasm').split(',');

// Node reads such certificates before it runs anything, which triples its start-up. Pipescope uses no network.
const env = () => ({ ...process.env, NODE_EXTRA_CA_CERTS: undefined });

function unlessCrashed({ status, stdout, stderr }, build, args) {
  const crashed = ![0, 1, 2].includes(status) || /Sanitizer|runtime error/.test(stderr);
  assert.ok(!crashed, `${build} build crashed on ${args.join(' ')}\n${stderr}`);
  return { status, stdout, stderr };
}

// As a process. `build` is one of those names, or the path of a command.
export function runBuild(build, args, input = '') {
  const [command, ...lead] = COMMANDS[build] ?? [build];
  const result = spawnSync(command, [...lead, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    cwd: root,
    env: env(),
  });
  assert.ifError(result.error);
  return unlessCrashed(result, build, args);
}

function runWasm(args, input = '') {
  const result = runWasmCommand(COMMANDS.wasm[1], args, { input, cwd: root });
  return unlessCrashed(result, 'wasm', args);
}

export function pipescope(args, { input, builds = BUILDS } = {}) {
  const [first, ...others] = builds.map((build) =>
    build === 'wasm' ? runWasm(args, input) : runBuild(build, args, input),
  );
  for (const other of others) {
    assert.equal(other.status, first.status, `builds differ in status on ${args.join(' ')}`);
    assert.equal(other.stdout, first.stdout, `builds differ in output on ${args.join(' ')}`);
  }
  if (args[0] === 'analyze' && args.includes('--json') && !args.includes('--list') && first.stdout)
    assertFits('report', JSON.parse(first.stdout), args.join(' '));
  return first;
}

// What a command that must succeed prints.
export function printed(args, options) {
  const { status, stdout, stderr } = pipescope(args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const printedJson = (args, options) => JSON.parse(printed([...args, '--json'], options));
export const analyze = (args, options) => printedJson(['analyze', ...args], options);

// The message with which the command is refused.
export function refusal(args) {
  const { status, stderr } = pipescope(args);
  assert.equal(status, 2, `${args.join(' ')} was not refused`);
  return stderr;
}

// One answer for each request. A request may be a string, to keep 64-bit numbers whole.
export function query(requests, { files = [], builds } = {}) {
  const input = requests.map((request) => (typeof request === 'string' ? request : JSON.stringify(request))).join('\n');
  const answers = printed(['query', ...files], { input, builds })
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  answers.forEach((answer, index) => {
    if (['analyze', 'report'].includes(requests[index]?.query) && !answer.failed)
      assertFits('report', answer, `the answer to request ${index}`);
  });
  return answers;
}

export function readTable(path) {
  const [header, ...rows] = readFileSync(path, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split('\t'));
  return rows.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index] ?? ''])));
}

// The samples that can be analysed as they are, by their paths from the root. The operator must first be built.
export const samplePaths = () =>
  readdirSync(join(root, 'samples'))
    .filter((name) => !name.endsWith('.about.json') && name !== 'operator')
    .map((name) => `samples/${name}`);

// The real launches. `args` has the kernel and its launch, for a command line.
export const realCases = () =>
  readTable(shared('cases/cases.tsv')).map((row) => {
    const [kernel, launch] = [corpus(row.elf), shared(`cases/${row.name}.launch.json`)];
    return { ...row, kernel, launch, args: [kernel, '--launch', launch] };
  });
export const realCase = (name) => realCases().find((row) => row.name === name);

const scratchFolder = mkdtempSync(join(tmpdir(), 'pipescope-'));
process.on('exit', () => rmSync(scratchFolder, { recursive: true, force: true }));

// A path in a folder that is removed afterwards; the file is written if `content` is given.
export function scratch(name, content) {
  const path = join(scratchFolder, name);
  mkdirSync(dirname(path), { recursive: true });
  if (content !== undefined) writeFileSync(path, content);
  return path;
}
