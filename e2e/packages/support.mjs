// What every way of installing must be able to do, in a folder outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import {
  analyze,
  corpus,
  needsCorpus,
  readTable,
  root,
  scratch,
  shared,
} from '../../engine/tests/support/pipescope.mjs';

export const SAMPLE = join(root, 'samples/add-single.s');
export const VERSION = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).version;

export const nativeRun = (...args) => analyze(args, { builds: ['optimised'] }).run;

// Returns what the script printed. Its arguments are $1 and so on.
export function shell(folder, script, ...args) {
  const result = spawnSync('bash', ['-euo', 'pipefail', '-c', script, 'bash', ...args], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  assert.equal(result.status, 0, `${script}\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

// A folder to serve as PATH, with these of our programs and no others.
export function folderOfPrograms(name, programs) {
  const folder = scratch(name);
  shell(root, 'mkdir "$1"; for program in "${@:2}"; do ln -s "$(type -P "$program")" "$1"; done', folder, ...programs);
  return folder;
}

// The block of code in docs/installing.md that holds these words.
export function example(words) {
  const blocks = readFileSync(join(root, 'docs/installing.md'), 'utf8').matchAll(/^```\w+\n(.*?)^```/gms);
  return [...blocks].find(([, code]) => code.includes(words))[1];
}

export function testCommand(folder, command) {
  const runOf = (...args) => JSON.parse(shell(folder, `${command} analyze "$@" --json`, ...args)).run;

  test('the command has the version of the package, and analyses a sample', () => {
    assert.equal(shell(folder, `${command} --version`), `pipescope ${VERSION}\n`);
    assert.deepEqual(runOf(SAMPLE), nativeRun(SAMPLE));
  });

  test('the command analyses a real kernel', needsCorpus, () => {
    const row = readTable(shared('cases/cases.tsv')).find(({ name }) => name === 'llm4-add');
    const run = runOf(corpus(row.elf), '--launch', shared('cases/llm4-add.launch.json'));
    assert.deepEqual([run.outcome, run.gm_write_bytes], ['ends', Number(row.gm_write_bytes)]);
  });
}

export const emptyProject = () => dirname(scratch('project/package.json', '{"private": true}'));

export function testPackage(project) {
  testCommand(project, 'node_modules/.bin/pipescope');

  test("the manual's JavaScript example runs", () => {
    scratch('project/example.mjs', example("from 'pipescope'"));
    assert.match(
      shell(project, 'node example.mjs "$1"', SAMPLE),
      new RegExp(`^ends: ${nativeRun(SAMPLE).cycles} cycles\n[^]*[1-9]\\d* events\n$`),
    );
  });

  test('the page and the schemas are there', () => {
    const read = (name) =>
      readFileSync(shell(project, `node -p "require.resolve('pipescope/${name}')"`).trim(), 'utf8');
    assert.match(read('index.html'), /<title>Pipescope/);
    assert.match(JSON.parse(read('schemas/report.schema.json')).title, /report/);
  });
}
