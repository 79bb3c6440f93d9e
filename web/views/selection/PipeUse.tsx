import type { JSX } from 'preact';
import { formatPercent, PipeLabel, type PipeUse as Use, type Report, shownSchedules, t, Table, ZOOM } from '../../kit';
import { Share } from './Share';

/** How busy each kind of lane is over the whole of the schedule that is shown. */
export function PipeUse({ report: { schedules } }: { report: Report }): JSX.Element {
  const { pipes, cycles } = schedules.find(({ id }) => id === shownSchedules.value[0] && id !== ZOOM) ?? schedules[0];
  const share = (busy: number): number => (cycles > 0 ? busy / cycles : 0);
  const columns = [
    { title: t('Lane'), cell: ({ pipe, name }: Use) => <PipeLabel pipe={pipe}>{name}</PipeLabel> },
    { title: t('Busiest core'), cell: (use: Use) => <Share share={share(use.busy_max)} pipe={use.pipe} /> },
    { title: t('Mean'), numeric: true, cell: (use: Use) => formatPercent(share(use.busy_mean)) },
  ];
  return (
    <div class="selection-table">
      <Table label={t('Use of the pipes')} columns={columns} rows={pipes} />
    </div>
  );
}
