// A review's view and comments come from a stranger, so only what has the right shape is taken.
import type { EventPin, Pin, Span, View } from '../workspace/types';

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const objectOf = (value: unknown): Record<string, unknown> => (isObject(value) ? value : {});
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);

function spanOf(value: unknown): Span | undefined {
  return Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) ? [value[0], value[1]] : undefined;
}

function addressOf(value: unknown): string | undefined {
  return textOf(value)?.match(/^0x[\da-f]{1,8}$/i)?.[0];
}

function readEvent(event: Record<string, unknown>): EventPin {
  const [core, lane, kind, label] = [event.core, event.lane, event.kind, event.label].map((text) => textOf(text) ?? '');
  const [occurrence, lane_index] = [event.occurrence, event.lane_index].map((count) =>
    Math.abs((numberOf(count) ?? 0) | 0),
  );
  return {
    core,
    lane,
    lane_index,
    language: textOf(event.language),
    kind,
    label,
    address: addressOf(event.address),
    occurrence,
    time: numberOf(event.time) ?? 0,
  };
}

export function readPin(pin: unknown): Pin | undefined {
  if (!isObject(pin)) return undefined;
  return {
    analysis: textOf(pin.analysis),
    schedule: textOf(pin.schedule),
    address: addressOf(pin.address),
    range: spanOf(pin.range),
    event: isObject(pin.event) ? readEvent(pin.event) : undefined,
  };
}

export function readView(value: unknown): { route: string; view: View; pin?: Pin } {
  const { route, tab, schedules, window, cursor, selection, states } = objectOf(value);
  const view = {
    tab: textOf(tab),
    schedules: Array.isArray(schedules) ? schedules.filter((id) => typeof id === 'string') : [],
    window: spanOf(window),
    cursor: numberOf(cursor),
    states: objectOf(states),
  };
  return { route: textOf(route) ?? '', view, pin: readPin(selection) };
}
