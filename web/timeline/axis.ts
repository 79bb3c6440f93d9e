// The time axis. A Span is in cycles, and an `x` is in CSS pixels from the left of the drawn area.
import type { Span } from '../workspace/types';

const SHORTEST_SPAN = 4;

export interface Axis {
  /** Of the longest track. */
  total: number;
  window: Span;
  width: number;
}

export function xOf({ window: [from, to], width }: Axis, time: number): number {
  return ((time - from) / (to - from)) * width;
}

export function timeAt({ window: [from, to], width }: Axis, x: number): number {
  return from + (x / width) * (to - from);
}

/** Moved, and shortened if need be, to lie within the total. */
export function fitted([from, to]: Span, total: number): Span {
  const length = Math.min(total, Math.max(SHORTEST_SPAN, to - from));
  const start = Math.max(0, Math.min(from, total - length));
  return Number.isFinite(start + length) ? [start, start + length] : [0, total];
}

/** The time at `anchor`, a share of the width, stays where it is. A factor below 1 zooms in. */
export function zoomed([from, to]: Span, factor: number, anchor: number): Span {
  const length = Math.max(SHORTEST_SPAN, (to - from) * factor);
  const start = from + anchor * (to - from - length);
  return [start, start + length];
}

export function panned([from, to]: Span, shareOfWidth: number): Span {
  const shift = shareOfWidth * (to - from);
  return [from + shift, to + shift];
}

/** With some of its surroundings. */
export function framing([from, to]: Span): Span {
  const margin = Math.max((to - from) / 4, 5 * SHORTEST_SPAN);
  return [from - margin, to + margin];
}

/** Unchanged if some of `span` is in view already. */
export function revealing(window: Span, [from, to]: Span): Span {
  if (to >= window[0] && from <= window[1]) return window;
  const length = window[1] - window[0];
  const start = from - Math.max(length / 10, (length - (to - from)) / 2);
  return [start, start + length];
}

/** Round values in the span, 1, 2 or 5 times a power of ten apart; at most `most` intervals. */
export function ticks([from, to]: Span, most: number): { step: number; values: number[] } {
  const least = (to - from) / Math.max(1, most);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
  const first = Math.ceil(from / step);
  return {
    step,
    values: Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => (first + index) * step),
  };
}
