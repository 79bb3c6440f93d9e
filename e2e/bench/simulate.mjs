// How fast a launch is analysed, natively and in WebAssembly, and how much memory it takes.
import { corpus, needsCorpus, readTable, runBuild, shared } from '../../engine/tests/support/pipescope.mjs';
import { bestSecondsInTurn, medianPairSeconds, record, skip } from '../support/bench.mjs';
import { measured, PEER_INSTRUCTIONS, peerWork, perSecond } from '../support/simulation.mjs';

const LARGEST_CASE = 'llm4-sigmoid-6gib';
const [RUNS, PAIRS] = [5, 21];

const argumentsOf = (row) => [corpus(row.elf), '--launch', shared(`cases/${row.name}.launch.json`)];
const analyse = (build, row) => JSON.parse(runBuild(build, ['analyze', ...argumentsOf(row), '--json']).stdout);
const sum = (values) => values.reduce((total, value) => total + value, 0);

function recordRate(name, instructions, seconds, peerSeconds) {
  const [rate, peer] = [instructions / seconds, PEER_INSTRUCTIONS / peerSeconds];
  record({ name, figure: perSecond(rate), peer: `llvm-mca ${perSecond(peer)}`, ratio: rate / peer, atLeast: 15 });
}

async function againstWebAssembly(row) {
  const inBuild = (build) => () => analyse(build, row);
  const [wasm, native] = await medianPairSeconds(inBuild('wasm'), inBuild('optimised'), PAIRS);
  record({
    name: 'WebAssembly against native',
    figure: `${wasm.toFixed(2)} s`,
    peer: `native ${native.toFixed(2)} s`,
    ratio: wasm / native,
    atMost: 1.5,
  });
}

// What-ifs for advice are part of the checks.
async function costOfChecks(cases) {
  const all = (extra) => () =>
    cases.map((row) => runBuild('optimised', ['analyze', ...argumentsOf(row), '--json', ...extra]));
  const [checked, unchecked] = await bestSecondsInTurn([all([]), all(['--setup', '{"checks": "off"}'])], RUNS);
  const name = cases.length === 1 ? cases[0].name : `all ${cases.length} real launches`;
  record({
    name: `Time with all checks, ${name}`,
    figure: `${checked.toFixed(2)} s`,
    peer: `with none ${unchecked.toFixed(2)} s`,
    ratio: checked / unchecked,
    atMost: 1.5,
  });
}

async function realCases() {
  const cases = readTable(shared('cases/cases.tsv'));
  const largest = cases.findIndex(({ name }) => name === LARGEST_CASE);
  const instructions = [];
  const natively = (row, index) => () => (instructions[index] = analyse('optimised', row).run.instructions);
  const [peer, ...native] = await bestSecondsInTurn([peerWork(), ...cases.map(natively)], RUNS);
  recordRate(`Instructions simulated, all ${cases.length} real launches`, sum(instructions), sum(native), peer);
  recordRate(`Instructions simulated, ${LARGEST_CASE}`, instructions[largest], native[largest], peer);
  await costOfChecks(cases);
  await costOfChecks([cases[largest]]);
  await againstWebAssembly(cases[largest]);
  const peak = measured(['analyze', ...argumentsOf(cases[largest]), '--json']).megabytes;
  record({ name: `Peak memory of ${LARGEST_CASE}`, figure: `${peak.toFixed(0)} MB`, value: peak, atMost: 256 });
}

if (needsCorpus.skip) skip('Instructions simulated', needsCorpus.skip);
else await realCases();
