// The keyboard. Keys are told by their place, so W, A, S and D work under any layout or input method.
import type { RefObject } from 'preact';
import { useEffect } from 'preact/hooks';
import { NONE } from '../engine/types';
import { select } from '../state/analysis';
import type { Controller } from './controller';
import { type LoadedTrack, selectedEvent, selectIn } from './tracks';

// A tap moves as far as holding the key for this long, and holding goes on from there.
const TAP_SECONDS = 0.15;

const GLIDES: Record<string, ((controller: Controller, seconds: number) => void) | undefined> = {
  KeyW: (controller, seconds) => controller.zoom(0.06 ** seconds),
  KeyS: (controller, seconds) => controller.zoom(0.06 ** -seconds),
  KeyA: (controller, seconds) => controller.pan(-seconds),
  KeyD: (controller, seconds) => controller.pan(seconds),
};

const JUMPS: Record<string, ((controller: Controller) => void) | undefined> = {
  KeyF: (controller) => controller.frameSelection(),
  Digit0: (controller) => controller.show(undefined),
};

function isForSomethingElse({ target, ctrlKey, metaKey, altKey, defaultPrevented }: KeyboardEvent): boolean {
  const typing = 'input:not([type=checkbox]), textarea, select, [contenteditable], dialog';
  return (
    defaultPrevented || ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(typing) !== null)
  );
}

/** Zooming and panning, while the focus is in `root`, or anywhere on the page. */
export function useViewKeys(controller: Controller, root: RefObject<HTMLElement>, wholePage: boolean): void {
  useEffect(() => {
    // When each key that is down has been paid up to.
    const held = new Map<string, number>();
    let frame = 0;
    const glide = (now: number): void => {
      for (const [code, since] of held) {
        if (now <= since) continue;
        GLIDES[code]?.(controller, Math.min(TAP_SECONDS, (now - since) / 1000));
        held.set(code, now);
      }
      frame = held.size > 0 ? requestAnimationFrame(glide) : 0;
    };
    const press = (event: KeyboardEvent): void => {
      if (isForSomethingElse(event) || !(wholePage || root.current?.contains(event.target as Node))) return;
      if (GLIDES[event.code] || JUMPS[event.code]) event.preventDefault();
      JUMPS[event.code]?.(controller);
      if (!GLIDES[event.code] || held.has(event.code)) return;
      GLIDES[event.code]?.(controller, TAP_SECONDS);
      held.set(event.code, performance.now() + TAP_SECONDS * 1000);
      frame ||= requestAnimationFrame(glide);
    };
    const mounted = new AbortController();
    addEventListener('keydown', press, { signal: mounted.signal });
    addEventListener('keyup', ({ code }) => held.delete(code), { signal: mounted.signal });
    addEventListener('blur', () => held.clear(), { signal: mounted.signal });
    return () => {
      mounted.abort();
      cancelAnimationFrame(frame);
    };
  }, [controller, wholePage]);
}

function neighbour({ events }: LoadedTrack, event: number, code: string): number | undefined {
  const lanes = events.data.lanes.filter(({ count }) => count > 0);
  const lane = events.laneOf(event);
  const last = lane.first + lane.count - 1;
  const across = (step: number): number => {
    const other = lanes[lanes.indexOf(lane) + step];
    return (other && events.nearest(other, events.start[event])) ?? event;
  };
  const cause = events.data.columns.cause[event];
  return {
    ArrowLeft: Math.max(lane.first, event - 1),
    ArrowRight: Math.min(last, event + 1),
    ArrowUp: across(-1),
    ArrowDown: across(1),
    Home: lane.first,
    End: last,
    KeyC: cause === NONE ? event : cause,
  }[code];
}

/** Moving the selection within the track that has the focus. */
export function onTrackKey(key: KeyboardEvent, controller: Controller, track: LoadedTrack): void {
  if (isForSomethingElse(key)) return;
  const { events } = track;
  const current = selectedEvent(track);
  if (key.key === 'Escape') {
    select({});
    controller.cursor.value = undefined;
  } else if (key.code === 'KeyR') {
    controller.selectRange(track, ...controller.window);
  } else if (key.key === 'Enter') {
    if (key.target === key.currentTarget) void controller.enterSelection();
  } else if (events.start.length > 0) {
    const from = current ?? events.nearest(events.laneOf(0), controller.window[0] / controller.ratio(track)) ?? 0;
    const next = neighbour(track, from, key.code);
    if (next === undefined) return;
    key.preventDefault();
    selectIn(track, { event: current === undefined ? from : next });
  }
}
