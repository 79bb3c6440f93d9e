// How fast a launch is analysed, natively and in WebAssembly, how that scales, and how much memory it takes.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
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

const LARGEST_CASE = 'llm4-sigmoid-6gib';
const perSecond = (rate) => `${(rate / 1e6).toFixed(1)} M/s`;
const need = (entry) => execFileSync('wasm-build/need', [entry], { cwd: root });

async function analysed(build, args, runs) {
  let output;
  const seconds = await bestSeconds(() => (output = runBuild(build, ['analyze', ...args, '--json']).stdout), runs);
  return { seconds, instructions: JSON.parse(output).run.instructions };
}

// An in-order core, as Ascend's scalar unit is; it is also llvm-mca's quickest model.
async function peerRate() {
  need('llvm-mca-14:llvm-14:llvm');
  const [lines, iterations] = [1000, 1000];
  const forms = ['add D, S, x1', 'ldr D, [sp, #16]', 'mul D, S, x2', 'str S, [sp, #24]', 'eor D, S, x3'];
  const text = Array.from({ length: lines }, (_, i) =>
    forms[i % forms.length].replace('D', `x${4 + (i % 20)}`).replace('S', `x${4 + ((i * 7) % 20)}`),
  );
  const args = [
    '-mtriple=aarch64',
    '-mcpu=cortex-a55',
    `-iterations=${iterations}`,
    scratch('peer.s', text.join('\n')),
  ];
  return (lines * iterations) / (await bestSeconds(() => execFileSync('llvm-mca-14', args)));
}

function peakMegabytes(args) {
  need('/usr/bin/time:time:gnu-time');
  const { stderr } = spawnSync('/usr/bin/time', [
    '-f',
    '%M',
    join(root, 'build/pipescope'),
    'analyze',
    ...args,
    '--json',
  ]);
  return (Number(String(stderr).trim().split('\n').at(-1)) * 1024) / 1e6;
}

async function largestCase() {
  const row = readTable(shared('cases/cases.tsv')).find(({ name }) => name === LARGEST_CASE);
  const args = [corpus(row.elf), '--launch', shared(`cases/${row.name}.launch.json`)];
  const [native, wasm, peer] = [
    await analysed('optimised', args, 2),
    await analysed('wasm', args, 2),
    await peerRate(),
  ];
  const rate = native.instructions / native.seconds;
  record({
    name: 'Instructions simulated, checks included',
    figure: perSecond(rate),
    peer: `llvm-mca ${perSecond(peer)}`,
    ratio: rate / peer,
    atLeast: 15,
  });
  record({
    name: 'WebAssembly against native',
    figure: `${wasm.seconds.toFixed(2)} s`,
    peer: `native ${native.seconds.toFixed(2)} s`,
    ratio: wasm.seconds / native.seconds,
    atMost: 1.5,
  });
  const peak = peakMegabytes(args);
  record({ name: `Peak memory of ${LARGEST_CASE}`, figure: `${peak.toFixed(0)} MB`, value: peak, atMost: 256 });
}

async function scaling() {
  const sample = readFileSync(join(root, 'samples/add-double.s'), 'utf8');
  const withTiles = (tiles) =>
    analysed('optimised', [scratch('long.s', sample.replace(/^TILES = \d+/m, `TILES = ${tiles}`))]);
  const [short, long] = [await withTiles(4000), await withTiles(40000)];
  if (long.instructions < 9.9 * short.instructions) throw new Error('the sample no longer scales with TILES');
  record({
    name: 'Ten times the instructions',
    figure: `${long.seconds.toFixed(2)} s`,
    peer: `a tenth ${short.seconds.toFixed(2)} s`,
    ratio: long.seconds / short.seconds,
    atMost: 12,
  });
}

if (needsCorpus.skip) skip('Instructions simulated, checks included', needsCorpus.skip);
else await largestCase();
await scaling();
