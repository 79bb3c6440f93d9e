// From selections to pins, and back.
import type { EventPin, Pin, Selection } from '../workspace/types';
import { analyses, engine, MAIN } from './analysis';

export interface FoundPin {
  selection: Selection;
  /** False if its event is gone, and the selection has the nearest, or none. */
  isExact: boolean;
}

/** Undefined if nothing is selected. */
export async function pinOf({ event, ...rest }: Selection): Promise<Pin | undefined> {
  if (event === undefined) return rest.address || rest.range ? rest : undefined;
  const { analysis, schedule } = rest;
  return { ...rest, event: await engine.request<EventPin>({ query: 'pin', analysis, schedule, event }) };
}

export async function findPin({ event, ...rest }: Pin): Promise<FoundPin> {
  const { analysis = MAIN, schedule } = rest;
  const hasTimeline = analyses.peek()[analysis]?.report.schedules.some(({ id }) => !schedule || id === schedule);
  if (!event || !hasTimeline) return { selection: rest, isExact: !event };
  const request = { query: 'pin_find', analysis, schedule, event };
  const found = await engine.request<{ event?: number; is_exact: boolean }>(request);
  return { selection: { ...rest, event: found.event }, isExact: found.is_exact };
}
