// From an operator's package and shapes to its launch, beside an emulation of the same library on Unicorn.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { corpus, needsCorpus, runBuild, shared } from '../../engine/tests/support/pipescope.mjs';
import { bestSecondsInTurn, median, record, skip } from '../support/bench.mjs';

const FIRST = 'The first launch from a package';
const CHANGE = 'Another shape, until the kernel runs';
const ORACLE = shared('operators/oracle.py');
const RUNS = 3;
const CHANGES = 40;

// The kernel is stopped at its first instruction, so its start is counted too.
function answer(build, { package: name, op, chip, inputs, attrs, given_outputs: outputs }, times) {
  const setup = { launch: { op, chip, inputs, attrs, outputs }, checks: 'off', instruction_limit: 1 };
  const requests = `${JSON.stringify({ query: 'analyze', setup })}\n`.repeat(times);
  const { stdout } = runBuild(build, ['query', corpus(name)], requests);
  return JSON.parse(stdout.trimEnd().split('\n').at(-1)).host;
}

const emulate = (line) => spawnSync(ORACLE, ['run', corpus(line.package), JSON.stringify(line)], { encoding: 'utf8' });

// The smallest package, the largest, and those for another host or with the Matmul API.
function chosenLines() {
  const lines = readFileSync(shared('operators/operators.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const sizes = new Map(lines.map(({ package: name }) => [name, readFileSync(corpus(name)).length]));
  const answered = lines.filter(({ kernel }) => kernel).sort((a, b) => sizes.get(a.package) - sizes.get(b.package));
  const longest = answered.reduce((a, b) => (b.tiling_hex.length > a.tiling_hex.length ? b : a));
  return [answered[0], answered.at(-1), longest, answered.find(({ host }) => host === 'x86-64')].filter(Boolean);
}

async function timeFirstAnswers(lines) {
  if (emulate(lines[0]).status !== 0) return skip(FIRST, 'oracle.py needs unicorn and pyelftools for /usr/bin/python3');
  const pairs = [];
  for (const line of lines)
    pairs.push(await bestSecondsInTurn([() => answer('optimised', line, 1), () => emulate(line)], RUNS));
  const [ours, theirs] = pairs.sort(([a, b], [c, d]) => a / b - c / d).at(-1);
  record({
    name: `${FIRST}, at worst`,
    figure: `${ours.toFixed(3)} s`,
    peer: `oracle.py ${theirs.toFixed(2)} s`,
    ratio: theirs / ours,
    atLeast: 1,
  });
}

// Nothing is kept of an earlier call but the loaded library, so the same shapes cost as much as new ones.
async function timeChanges(lines, build, where) {
  const times = [];
  for (const line of lines) {
    const works = [1, 1 + CHANGES].map((count) => () => answer(build, line, count));
    const [once, often] = await bestSecondsInTurn(works, RUNS);
    times.push(((often - once) / CHANGES) * 1000);
  }
  const value = Math.max(...times);
  const figure = `${median(times).toFixed(1)} ms, at worst ${value.toFixed(1)} ms`;
  record({ name: `${CHANGE}, ${where}`, figure, value, atMost: 10 });
}

if (needsCorpus.skip) {
  for (const name of [FIRST, CHANGE]) skip(name, needsCorpus.skip);
} else {
  const lines = chosenLines();
  for (const line of lines) assert.equal(answer('optimised', line, 1).tiling_hex, line.tiling_hex, line.package);
  await timeFirstAnswers(lines);
  await timeChanges(lines, 'optimised', 'native');
  await timeChanges(lines, 'wasm', 'WebAssembly');
}
