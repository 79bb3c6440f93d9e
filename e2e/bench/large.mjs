// Launches of a language model's size, with all checks and the default settings. Times are processor times.
// A number as the argument scales their work, for a quick look.
import { needsCorpus, scratch } from '../../engine/tests/support/pipescope.mjs';
import { bestSeconds, record, skip } from '../support/bench.mjs';
import { LARGE_LAUNCHES, largeLaunch } from '../support/large-launches.mjs';
import { measured, PEER_INSTRUCTIONS, peerWork, perSecond } from '../support/simulation.mjs';

const SCALE = Number(process.argv[2] ?? 1);
const [MAX_SECONDS, MAX_MEGABYTES, MAX_TENFOLD_TIME] = [5, 500, 3];
const CLOCK_STEP_SECONDS = 0.01;
const TENFOLD = {
  'sigmoid-15gib': 'trips',
  'tilelang-gemm-20480-blocks': 'blocks',
  'add-double-65535-blocks': 'blocks',
};
const EXPORTED = { name: 'tilelang-gemm-20480-blocks', scale: 0.1 * SCALE };

function analysed(name, scale, ...options) {
  const { stdout, seconds, megabytes } = measured(['analyze', ...largeLaunch(name, scale), ...options, '--json']);
  return { ...JSON.parse(stdout), seconds: Math.max(seconds, CLOCK_STEP_SECONDS), megabytes };
}

// Why it is no whole answer, if it is none.
function shortfall({ run, incomplete, findings }, rule) {
  if (run.outcome !== 'ends') return `stops: ${run.outcome}`;
  if (incomplete.length > 0) return 'ends, not fully checked';
  if (rule && !findings.some((finding) => finding.rule === rule)) return `ends, with no ${rule} found`;
}

const leastRatio = (instructions) => (instructions > 20e6 ? 50 : instructions > 2e6 ? 15 : undefined);

function recordLaunch(name, result, peerRate) {
  const { run, seconds, megabytes } = result;
  const { finds, isReal } = LARGE_LAUNCHES[name];
  const lack = shortfall(result, finds);
  const outcome = lack ?? `ends, fully checked${finds ? `, ${finds} found` : ''}`;
  // A run that stops early is quick and small for the wrong reason.
  const row = (what, figures) => record({ name: `${name}: ${what}`, isVoid: Boolean(lack), ...figures });
  row('time', { figure: `${seconds.toFixed(2)} s; ${outcome}`, value: seconds, atMost: MAX_SECONDS });
  row('peak memory', { figure: `${megabytes.toFixed(0)} MB`, value: megabytes, atMost: MAX_MEGABYTES });
  row(`${(run.instructions / 1e6).toFixed(1)} M instructions`, {
    figure: perSecond(run.instructions / seconds),
    peer: `llvm-mca ${perSecond(peerRate)}`,
    ratio: run.instructions / seconds / peerRate,
    atLeast: isReal ? leastRatio(run.instructions) : undefined,
  });
}

function recordTenfold(name, whole) {
  const tenth = analysed(name, SCALE / 10);
  record({
    name: `${name}: ten times the ${TENFOLD[name]}`,
    figure: `${whole.seconds.toFixed(2)} s`,
    peer: `a tenth ${tenth.seconds.toFixed(2)} s`,
    ratio: whole.seconds / tenth.seconds,
    atMost: MAX_TENFOLD_TIME,
    isVoid: Boolean(shortfall(whole)),
  });
}

function recordExports({ name, scale }) {
  const alone = analysed(name, scale, '--setup', '{"folding": "keep-events"}');
  for (const format of ['csv', 'trace']) {
    const { megabytes } = measured([
      'export',
      ...largeLaunch(name, scale),
      '--format',
      format,
      '-o',
      scratch('export'),
    ]);
    record({
      name: `Peak memory of exporting ${alone.run.blocks} blocks of a GEMM as ${format}`,
      figure: `${megabytes.toFixed(0)} MB`,
      peer: `analyze ${alone.megabytes.toFixed(0)} MB`,
      ratio: megabytes / alone.megabytes,
      atMost: 1.2,
    });
  }
}

const peer = peerWork();
for (const [name, { isReal }] of Object.entries(LARGE_LAUNCHES)) {
  if (isReal && needsCorpus.skip) {
    skip(name, needsCorpus.skip);
    continue;
  }
  // The machine's speed drifts, so the peer is timed beside each launch.
  const peerRate = PEER_INSTRUCTIONS / (await bestSeconds(peer, 2));
  const result = analysed(name, SCALE);
  recordLaunch(name, result, peerRate);
  if (name in TENFOLD) recordTenfold(name, result);
}
if (!needsCorpus.skip) recordExports(EXPORTED);
