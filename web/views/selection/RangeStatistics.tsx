import type { JSX } from 'preact';
import { type EventIndex, Facts, formatCount, formatDuration, PipeLabel, type Span, t, Table } from '../../kit';
import { Share } from './Share';

interface PipeTotal {
  name: string;
  pipe: string;
  lanes: number;
  busy: number;
  events: number;
}

// Lanes that share a name, such as every core's MTE2, count as one.
function totalsIn(index: EventIndex, range: Span): PipeTotal[] {
  const totals = new Map<string, PipeTotal>();
  for (const lane of index.data.lanes.filter((each) => index.hasDetail(each))) {
    const total = totals.get(lane.name) ?? { name: lane.name, pipe: lane.pipe, lanes: 0, busy: 0, events: 0 };
    const [first, past] = index.within(lane, range);
    total.lanes++;
    total.busy += index.busyIn(lane, range);
    for (let event = first; event < past; event++) if (index.end[event] >= range[0]) total.events++;
    totals.set(lane.name, total);
  }
  return [...totals.values()];
}

export function RangeStatistics({ events, range }: { events: EventIndex; range: Span }): JSX.Element {
  const { mhz } = events.data;
  const length = range[1] - range[0];
  const share = ({ busy, lanes }: PipeTotal): number => (length > 0 ? busy / lanes / length : 0);
  const columns = [
    { title: t('Lane'), cell: ({ pipe, name }: PipeTotal) => <PipeLabel pipe={pipe}>{name}</PipeLabel> },
    {
      title: t('Busy'),
      cell: (total: PipeTotal) => <Share share={share(total)} pipe={total.pipe} />,
    },
    { title: t('Events'), numeric: true, cell: (total: PipeTotal) => formatCount(total.events) },
  ];
  return (
    <div class="stack selection-table">
      <h3>{t('Range')}</h3>
      <Facts
        rows={[
          [t('Cycles'), t('{from} to {to}', { from: formatCount(range[0]), to: formatCount(range[1]) })],
          [t('Length'), formatDuration(length, mhz)],
        ]}
      />
      <Table label={t('Lanes in the range')} columns={columns} rows={totalsIn(events, range)} />
      <p class="muted small">{t('Busy is the mean over the cores whose events were kept.')}</p>
    </div>
  );
}
