// Ten times the instructions, or a file ten times the size, on the command line.
import assert from 'node:assert/strict';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { root, runBuild, scratch } from '../../engine/tests/support/pipescope.mjs';
import { EXECUTIONS, logPair } from '../../engine/tests/support/profiles.mjs';
import { largeProgram } from '../../engine/tests/support/pypto.mjs';
import { bestSecondsInTurn, record } from '../support/bench.mjs';
import { writeTrace } from '../support/traces.mjs';

const RUNS = 5;

function run(...args) {
  const { status, stdout, stderr } = runBuild('optimised', args);
  assert.equal(status, 0, stderr);
  return stdout;
}

function loopingKernel(scale) {
  const sample = readFileSync(join(root, 'samples/add-double.s'), 'utf8');
  return [scratch(`loop${scale}.s`, sample.replace(/^TILES = \d+/m, `TILES = ${4000 * scale}`))];
}

// Every instruction is another one, and runs once.
function unrolledKernel(scale) {
  const tile = (index) => [
    `copy UB(0), x + ${index * 1024}, 1024`,
    'sync MTE2, VECTOR',
    'vec_abs.f32 UB(1024), UB(0), 256',
    'sync VECTOR, MTE3',
    `copy y + ${index * 1024}, UB(1024), 1024`,
    'sync MTE3, MTE2',
  ];
  const tiles = Array.from({ length: 2000 * scale }, (_, index) => tile(index));
  const source = scratch(
    'unrolled.s',
    ['.kernel unrolled, vector', '.arg x', '.arg y', ...tiles.flat(), 'END'].join('\n'),
  );
  const kernel = scratch(`unrolled${scale}.o`);
  run('asm', source, '-o', kernel);
  const launch = { blocks: 1, args: [{ buffer: 'x' }, { buffer: 'y' }] };
  return [kernel, '--launch', scratch('unrolled.json', JSON.stringify(launch))];
}

function simulatorLogs(scale) {
  const turn = (index) => EXECUTIONS.map(([start, end, ...rest]) => [start + 500 * index, end + 500 * index, ...rest]);
  const turns = 5000 * scale;
  const executions = Array.from({ length: turns }, (_, index) => turn(index).slice(0, -1)).flat();
  return logPair(`logs${scale}`, undefined, executions, { tick: 2000 + 500 * turns });
}

const megabytes = ([path]) => statSync(path).size / 1e6;
const millionInstructions = (args) => JSON.parse(run('analyze', ...args, '--json')).run.instructions / 1e6;

const WORKS = [
  ['the instructions', loopingKernel, millionInstructions, 'M'],
  ['the file: a kernel', unrolledKernel, megabytes, 'MB'],
  ['the file: a Chrome trace', (scale) => [writeTrace(100_000 * scale)], megabytes, 'MB'],
  ['the file: simulator logs', simulatorLogs, megabytes, 'MB'],
  [
    'the file: program.json',
    (scale) => [scratch(`${scale}/program.json`, largeProgram(1e7 * scale).text)],
    megabytes,
    'MB',
  ],
];

for (const [name, make, sizeOf, unit] of WORKS) {
  const inputs = [make(1), make(10)];
  const sizes = inputs.map(sizeOf);
  assert.ok(sizes[1] > 9.8 * sizes[0], `${name} no longer grows with its scale`);
  const seconds = await bestSecondsInTurn(
    inputs.map((args) => () => run('analyze', ...args, '--json')),
    RUNS,
  );
  const [peer, figure] = sizes.map((size, index) => `${size.toFixed(1)} ${unit} in ${seconds[index].toFixed(2)} s`);
  record({ name: `Ten times ${name}`, figure, peer, ratio: seconds[1] / seconds[0], atMost: 12 });
}
