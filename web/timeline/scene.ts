// One track in one frame: all that drawing and pointing need to know.
import type { Lane } from '../engine/types';
import type { Span } from '../workspace/types';
import { type Axis, timeAt, xOf } from './axis';
import type { EventIndex } from './events';
import { type Layout, stripAt } from './rows';
import type { TrackView } from './types';

const PICK_RADIUS = 3;

/** Its times are in the track's own cycles. */
export interface Scene extends Axis {
  events: EventIndex;
  layout: Layout;
  scrollTop: number;
  height: number;
}

export type Box = ReturnType<TrackView['box']>;

/** An event, or an idle gap and the event that ends it. */
export type Target = { lane: Lane; event: number; gap?: undefined } | { lane: Lane; event?: number; gap: Span };

export function spanOf({ start, end }: EventIndex, event: number): Span {
  return [start[event], end[event]];
}

export function boxOfSpan(scene: Scene, lane: Lane, [from, to]: Span): Box {
  const { top = 0, height = 0 } = scene.layout.strips.get(lane) ?? {};
  const x = xOf(scene, from);
  return { x, y: top - scene.scrollTop, width: xOf(scene, to) - x, height };
}

export function boxOf(scene: Scene, event: number): Box {
  return boxOfSpan(scene, scene.events.laneOf(event), spanOf(scene.events, event));
}

/** Canvases draw far-off coordinates badly, and nothing of no width. */
export function visiblePart({ x, y, width, height }: Box, areaWidth: number): Box {
  const clamp = (value: number): number => Math.max(-4, Math.min(areaWidth + 4, value));
  return { x: clamp(x), y, width: Math.max(1, clamp(x + width) - clamp(x)), height };
}

export function targetAt(scene: Scene, x: number, y: number): Target | undefined {
  const { events } = scene;
  const lane = stripAt(scene.layout, y + scene.scrollTop)?.lane;
  const time = timeAt(scene, x);
  const event = lane && events.nearest(lane, time);
  if (!lane || event === undefined || x < 0) return undefined;
  if (events.distance(event, time) <= timeAt(scene, x + PICK_RADIUS) - time) return { lane, event };
  const { span, next } = events.gapAt(lane, time);
  return time <= span[1] ? { lane, event: next, gap: span } : undefined;
}

export function viewOf(scene: Scene, analysis: string, showLaneOf: TrackView['showLaneOf']): TrackView {
  const { events, width, height, window } = scene;
  return {
    analysis,
    data: events.data,
    width,
    height,
    window,
    x: (time) => xOf(scene, time),
    box: (event) => boxOf(scene, event),
    showLaneOf,
  };
}
