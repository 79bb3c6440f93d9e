// Decoding to text, on the corpus's largest 910B kernel where there is one, and else on a sample.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { corpus, needsCorpus, readTable, root, scratch, shared } from '../../engine/tests/support/pipescope.mjs';
import { record } from '../support/bench.mjs';

const run = (command, args, input) => execFileSync(command, args, { cwd: root, input });

function kernel() {
  if (needsCorpus.skip) return run('build/pipescope', ['asm', 'samples/mixed.s', '-o', '-']);
  const files = readTable(shared('corpus/manifest.tsv')).filter((row) => row.kind === 'kernel' && row.chip === 'a2');
  return readFileSync(corpus(files.sort((a, b) => b.bytes - a.bytes)[0].file));
}

const objects = (folder) =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith('.o'))
    .map((name) => join(folder, name));

run('wasm-build/need', ['/usr/include/capstone/capstone.h:libcapstone-dev:']);
const [program, library] = [scratch('decode'), scratch('engine.a')];
run('ar', [
  'qcs',
  library,
  ...['isa', 'elf', 'chip', 'base'].flatMap((room) => objects(`build/native/engine/${room}`)),
]);
run('cc', ['-O2', '-Iengine', 'e2e/bench/decode.c', library, '-lcapstone', '-lm', '-o', program]);
const [ours, theirs] = String(run(program, [], kernel()))
  .split(' ')
  .map(Number);
const millions = (rate) => `${(rate / 1e6).toFixed(1)} M/s`;
record({
  name: 'Instructions decoded to text',
  figure: millions(ours),
  peer: `Capstone on AArch64 ${millions(theirs)}`,
  ratio: ours / theirs,
  atLeast: 4,
});
