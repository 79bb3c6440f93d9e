import type { JSX } from 'preact';
import { NONE } from '../engine/types';
import { formatAddress, formatCount, formatCycles, formatDuration, formatLane } from '../lib/format';
import { t } from '../lib/i18n';
import { PipeLabel } from '../ui/display';
import type { EventIndex } from './events';
import type { Point } from './pointer';
import type { Target } from './scene';

const OFFSET = 14;
const ROOM_NEEDED = { x: 340, y: 110 };

export function describeEvent(events: EventIndex, event: number): string {
  const { group, name } = events.laneOf(event);
  return t('{label} on {lane}', { label: events.labelOf(event), lane: formatLane(group, name) });
}

function Gap({ events, next }: { events: EventIndex; next?: number }): JSX.Element {
  if (next === undefined) return <div class="muted">{t('This lane has finished.')}</div>;
  const { cause, reason } = events.data.columns;
  return (
    <>
      <div>{t('Held up by: {reason}', { reason: events.data.reasons[reason[next]].words })}</div>
      {cause[next] !== NONE && (
        <div class="muted">{t('Cause: {event}', { event: describeEvent(events, cause[next]) })}</div>
      )}
    </>
  );
}

function Event({ events, event }: { events: EventIndex; event: number }): JSX.Element {
  const address = events.data.columns.address[event];
  const start = formatCount(events.start[event]);
  return (
    <>
      <div>{formatDuration(events.end[event] - events.start[event], events.data.mhz)}</div>
      <div class="muted">
        {address === NONE
          ? t('From cycle {start}', { start })
          : t('From cycle {start}, at {address}', { start, address: formatAddress(address) })}
      </div>
    </>
  );
}

/** `at` is in the window's coordinates. */
export function Tooltip({ events, target, at }: { events: EventIndex; target: Target; at: Point }): JSX.Element {
  const { lane, event, gap } = target;
  const style = {
    ...(at.x + ROOM_NEEDED.x < innerWidth ? { left: at.x + OFFSET } : { right: innerWidth - at.x + OFFSET }),
    ...(at.y + ROOM_NEEDED.y < innerHeight ? { top: at.y + OFFSET } : { bottom: innerHeight - at.y + OFFSET }),
  };
  return (
    <div class="timeline-tooltip" role="tooltip" style={style}>
      <strong>
        <PipeLabel pipe={lane.pipe}>
          {gap
            ? t('{lane} is idle for {time}', { lane: lane.name, time: formatCycles(gap[1] - gap[0]) })
            : events.labelOf(event)}
        </PipeLabel>
      </strong>
      {gap ? <Gap events={events} next={event} /> : <Event events={events} event={event} />}
    </div>
  );
}
