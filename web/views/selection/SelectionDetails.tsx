import type { JSX } from 'preact';
import { activeTab, analyses, Await, BasisBadge, Button, drillInto, engine, type EventAnswer, Facts } from '../../kit';
import { formatDuration, formatLane, holds, loadedTracks, MAIN, PipeLabel, select, selection, t } from '../../kit';
import { showError, timeWindow, useRequest, zoomInto } from '../../kit';
import { EventNumbers } from '../values/Numbers';
import { RangeStatistics } from './RangeStatistics';
import './selection.css';

// From where the bar comes into view.
async function showEvents(schedule: string | undefined, event: number): Promise<void> {
  const { zoom } = await engine.request<EventAnswer>({ query: 'event', schedule, event, time: timeWindow.peek()?.[0] });
  if (zoom) await zoomInto(zoom);
}

function EventDetails({ event }: { event: EventAnswer }): JSX.Element {
  const { analysis = MAIN, schedule } = selection.value;
  const report = analyses.value[analysis]?.report;
  const mhz = report?.schedules.find(({ id }) => id === schedule || !schedule)?.mhz;
  const { cause, opens, address } = event;
  const addressView =
    analysis === MAIN && report?.code ? (
      <Button kind="link" class="mono" title={t('Show in the code')} onClick={() => (activeTab.value = 'code')}>
        {address}
      </Button>
    ) : (
      <code>{address}</code>
    );
  const causeView = cause && (
    <Button kind="link" onClick={() => select({ analysis, schedule, event: cause.event, address: cause.address })}>
      {t('{label} on {lane}', {
        label: cause.label,
        lane: cause.group === event.group ? cause.lane : formatLane(cause.group, cause.lane),
      })}
    </Button>
  );
  return (
    <div class="stack">
      <div class="row">
        <h3 class="grow mono selection-title">{event.title}</h3>
        <BasisBadge basis={event.basis} />
      </div>
      {opens && analysis === MAIN && (
        <Button icon="forward" onClick={() => drillInto(opens)}>
          {t('Look inside')}
        </Button>
      )}
      {event.zoom && analysis === MAIN && (
        <Button icon="plus" onClick={() => showEvents(schedule, event.event).catch(showError)}>
          {t('Show its events')}
        </Button>
      )}
      <Facts
        rows={[
          [t('Lane'), <PipeLabel pipe={event.pipe}>{formatLane(event.group, event.lane)}</PipeLabel>],
          [t('Start'), formatDuration(event.start, mhz)],
          [t('Duration'), formatDuration(event.end - event.start, mhz)],
          [t('Address'), address && addressView],
          ...event.details.map(({ name, value }) => [name, value] as const),
          [t('Held up by'), event.reason !== 'none' && event.waited_for],
          [t('Cause'), causeView],
        ]}
      />
    </div>
  );
}

export function SelectionDetails(): JSX.Element {
  const { analysis, schedule, event, address, range } = selection.value;
  const loaded = useRequest<EventAnswer>(
    event === undefined ? undefined : { query: 'event', analysis, schedule, event },
  );
  const shown = analyses.value[analysis ?? MAIN]?.report;
  const hasValues = shown?.values && (schedule ?? shown.schedules[0]?.id) === shown.schedules[0]?.id;
  const track = loadedTracks.value.find((candidate) => holds(candidate, selection.value));
  if (event === undefined && !range)
    return (
      <p class="muted small">
        {address
          ? t('The instruction at {address}. Any events of its own stand out on the timeline.', { address })
          : t('Click an event or an idle gap to see its cause. Drag on the scale to measure a range.')}
      </p>
    );
  return (
    <div class="stack">
      {event !== undefined && <Await loaded={loaded}>{(answer) => <EventDetails event={answer} />}</Await>}
      {event !== undefined && hasValues && <EventNumbers analysis={analysis} event={event} />}
      {range && track && <RangeStatistics events={track.events} range={range} />}
    </div>
  );
}
