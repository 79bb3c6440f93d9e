// What benchmarks share. Each e2e/bench/*.mjs is a program that calls `record` for each of its figures.
import { appendFileSync } from 'node:fs';

// `figure` and `peer` are text with units, such as "41 M/s" and "llvm-mca 1.1 M/s".
// `atLeast` or `atMost` is the target for `ratio`, or for `value` where there is no peer.
// A figure that `isVoid`, as that of unfinished work, meets no target.
export function record({ name, figure, peer, ratio, value = ratio, atLeast, atMost, isVoid }) {
  const target = atLeast !== undefined ? `≥ ${atLeast}` : atMost !== undefined ? `≤ ${atMost}` : undefined;
  const met = target && !isVoid && value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity);
  const line = JSON.stringify({ name, figure, peer, ratio, target, met });
  if (process.env.PIPESCOPE_BENCH_RESULTS) appendFileSync(process.env.PIPESCOPE_BENCH_RESULTS, `${line}\n`);
  else console.log(line);
}

export function skip(name, reason) {
  record({ name, figure: `skipped: ${reason}` });
}

export function median(values) {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

// The least wall time of several runs.
export async function bestSeconds(work, runs = 3) {
  let best = Infinity;
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    best = Math.min(best, (performance.now() - start) / 1000);
  }
  return best;
}

// The least wall time of each work. They run in turn, so that all meet the same load on the machine.
export async function bestSecondsInTurn(works, runs) {
  const best = works.map(() => Infinity);
  for (let run = 0; run < runs; run++)
    for (const [index, work] of works.entries()) best[index] = Math.min(best[index], await bestSeconds(work, 1));
  return best;
}

// The wall times of two works, from the pair of runs whose ratio is the median. The least time of each would favour
// the shorter work, which more often fits between two busy spells of the machine.
export async function medianPairSeconds(first, second, pairs) {
  const times = [];
  while (times.length < pairs) times.push(await bestSecondsInTurn([first, second], 1));
  return times.sort(([a, b], [c, d]) => a / b - c / d)[pairs >> 1];
}
