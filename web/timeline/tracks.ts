// Tracks once their events have come, and how they relate to the one selection.
import { signal } from '@preact/signals';
import { useEffect, useMemo } from 'preact/hooks';
import type { Request, TimelineAnswer } from '../engine/types';
import { analyses, MAIN, select } from '../state/analysis';
import { type Loaded, useRequest } from '../state/hooks';
import { selection } from '../state/view';
import type { Selection, Span } from '../workspace/types';
import { EventIndex } from './events';
import type { Track } from './types';

export interface LoadedTrack {
  analysisId: string;
  /** A selection that names no schedule means the analysis's first. */
  isFirst: boolean;
  events: EventIndex;
}

/** Those of every timeline on the page. */
export const loadedTracks = signal<readonly LoadedTrack[]>([]);

export function trackKey({ analysis = MAIN, schedule = '' }: Track): string {
  return `${analysis}/${schedule}`;
}

export function useTrack({ analysis: analysisId = MAIN, schedule }: Track): Loaded<LoadedTrack> {
  const request: Request = { query: 'timeline', analysis: analysisId, schedule };
  const { data, ...status } = useRequest<TimelineAnswer>(request);
  const track = useMemo(() => {
    const isFirst = schedule === undefined || schedule === analyses.peek()[analysisId]?.report.schedules[0]?.id;
    return data && { analysisId, isFirst, events: new EventIndex(data) };
  }, [data]);
  useEffect(() => {
    if (!track) return;
    loadedTracks.value = [...loadedTracks.peek(), track];
    return () => (loadedTracks.value = loadedTracks.peek().filter((other) => other !== track));
  }, [track]);
  return { ...status, data: track };
}

export function holds(track: LoadedTrack, { analysis = MAIN, schedule }: Selection): boolean {
  return analysis === track.analysisId && (schedule === undefined ? track.isFirst : schedule === track.events.data.id);
}

/** The selected event, if it is one of this track's. */
export function selectedEvent(track: LoadedTrack): number | undefined {
  const { event } = selection.value;
  return event !== undefined && holds(track, selection.value) && event in track.events.start ? event : undefined;
}

export function selectIn({ analysisId, isFirst, events }: LoadedTrack, chosen: { event?: number; range?: Span }): void {
  select({
    ...(analysisId !== MAIN && { analysis: analysisId }),
    ...(!isFirst && { schedule: events.data.id }),
    ...chosen,
  });
}

/** Cycles of the axis, which follows the first track's clock, in one cycle of this track. */
export function clockRatio(track: LoadedTrack, first: LoadedTrack | undefined): number {
  const [own, axis] = [track.events.data.mhz, first?.events.data.mhz];
  return own && axis ? axis / own : 1;
}

export function scaled([from, to]: Span, ratio: number): Span {
  return [from * ratio, to * ratio];
}
