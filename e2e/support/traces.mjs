// Chrome traces of any size, for the benchmarks.
import { scratch } from '../../engine/tests/support/pipescope.mjs';

const TRACKS = 8;

export function writeTrace(count) {
  const events = Array.from({ length: count }, (_, index) =>
    JSON.stringify({
      name: `work${index % 50}`,
      cat: 'k',
      ph: 'X',
      ts: 10 * Math.floor(index / TRACKS),
      dur: 3 + (index % 7),
      pid: 1,
      tid: 1 + (index % TRACKS),
    }),
  );
  return scratch(`${count}-events.json`, `{"traceEvents":[${events.join(',\n')}]}`);
}
