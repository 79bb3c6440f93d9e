// Busy time for each pipe of one core, beside the model's where there is one.
import type { JSX } from 'preact';
import { Badge, type Column, formatCount, formatPercent, type Measured, type MeasuredCore, Meter } from '../../kit';
import { pipeColour, PipeLabel, t, Table, type Times } from '../../kit';
import { LaunchGroups } from './LaunchGroups';

type Row = Times & { pipe?: string };

const count = (cycles?: number): string => (cycles === undefined ? '–' : formatCount(cycles));

function difference({ difference_percent: percent }: Times): string {
  if (percent === undefined) return '–';
  return `${percent > 0 ? '+' : percent < 0 ? '−' : ''}${formatPercent(Math.abs(percent) / 100)}`;
}

function Bars({ row, whole }: { row: Row; whole: number }): JSX.Element {
  const colour = row.pipe ? pipeColour(row.pipe) : 'var(--muted)';
  return (
    <div class="measured-bars">
      <Meter share={(row.measured ?? 0) / whole} colour={colour} />
      {row.modelled !== undefined && (
        <Meter
          share={row.modelled / whole}
          colour={`repeating-linear-gradient(115deg, ${colour} 0 3px, transparent 3px 5px)`}
        />
      )}
    </div>
  );
}

function columnsFor(core: MeasuredCore, largestPipe?: string): Column<Row>[] {
  const { measured: total = 0, modelled } = core.cycles;
  const whole = Math.max(total, modelled ?? 0);
  const own: Column<Row>[] = [
    { title: t('Pipe'), cell: ({ pipe }) => (pipe ? <PipeLabel pipe={pipe} /> : <strong>{t('Whole core')}</strong>) },
    { title: t('Measured cycles'), numeric: true, cell: ({ measured }) => count(measured) },
  ];
  if (modelled === undefined)
    return [
      ...own,
      {
        title: t('Percent'),
        numeric: true,
        cell: ({ measured }) => (measured !== undefined && total ? formatPercent(measured / total) : '–'),
      },
      { title: t('Busy'), cell: (row) => <Bars row={row} whole={whole} /> },
    ];
  const marked = (row: Row): JSX.Element => (
    <>
      {row.pipe !== undefined && row.pipe === largestPipe && <Badge tone="warning">{t('largest')}</Badge>}{' '}
      {difference(row)}
    </>
  );
  return [
    ...own,
    { title: t('Modelled cycles'), numeric: true, cell: (row) => count(row.modelled) },
    { title: t('Difference'), numeric: true, cell: marked },
    { title: t('Measured above, modelled below'), cell: (row) => <Bars row={row} whole={whole} /> },
  ];
}

function Replay({ replay }: { replay: NonNullable<Measured['replay']> }): JSX.Element {
  const counts = { compared: formatCount(replay.compared), mismatches: formatCount(replay.mismatches) };
  return (
    <p class="small muted" title={replay.first_mismatch}>
      {replay.mismatches === 0
        ? t(
            'Pipescope ran the logged code again, and all {compared} values that it computed agree with the log.',
            counts,
          )
        : t(
            'Pipescope ran the logged code again, and {mismatches} of the {compared} values that it computed differ from the log.',
            counts,
          )}
    </p>
  );
}

interface Props {
  measured: Measured;
  /** Absent for launches with no counters, or of which no group is chosen. */
  core?: MeasuredCore;
  onPick(name: string): void;
}

export function Pipes({ measured, core, onPick }: Props): JSX.Element {
  const { cores, largest_difference: largest, replay } = measured;
  const coreColumns: Column<MeasuredCore>[] = [
    { title: t('Core'), cell: ({ name }) => name },
    { title: t('Cycles'), numeric: true, cell: ({ cycles }) => count(cycles.measured) },
    ...(largest ? [{ title: t('Model'), numeric: true, cell: ({ cycles }: MeasuredCore) => difference(cycles) }] : []),
  ];
  return (
    <div class="measured-pipes">
      {cores.length > 1 && (
        <div class="measured-cores">
          <Table
            label={t('Cores')}
            columns={coreColumns}
            rows={cores}
            onPick={({ name }) => onPick(name)}
            isPicked={(row) => row === core}
          />
        </div>
      )}
      <div class="scroll" tabIndex={0} role="group" aria-label={core?.name ?? t('Launches')}>
        {largest && <p class="measured-sentence">{largest.sentence}</p>}
        {core && (
          <Table
            label={t('Busy cycles of {core}', { core: core.name })}
            columns={columnsFor(core, largest?.core === core.name ? largest.pipe : undefined)}
            rows={[...core.pipes, core.cycles]}
          />
        )}
        <div class="stack pad">
          {largest && (
            <p class="small muted">
              {t('The vendor’s scalar time can hold waiting, so it does not count as the largest difference.')}
            </p>
          )}
          {replay && <Replay replay={replay} />}
        </div>
        <LaunchGroups measured={measured} />
      </div>
    </div>
  );
}
