import type { JSX } from 'preact';
import { Badge, bytesWritten, type Column, formatBytes, formatCount, formatMicroseconds, t, Table } from '../../kit';
import { hasFigures, problemOf, type Sweep, type SweepPoint } from './sweep-points';

interface Props {
  sweep: Sweep;
  /** Of the axes. */
  names: string[];
  /** By the open launch. */
  written: number;
  isOpen(point: SweepPoint): boolean;
  onPick(point: SweepPoint): void;
}

// Doing less is no way to be faster. So only points that write as much as the open launch compete, and
// points with shapes or attributes of their own do not.
function fastestOf(points: SweepPoint[], written: number): SweepPoint[] {
  const rivals = points.filter(
    (point) => !problemOf(point) && !point.shapes && !point.is_lower_bound && bytesWritten(point) === written,
  );
  const fewest = Math.min(...rivals.map(({ cycles = Infinity }) => cycles));
  return rivals.length < 2 ? [] : rivals.filter(({ cycles }) => cycles === fewest);
}

function remarkOn(point: SweepPoint, fastest: SweepPoint[]): JSX.Element | undefined {
  if (!bytesWritten(point)) return <Badge tone="warning">{t('writes nothing')}</Badge>;
  if (point.writes_other_bytes)
    return (
      <Badge tone="error" title={point.problem}>
        {t('writes other bytes')}
      </Badge>
    );
  if (point.is_lower_bound) return <Badge tone="warning">{t('lower bound')}</Badge>;
  if (!fastest.includes(point)) return undefined;
  return (
    <Badge tone="success" title={t('Of the points that write as much as the open launch')}>
      {t('fastest')}
    </Badge>
  );
}

function figureColumns({ axes, points }: Sweep): Column<SweepPoint>[] {
  const figure = (title: string, cell: Column<SweepPoint>['cell']): Column<SweepPoint> => ({
    title,
    numeric: true,
    cell,
  });
  const hasShapes = axes.some(({ kind }) => kind === 'dimension' || kind === 'attribute');
  const showsBlocks = hasShapes && axes.every(({ kind }) => kind !== 'blocks');
  return [
    figure(t('Time'), ({ microseconds = 0 }) => formatMicroseconds(microseconds)),
    figure('GB/s', ({ gb_per_second }) => formatCount(gb_per_second?.achieved ?? 0, 1)),
    ...(hasShapes && points.some(({ tiling_key }) => tiling_key)
      ? [figure(t('Key'), (point) => point.tiling_key)]
      : []),
    ...(showsBlocks ? [figure(t('Blocks'), ({ blocks }) => blocks)] : []),
    figure(t('Cycles'), ({ cycles = 0 }) => formatCount(cycles)),
    figure(t('Written'), (point) => formatBytes(bytesWritten(point))),
  ];
}

function problemCell(point: SweepPoint): JSX.Element | undefined {
  const problem = problemOf(point);
  return !hasFigures(point) ? (
    <span class="sweep-problem" title={problem}>
      {problem}
    </span>
  ) : undefined;
}

export function SweepTable({ sweep, names, written, isOpen, onPick }: Props): JSX.Element {
  const fastest = fastestOf(sweep.points, written);
  const hasRemarks = sweep.points.some((point) => hasFigures(point) && remarkOn(point, fastest));
  const columns: Column<SweepPoint>[] = [
    { title: names.join(' · '), numeric: true, cell: ({ values }) => values.join(' · ') },
    ...figureColumns(sweep),
    ...(hasRemarks ? [{ title: t('Note'), cell: (point: SweepPoint) => remarkOn(point, fastest) }] : []),
  ];
  return (
    <div class="sweep-table scroll">
      <Table
        label={t('Points of the sweep')}
        columns={columns}
        instead={problemCell}
        rows={sweep.points}
        onPick={onPick}
        isPicked={isOpen}
      />
    </div>
  );
}
