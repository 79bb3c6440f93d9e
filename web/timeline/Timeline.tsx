import type { JSX } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import { t } from '../lib/i18n';
import { preference } from '../state/view';
import { Button } from '../ui/controls';
import { useSize } from '../ui/size';
import { Controller } from './controller';
import { useViewKeys } from './keys';
import { Minimap } from './Minimap';
import { coresOf } from './rows';
import { Ruler, ticksOf } from './Ruler';
import './timeline.css';
import { Toolbar } from './Toolbar';
import { setCoresOpen, TrackPane } from './TrackPane';
import { trackKey } from './tracks';
import type { TimelineProps } from './types';

const showsTime = preference('timeline.microseconds', false);

function Corner({ controller }: { controller: Controller }): JSX.Element {
  const tracks = controller.tracks.value;
  const setAll = (isOpen: boolean): void =>
    setCoresOpen(
      tracks.flatMap(({ events }) => coresOf(events.data.lanes)),
      isOpen,
    );
  const hasClock = Boolean(tracks[0]?.events.data.mhz);
  return (
    <div class="timeline-corner">
      <Button kind="quiet" icon="down" label={t('Open every core')} onClick={() => setAll(true)} />
      <Button kind="quiet" icon="up" label={t('Collapse every core')} onClick={() => setAll(false)} />
      <Button
        kind="quiet"
        class="timeline-unit"
        disabled={!hasClock}
        title={t('Change the unit')}
        onClick={() => (showsTime.value = !showsTime.value)}
      >
        {hasClock && showsTime.value ? 'µs' : t('cycles')}
      </Button>
    </div>
  );
}

function Tracks({
  controller,
  tracks,
  takesPageKeys = false,
}: TimelineProps & { controller: Controller }): JSX.Element {
  const scale = useRef<HTMLDivElement>(null);
  const { width } = useSize(scale);
  const axis = { total: controller.total.value, window: controller.window, width };
  const first = controller.tracks.value[0];
  const marks = first ? ticksOf(axis, showsTime.value ? first.events.data.mhz : undefined) : [];
  const shared = {
    controller,
    width,
    gridTimes: marks.map(({ time }) => time),
    ownsWheel: takesPageKeys,
    isTitled: tracks.length > 1,
  };
  const corner = useMemo(() => <Corner controller={controller} />, [controller]);
  return (
    <>
      <div class="timeline-row timeline-head">
        {corner}
        <div ref={scale} class="timeline-scale" data-window={axis.window.join()}>
          <Minimap controller={controller} width={width} />
          <Ruler controller={controller} axis={axis} marks={marks} />
        </div>
      </div>
      {tracks.map((track, position) => (
        <TrackPane key={`${position}/${trackKey(track)}`} track={track} position={position} {...shared} />
      ))}
    </>
  );
}

export function Timeline(props: TimelineProps): JSX.Element {
  const root = useRef<HTMLElement>(null);
  const controller = useMemo(() => new Controller(props.window, props.cursor), [props.window, props.cursor]);
  useViewKeys(controller, root, props.takesPageKeys ?? false);
  return (
    <section ref={root} class="timeline fill" aria-label={t('Timeline')}>
      <Toolbar controller={controller}>{props.children}</Toolbar>
      <Tracks {...props} controller={controller} />
    </section>
  );
}
