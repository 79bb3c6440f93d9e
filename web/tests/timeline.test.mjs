import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fitted, revealing, ticks, timeAt, xOf, zoomed } from '../timeline/axis.ts';
import { EventIndex } from '../timeline/events.ts';
import { coresOf, initiallyOpen, layOut, stripAt } from '../timeline/rows.ts';

const TOTAL = 200;

function seeded(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}

// Whole times, with overlaps, events of no length, events that are not work, and empty lanes.
function randomSchedule(random) {
  const [lanes, events] = [[], []];
  for (let lane = 0; lane < 4; lane++) {
    const starts = Array.from({ length: random(3) * random(15) }, () => random(TOTAL - 40)).sort((a, b) => a - b);
    lanes.push({ first: events.length, count: starts.length });
    events.push(
      ...starts.map((start) => ({ start, end: start + random(3) * random(20), kind: random(4) ? 0 : 1, lane })),
    );
  }
  const column = (name) => Float64Array.from(events, (event) => event[name]);
  const columns = { start: column('start'), end: column('end'), kind: column('kind') };
  return { events, index: new EventIndex({ lanes, columns, kinds: ['work', 'sync'], cycles: TOTAL }) };
}

test('the index agrees with looking at every event', () => {
  const random = seeded(7);
  for (let round = 0; round < 300; round++) {
    const { events, index } = randomSchedule(random);
    events.forEach(({ lane }, event) => assert.equal(index.laneOf(event), index.data.lanes[lane]));
    index.data.lanes.forEach((lane, number) => {
      const own = events.filter((event) => event.lane === number);
      const from = random(TOTAL);
      const to = from + random(60);
      const cycles = Array.from({ length: to - from }, (_, offset) => from + offset);
      const busy = cycles.filter((time) =>
        own.some(({ start, end, kind }) => kind === 0 && start <= time && time < end),
      );
      assert.equal(index.busyIn(lane, [from, to]), busy.length);

      const [first, past] = index.within(lane, [from, to]);
      const touches = ({ start, end }) => start <= to && end >= from;
      assert.deepEqual(events.slice(first, past).filter(touches), own.filter(touches));

      if (own.length === 0) return assert.equal(index.nearest(lane, from), undefined);
      const least = Math.min(...own.map(({ start, end }) => Math.max(0, start - from, from - end)));
      assert.equal(index.distance(index.nearest(lane, from), from), least);
      if (least === 0) return;
      const gapStart = Math.max(0, ...own.map(({ end }) => end).filter((end) => end < from));
      assert.deepEqual(index.gapAt(lane, from).span, [gapStart, own.find(({ start }) => start > from)?.start ?? TOTAL]);
    });
  }
});

test('zooming keeps the time under the pointer', () => {
  const before = { window: [100, 900], width: 400 };
  const after = { window: zoomed(before.window, 0.25, 0.3), width: 400 };
  assert.equal(after.window[1] - after.window[0], 200);
  assert.equal(xOf(after, timeAt(before, 120)), 120);
});

test('a window stays within the run, whatever a link says', () => {
  assert.deepEqual(fitted([-50, 50], 1000), [0, 100]);
  assert.deepEqual(fitted([950, 1050], 1000), [900, 1000]);
  assert.deepEqual(fitted([10, 5], 1000), [10, 14]);
  assert.deepEqual(fitted([NaN, 'x'], 1000), [0, 1000]);
});

test('revealing pans only when it must', () => {
  assert.deepEqual(revealing([0, 100], [90, 300]), [0, 100]);
  assert.deepEqual(revealing([0, 100], [500, 520]), [460, 560]);
});

test('ticks are round', () => {
  assert.deepEqual(ticks([130, 1010], 5), { step: 200, values: [200, 400, 600, 800, 1000] });
});

test('of many cores, the first of each kind starts open, and every lane can be pointed at', () => {
  const core = (group, names) => names.map((name) => ({ group, name, count: 1, busy: 1 }));
  const lanes = [0, 1, 2, 3].flatMap((block) => [
    ...core(`cube${block}`, ['SCALAR', 'MTE2', 'CUBE']),
    ...core(`vector${block}`, ['SCALAR', 'VECTOR']),
  ]);
  const cores = coresOf([...lanes, { group: 'idle', name: 'MTE3', count: 0, busy: 0 }]);
  const open = initiallyOpen(cores);
  assert.deepEqual([...open], ['cube0', 'vector0']);
  const layout = layOut(cores, ({ name }) => open.has(name), 0);
  assert.deepEqual(
    [...layout.strips.values()].map(({ top, height }) => stripAt(layout, top + height / 2).lane),
    lanes,
  );
  for (const lane of lanes) if (lane.group.startsWith('vector')) lane.busy = 100;
  assert.deepEqual([...initiallyOpen(cores)], ['vector0']);
});
