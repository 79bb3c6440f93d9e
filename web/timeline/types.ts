import type { ComponentChildren } from 'preact';
import type { TimelineAnswer } from '../engine/types';
import type { ViewState } from '../state/view';
import type { Span } from '../workspace/types';

/** One schedule on a timeline. */
export interface Track {
  /** Its id; "main" if absent. */
  analysis?: string;
  /** Its id; the first if absent. */
  schedule?: string;
  /** In place of the schedule's own. */
  title?: string;
}

export interface TimelineProps {
  /** They share one axis, in cycles of the first one's clock. */
  tracks: readonly Track[];
  /** Signals or view states, to read or steer these from outside. */
  window?: ViewState<Span | undefined>;
  cursor?: ViewState<number | undefined>;
  /** W, A, S and D work without the focus. For one timeline on a page. */
  takesPageKeys?: boolean;
  /** Further tools for its toolbar. */
  children?: ComponentChildren;
}

/** A track as it is drawn now. Lengths are CSS pixels from the top left of the area where events are drawn. */
export interface TrackView {
  /** Its id. The schedule's is `data.id`. */
  analysis: string;
  data: TimelineAnswer;
  width: number;
  height: number;
  /** The times in view, in this track's cycles. */
  window: Span;
  x(cycles: number): number;
  /** Where an event is, even if that is out of view. In a collapsed core, it is a thin strip. */
  box(event: number): { x: number; y: number; width: number; height: number };
  /** Opens the event's core and scrolls to its lane. The times in view and the selection stay. */
  showLaneOf(event: number): void;
}
