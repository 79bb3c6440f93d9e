// How fast a launch is analysed, natively and in WebAssembly, and how much memory it takes.
import { corpus, needsCorpus, readTable, runBuild, shared } from '../../engine/tests/support/pipescope.mjs';
import { bestSecondsInTurn, medianPairSeconds, record, skip } from '../support/bench.mjs';
import { measured, PEER_INSTRUCTIONS, peerWork, perSecond } from '../support/simulation.mjs';

const LARGEST_CASE = 'llm4-sigmoid-6gib';
const [RUNS, PAIRS] = [5, 9];

const argumentsOf = (row) => [corpus(row.elf), '--launch', shared(`${row.folder}/${row.name}.launch.json`)];
const analyse = (build, row, ...more) =>
  JSON.parse(runBuild(build, ['analyze', ...argumentsOf(row), ...more, '--json']).stdout);
const rowsOf = (folder) => readTable(shared(`${folder}/cases.tsv`)).map((row) => ({ ...row, folder }));
const sum = (values) => values.reduce((total, value) => total + value, 0);

function recordRate(name, instructions, seconds, peerSeconds, atLeast) {
  const [rate, peer] = [instructions / seconds, PEER_INSTRUCTIONS / peerSeconds];
  record({ name, figure: perSecond(rate), peer: `llvm-mca ${perSecond(peer)}`, ratio: rate / peer, atLeast });
}

async function againstWebAssembly(row, ...more) {
  const inBuild = (build) => () => analyse(build, row, ...more);
  const [wasm, native] = await medianPairSeconds(inBuild('wasm'), inBuild('optimised'), PAIRS);
  record({
    name: `WebAssembly against native, ${[row.name, ...more].join(' ')}`,
    figure: `${wasm.toFixed(2)} s`,
    peer: `native ${native.toFixed(2)} s`,
    ratio: wasm / native,
    atMost: 1.3,
  });
}

// Advice times its what-ifs, which the checks for faults do not.
async function costOfChecks(cases) {
  const all = (checks) => () => cases.map((row) => analyse('optimised', row, '--setup', JSON.stringify({ checks })));
  const [advised, checked, unchecked] = await bestSecondsInTurn(['default', 'faults', 'off'].map(all), RUNS);
  const name = cases.length === 1 ? cases[0].name : `all ${cases.length} real launches`;
  for (const [what, seconds] of Object.entries({ 'all checks': checked, 'all checks and advice': advised }))
    record({
      name: `Time with ${what}, ${name}`,
      figure: `${seconds.toFixed(2)} s`,
      peer: `with none ${unchecked.toFixed(2)} s`,
      ratio: seconds / unchecked,
      atMost: 1.5,
    });
}

async function longLaunches() {
  for (const row of [...rowsOf('cases'), ...rowsOf('timed')]) {
    const { instructions } = analyse('optimised', row).run;
    if (!(instructions > 2e6)) continue;
    const [peer, seconds] = await bestSecondsInTurn([peerWork(), () => analyse('optimised', row)], 3);
    recordRate(`Instructions simulated, ${row.name}`, instructions, seconds, peer, instructions > 20e6 ? 50 : 15);
  }
}

async function realCases() {
  const cases = rowsOf('cases');
  const largest = cases.findIndex(({ name }) => name === LARGEST_CASE);
  const instructions = [];
  const natively = (row, index) => () => (instructions[index] = analyse('optimised', row).run.instructions);
  const [peer, ...native] = await bestSecondsInTurn([peerWork(), ...cases.map(natively)], RUNS);
  recordRate(`Instructions simulated, all ${cases.length} real launches`, sum(instructions), sum(native), peer, 15);
  await longLaunches();
  await costOfChecks(cases);
  await costOfChecks([cases[largest]]);
  // Folded, it takes less than Node's start.
  await againstWebAssembly(cases[largest], '--step');
  await againstWebAssembly(rowsOf('timed').find(({ name }) => name === 'evo-bmm'));
  const peak = measured(['analyze', ...argumentsOf(cases[largest]), '--json']).megabytes;
  record({ name: `Peak memory of ${LARGEST_CASE}`, figure: `${peak.toFixed(0)} MB`, value: peak, atMost: 256 });
}

if (needsCorpus.skip) skip('Instructions simulated', needsCorpus.skip);
else await realCases();
