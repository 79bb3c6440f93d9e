// Time against one field or the block count. Points are asked for one by one, so the page stays alive.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Badge, BasisBadge, Button, type Column, download, engine, files, formatBytes, formatCount } from '../../kit';
import { formatMicroseconds, isCancelled, messageOf, Notice, type Report, Select, setup, t, Table } from '../../kit';
import { bytesWritten, DraftInput, useRequest } from '../../kit';
import { editsOf, setField, showSweep, sweptField, sweptValues, tell } from './editing';
import { readSweep } from './field-types';
import { problemOf, SweepChart } from './SweepChart';
import type { LaunchAnswer, SweepPoint } from './types';

interface Sweep {
  values: string[];
  points: SweepPoint[];
  error?: string;
}

// Picking a point sets the swept field, which changes no point.
function allElse(field: string): string {
  const { values, blocks, ...edits } = editsOf(setup.value);
  const others = { blocks, ...values, [field]: undefined };
  return JSON.stringify([{ ...setup.value, launch: undefined, edits }, others]);
}

function useSweep(subject: string, field: string, text: string): Sweep {
  const [sweep, setSweep] = useState<Sweep>({ values: [], points: [] });
  useEffect(() => {
    const wanted = new AbortController();
    const ask = async <Answer,>(query: string, values: string | undefined): Promise<Answer> => {
      const answer = await engine.request<Answer>({ query, field, values }, { signal: wanted.signal });
      wanted.signal.throwIfAborted();
      return answer;
    };
    const run = async (): Promise<void> => {
      const { values } = await ask<Sweep>('sweep_values', text.trim() || undefined);
      setSweep({ values, points: [] });
      for (const value of values) {
        const { points } = await ask<Sweep>('sweep', value);
        setSweep((last) => ({ values, points: [...last.points, ...points] }));
      }
    };
    run().catch((error: unknown) => {
      if (wanted.signal.aborted) return;
      setSweep((last) => ({ ...last, error: isCancelled(error) ? t('The sweep was cancelled.') : messageOf(error) }));
    });
    return () => wanted.abort();
  }, [subject, field, text, allElse(field), files.value]);
  return sweep;
}

// Doing less is no way to be faster, so only points that write as much as the open launch compete.
function columnsOf(name: string, points: SweepPoint[], written: number): Column<SweepPoint>[] {
  const rivals = points.filter((point) => !problemOf(point) && bytesWritten(point) === written);
  const fewest = Math.min(...rivals.map(({ cycles = Infinity }) => cycles));
  const remark = (point: SweepPoint): JSX.Element | undefined => {
    if (!bytesWritten(point)) return <Badge tone="warning">{t('writes nothing')}</Badge>;
    if (rivals.length < 2 || !rivals.includes(point) || point.cycles !== fewest) return undefined;
    return (
      <Badge tone="success" title={t('Of the points that write as much as the open launch')}>
        {t('fastest')}
      </Badge>
    );
  };
  return [
    { title: name, numeric: true, cell: ({ value }) => value },
    { title: t('Cycles'), numeric: true, cell: ({ cycles = 0 }) => formatCount(cycles) },
    { title: t('Time'), numeric: true, cell: ({ microseconds = 0 }) => formatMicroseconds(microseconds) },
    { title: t('Written'), numeric: true, cell: (point) => formatBytes(bytesWritten(point)) },
    { title: t('Note'), cell: remark },
  ];
}

function problemCell(point: SweepPoint): JSX.Element | undefined {
  const problem = problemOf(point);
  return problem ? (
    <span class="sweep-problem" title={problem}>
      {problem}
    </span>
  ) : undefined;
}

function asCsv(points: SweepPoint[]): string {
  const keys = ['value', 'cycles', 'microseconds', 'gm_read_bytes', 'gm_write_bytes', 'macs', 'outcome'] as const;
  const rows = points.map((point) => [
    ...keys.map((key) => point[key] ?? ''),
    Boolean(problemOf(point)),
    point.gm_scalar_write_bytes ?? '',
  ]);
  return [[...keys, 'has_problem', 'gm_scalar_write_bytes'], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

export function SweepTab({ report }: { report: Report }): JSX.Element {
  const answer = useRequest<LaunchAnswer>({ query: 'launch' }).data;
  // Another launch or struct may have taken the field away.
  const isGone = sweptField.value !== 'blocks' && answer?.fields.every(({ place }) => place !== sweptField.value);
  const [field, text] = isGone ? ['blocks', ''] : [sweptField.value, sweptValues.value];
  const choices = [
    { place: 'blocks', name: t('Blocks'), value: String(answer?.launch.blocks) },
    ...(answer?.fields.filter(({ matters, place }) => matters || place === field) ?? []),
  ];
  const { name = field, value: current } = choices.find(({ place }) => place === field) ?? {};
  const { values, points, error } = useSweep(report.subject.id, field, text);
  const pick = ({ value }: SweepPoint): void => tell(setField(field, value));
  const sweepOver = (next: string): void => {
    sweptField.value = field;
    sweptValues.value = next;
  };
  return (
    <>
      <div class="toolbar">
        <Select
          label={t('What to vary')}
          value={field}
          options={choices.map(({ place, name }) => ({ value: place, label: name }))}
          onChange={showSweep}
        />
        <DraftInput
          class="sweep-values"
          label={t('Values to try')}
          title={t('Numbers and ranges, as in 1,2,4 or 1..48 or 0..4096+512 or 64..65536x2. Press Enter to run.')}
          placeholder={t('Values, such as 1..48 or 64..4096x2')}
          value={text}
          owners={[field]}
          read={(typed) =>
            readSweep(
              typed,
              answer?.fields.find(({ place }) => place === field),
            )
          }
          apply={sweepOver}
        />
        <BasisBadge basis="modelled" />
        {points.some(({ assumptions }) => assumptions) && <Badge tone="warning">{t('with assumed values')}</Badge>}
        <span class="grow muted small clip" role="status">
          {points.length < values.length
            ? t('{done} of {count} points', { done: points.length, count: values.length })
            : t('Pick a point to use its value.')}
        </span>
        <Button kind="quiet" icon="download" onClick={() => download('sweep.csv', asCsv(points), 'text/csv')}>
          CSV
        </Button>
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <div class="sweep">
        {values.length > 0 && <SweepChart {...{ name, values, points, current }} onPick={pick} />}
        <div class="sweep-table scroll">
          <Table
            label={t('Points of the sweep')}
            columns={columnsOf(name, points, bytesWritten(report.run))}
            instead={problemCell}
            rows={points}
            onPick={pick}
            isPicked={({ value }) => value === current}
          />
        </div>
      </div>
    </>
  );
}
