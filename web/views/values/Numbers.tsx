// What an operation read and wrote.
import type { ComponentChildren, JSX } from 'preact';
import { Await, formatCount, type Numbers, PipeLabel, t, useRequest } from '../../kit';
import type { EventsAnswer, EventValues } from './types';
import './values.css';

// Of each operand, so that it takes one line.
const MOVING_NUMBERS = 3;

interface RowProps {
  lead: string;
  numbers: Numbers;
  children?: ComponentChildren;
}

export function NumbersRow({ lead, numbers: { place, dtype, count, values }, children }: RowProps): JSX.Element {
  return (
    <div class="values-numbers small">
      <span class="muted">{lead}</span>
      <div>
        <span class="mono">{place}</span>
        {count > 1 && <span class="muted">{`${formatCount(count)} × ${dtype ?? t('byte')}`}</span>}
        <span class="values-cells mono">
          {values.map((value, index) => (
            <span key={index} class={/inf|nan/.test(value) ? 'is-not-finite' : undefined}>
              {value}
            </span>
          ))}
          {count > values.length && '…'}
        </span>
        {children}
      </div>
    </div>
  );
}

function Operands({ event: { read, written }, most }: { event: EventValues; most?: number }): JSX.Element {
  return (
    <>
      {[...read, ...written].map((numbers, index) => (
        <NumbersRow
          key={index}
          lead={index < read.length ? t('Reads') : t('Writes')}
          numbers={{ ...numbers, values: numbers.values.slice(0, most) }}
        />
      ))}
    </>
  );
}

export function EventNumbers({ analysis, event }: { analysis?: string; event: number }): JSX.Element {
  const loaded = useRequest<EventsAnswer>({ query: 'event_values', analysis, events: [event] });
  return (
    <div role="group" aria-label={t('What it read and wrote')} aria-busy={loaded.loading} class="values-event">
      <Await loaded={loaded}>{({ events }) => <Operands event={events[0]} />}</Await>
    </div>
  );
}

/** Those of the operations that are running. A program with no inputs is given random ones. */
export function MovingNumbers({ analysis, events }: { analysis: string; events: number[] }): JSX.Element | null {
  const { data, loading } = useRequest<EventsAnswer>(
    events.length > 0 ? { query: 'event_values', analysis, events, example: true } : undefined,
  );
  const moving = data?.events.filter(({ read, written }) => read.length + written.length > 0) ?? [];
  if (moving.length === 0) return null;
  return (
    <div role="group" aria-label={t('Numbers in motion')} aria-busy={loading} class="values-event">
      {moving.map((event, index) => (
        <div key={index}>
          <PipeLabel pipe={event.pipe}>
            <span class="mono small">{event.instruction}</span>
          </PipeLabel>
          <Operands event={event} most={MOVING_NUMBERS} />
        </div>
      ))}
      {data?.is_example && <span class="muted small">{t('The inputs are drawn at random.')}</span>}
    </div>
  );
}
