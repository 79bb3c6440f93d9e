// Questions about one lane in logarithmic time, so that the cost of a frame does not grow with the events.
// Events of a lane are sorted by start and may overlap, so each keeps running totals of those up to it.
import type { Lane, TimelineAnswer } from '../engine/types';
import type { Span } from '../workspace/types';

/** The first index from `from` up to `to` whose key is above `value`, or `to`. Keys must not fall. */
export function firstAbove(key: (index: number) => number, from: number, to: number, value: number): number {
  while (from < to) {
    const middle = (from + to) >>> 1;
    if (key(middle) > value) to = middle;
    else from = middle + 1;
  }
  return from;
}

const ROOM_FOR_HANGS = 1 / 16;

export class EventIndex {
  /** The time that the axis shows. Waits that never end are drawn to it, past the total, so that the last is seen. */
  readonly extent: number;
  readonly start: Float64Array;
  readonly end: Float64Array;
  /** Of the lane's events up to this one: the one that ends last. */
  readonly furthest: Uint32Array;
  /** Likewise: when their work ends, and how much time it covers before this one starts. */
  private readonly workEnd: Float64Array;
  private readonly busyBefore: Float64Array;

  constructor(readonly data: TimelineAnswer) {
    const { start, end, kind } = data.columns;
    const blocked = data.kinds.indexOf('blocked');
    const hangs = kind.includes(blocked);
    this.extent = hangs ? data.cycles * (1 + ROOM_FOR_HANGS) + 1 : data.cycles;
    this.start = start;
    this.end = hangs ? end.map((time, event) => (kind[event] === blocked ? this.extent : time)) : end;
    this.furthest = new Uint32Array(this.start.length);
    this.workEnd = new Float64Array(this.start.length);
    this.busyBefore = new Float64Array(this.start.length);
    for (const lane of data.lanes) this.indexLane(lane);
  }

  private indexLane({ first, count }: Lane): void {
    const { start, end } = this;
    const { kind } = this.data.columns;
    const work = this.data.kinds.indexOf('work');
    let [furthest, workEnd, busy] = [first, 0, 0];
    for (let event = first; event < first + count; event++) {
      if (event > first) busy += Math.max(0, Math.min(workEnd, start[event]) - start[event - 1]);
      if (kind[event] === work) workEnd = Math.max(workEnd, end[event]);
      if (end[event] > end[furthest]) furthest = event;
      this.furthest[event] = furthest;
      this.workEnd[event] = workEnd;
      this.busyBefore[event] = busy;
    }
  }

  laneOf(event: number): Lane {
    const { lanes } = this.data;
    return lanes[firstAbove((lane) => lanes[lane].first + lanes[lane].count, 0, lanes.length, event)];
  }

  labelOf(event: number): string {
    return this.data.labels[this.data.columns.label[event]];
  }

  kindOf(event: number): string {
    return this.data.kinds[this.data.columns.kind[event]];
  }

  /** The lane's first event that starts after `time`, or one past its last. It gallops on from `from`. */
  after(lane: Lane, time: number, from = lane.first): number {
    const { start } = this;
    let to = lane.first + lane.count;
    for (let stride = 1; from < to; stride *= 2) {
      const probe = Math.min(from + stride - 1, (from + to) >>> 1);
      if (start[probe] > time) to = probe;
      else from = probe + 1;
    }
    return from;
  }

  /** Time covered by work up to `time`. `next` is `after(lane, time)`. */
  busyUntil(lane: Lane, time: number, next = this.after(lane, time)): number {
    if (next === lane.first) return 0;
    return this.busyBefore[next - 1] + Math.max(0, Math.min(time, this.workEnd[next - 1]) - this.start[next - 1]);
  }

  /** False for a lane that only sums up events that were not kept. */
  hasDetail(lane: Lane): boolean {
    return lane.count > 0 && (lane.busy === 0 || this.busyUntil(lane, this.data.cycles) > 0);
  }

  busyIn(lane: Lane, [from, to]: Span): number {
    return this.busyUntil(lane, to) - this.busyUntil(lane, from);
  }

  /** The shortest run of events that holds all that reach into the span: its first, and one past its last. */
  within(lane: Lane, [from, to]: Span): [number, number] {
    const past = this.after(lane, to);
    const reaches = (event: number): number => Number(this.end[this.furthest[event]] >= from);
    return [firstAbove(reaches, lane.first, past, 0), past];
  }

  /** The event that runs at `time`, else the nearest one. Undefined for an empty lane. */
  nearest(lane: Lane, time: number): number | undefined {
    if (lane.count === 0) return undefined;
    const next = this.after(lane, time);
    if (next === lane.first) return next;
    const before = this.end[next - 1] >= time ? next - 1 : this.furthest[next - 1];
    return next < lane.first + lane.count && this.distance(next, time) < this.distance(before, time) ? next : before;
  }

  distance(event: number, time: number): number {
    return Math.max(0, this.start[event] - time, time - this.end[event]);
  }

  /** The idle stretch around a time at which nothing runs, and the event that ends it, if any does. */
  gapAt(lane: Lane, time: number): { span: Span; next?: number } {
    const next = this.after(lane, time);
    const from = next === lane.first ? 0 : this.end[this.furthest[next - 1]];
    return next < lane.first + lane.count
      ? { span: [from, this.start[next]], next }
      : { span: [from, this.data.cycles] };
  }

  /** In index order. */
  filter(wanted: (event: number) => boolean): number[] {
    const found: number[] = [];
    for (let event = 0; event < this.start.length; event++) if (wanted(event)) found.push(event);
    return found;
  }
}
