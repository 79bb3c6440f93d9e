// One track: its names and events, which scroll up and down together.
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatCycles, formatDuration } from '../lib/format';
import { t } from '../lib/i18n';
import { selection, viewState } from '../state/view';
import { nextTrackStep } from '../state/zoom';
import { Await, BasisBadge, Empty } from '../ui/display';
import { useSize } from '../ui/size';
import type { Controller } from './controller';
import { onTrackKey } from './keys';
import { LaneNames } from './LaneNames';
import { Plot } from './Plot';
import { type Core, coresOf, initiallyOpen, layOut } from './rows';
import { type Scene, spanOf } from './scene';
import { describeEvent } from './Tooltip';
import { type LoadedTrack, scaled, selectedEvent, useTrack } from './tracks';
import type { Track } from './types';
import { unissuedWaits } from './UnissuedWaits';

/** The cores that the user has opened or closed, by name. Tracks that are compared open and close together. */
const coreChoices = viewState<Record<string, boolean>>('timeline.cores', {});

export function setCoresOpen(cores: readonly Core[], isOpen: boolean): void {
  coreChoices.value = { ...coreChoices.value, ...Object.fromEntries(cores.map(({ name }) => [name, isOpen])) };
}

interface Shared {
  controller: Controller;
  width: number;
  gridTimes: readonly number[];
  ownsWheel: boolean;
}

function Lanes({ controller, track, width, gridTimes, ownsWheel }: Shared & { track: LoadedTrack }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const [scrollTop, setScrollTop] = useState(0);
  const { events } = track;
  const cores = useMemo(() => {
    const waiting = unissuedWaits(track).map(({ lane }) => lane);
    return coresOf(events.data.lanes, waiting);
  }, [events]);
  const choices = coreChoices.value;
  const layout = useMemo(() => {
    const initial = initiallyOpen(cores);
    return layOut(cores, ({ name }) => choices[name] ?? initial.has(name), height);
  }, [cores, choices, height]);
  const ratio = controller.ratio(track);
  const window = scaled(controller.window, 1 / ratio);
  const scene = useMemo<Scene>(
    () => ({ events, layout, scrollTop, width, height, window, total: events.extent }),
    [events, layout, scrollTop, width, height, ...window],
  );
  const scrollTo = (top: number): void => {
    if (!scroller.current) return;
    scroller.current.scrollTop = top;
    setScrollTop(scroller.current.scrollTop);
  };

  // A new object each time, so that the same lane can be asked for again after the user has scrolled away.
  const selected = selectedEvent(track);
  const [wanted, setWanted] = useState(selected === undefined ? undefined : { lane: events.laneOf(selected) });
  const showLaneOf = (event: number): void => {
    const lane = events.laneOf(event);
    if (layout.strips.get(lane)?.isThin)
      setCoresOpen(
        cores.filter(({ name }) => name === lane.group),
        true,
      );
    setWanted({ lane });
  };
  const strip = wanted && layout.strips.get(wanted.lane);
  useEffect(() => {
    if (strip && !strip.isThin && (strip.top < scrollTop || strip.top + strip.height > scrollTop + height))
      scrollTo(strip.top - height / 2);
  }, [wanted, strip?.isThin, height === 0]);

  // A newly selected event is brought into view. A restored window is left as it was saved.
  const selectedAtFirst = useRef(selected);
  useLayoutEffect(() => {
    const isNew = selected !== selectedAtFirst.current;
    selectedAtFirst.current = undefined;
    if (selected === undefined) return setWanted(undefined);
    if (!isNew) return;
    showLaneOf(selected);
    if (!selection.peek().range) controller.reveal(scaled(spanOf(events, selected), ratio));
  }, [selected]);

  useEffect(() => {
    if (nextTrackStep.value === 'focus') scroller.current?.focus({ preventScroll: true });
    else if (nextTrackStep.value && selected !== undefined) showLaneOf(selected);
    nextTrackStep.value = undefined;
  }, [nextTrackStep.value]);

  const wheelZooms = ownsWheel && layout.height <= height;
  return (
    <div
      ref={scroller}
      class="timeline-lanes"
      role="application"
      tabIndex={0}
      aria-label={t('Events of {title}. The arrow keys move between them.', { title: events.data.title })}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={(key) => onTrackKey(key, controller, track)}
    >
      <div class="timeline-extent" style={{ height: Math.max(layout.height, height) }}>
        <div class="timeline-row timeline-viewport" style={{ height }}>
          <LaneNames {...{ layout, scrollTop, height }} cycles={events.data.cycles} onToggle={setCoresOpen} />
          {width > 0 && (
            <Plot {...{ controller, track, scene, gridTimes, wheelZooms, showLaneOf }} onScroll={scrollTo} />
          )}
        </div>
      </div>
      {cores.length === 0 && <Empty>{t('Nothing ran.')}</Empty>}
      <div class="visually-hidden" aria-live="polite">
        {selected !== undefined &&
          `${describeEvent(events, selected)}, ${formatCycles(events.end[selected] - events.start[selected])}`}
      </div>
    </div>
  );
}

export function TrackPane(props: Shared & { track: Track; position: number; isTitled: boolean }): JSX.Element {
  const { controller, position, isTitled } = props;
  const loaded = useTrack(props.track);
  useLayoutEffect(() => {
    controller.place(position, loaded.data);
    return () => controller.place(position, undefined);
  }, [controller, position, loaded.data]);
  const data = loaded.data?.events.data;
  return (
    <div class="timeline-track fill" data-schedule={data?.id}>
      {data && (isTitled || data.note) && (
        <div class="timeline-title">
          {isTitled && (
            <>
              <strong>{props.track.title ?? data.title}</strong>
              <BasisBadge basis={data.basis} />
              <span>{formatDuration(data.cycles, data.mhz)}</span>
            </>
          )}
          <span class="clip muted" title={data.note}>
            {data.note}
          </span>
        </div>
      )}
      <Await loaded={loaded}>{(track) => <Lanes {...props} track={track} />}</Await>
    </div>
  );
}
