// Where the time went, and which findings came and went.
import type { JSX } from 'preact';
import { BASELINE, type Column, type Finding, formatCount, Notice, PipeLabel, select, SeverityBadge } from '../../kit';
import { t, Table } from '../../kit';
import type { Comparison, Difference } from './types';

function Change({ by, largest }: { by: number; largest: number }): JSX.Element {
  const tone = by > 0 ? 'compare-worse' : by < 0 ? 'compare-better' : 'muted';
  return (
    <span class={`compare-change ${tone}`}>
      {by > 0 ? '+' : by < 0 ? '−' : ''}
      {formatCount(Math.abs(by))}
      <span class="compare-bar" aria-hidden="true">
        <span style={{ width: `${(Math.abs(by) / largest) * 50}%`, [by > 0 ? 'left' : 'right']: '50%' }} />
      </span>
    </span>
  );
}

function Differences({ title, rows, largest }: { title: string; rows: Difference[]; largest: number }): JSX.Element {
  const columns: Column<Difference>[] = [
    { title, cell: ({ pipe, words }) => (pipe ? <PipeLabel pipe={pipe}>{words}</PipeLabel> : words) },
    { title: t('Old'), numeric: true, cell: (row) => formatCount(row.old) },
    { title: t('New'), numeric: true, cell: (row) => formatCount(row.new) },
    { title: t('Change'), numeric: true, cell: (row) => <Change by={row.new - row.old} largest={largest} /> },
  ];
  return <Table label={title} columns={columns} rows={rows} />;
}

function Findings({
  title,
  findings,
  analysis,
}: {
  title: string;
  findings: Finding[];
  analysis?: string;
}): JSX.Element | null {
  if (findings.length === 0) return null;
  const columns: Column<Finding>[] = [
    {
      title,
      cell: ({ severity, message }) => (
        <span class="compare-finding">
          <SeverityBadge severity={severity} /> {message}
        </span>
      ),
    },
  ];
  return (
    <Table
      label={title}
      columns={columns}
      rows={findings}
      onPick={({ events, address }) => select({ analysis, event: events[0], address })}
    />
  );
}

export function Time({
  comparison: { regressions, doubts, reasons, cautions, causes, pipes, findings },
}: {
  comparison: Comparison;
}): JSX.Element {
  const warnings = [...doubts, ...cautions];
  const largest = [...causes, ...pipes].reduce((most, row) => Math.max(most, Math.abs(row.new - row.old)), 1);
  return (
    <div class="scroll pad stack compare-time" tabIndex={0}>
      {regressions.length > 0 && <Notice tone="error">{regressions.join(' ')}</Notice>}
      {reasons.length > 0 && <p>{reasons.join(' ')}</p>}
      {warnings.length > 0 && <Notice tone="warning">{warnings.join(' ')}</Notice>}
      {pipes.length > 0 && (
        <div class="compare-tables">
          <Differences title={t('Critical path, in cycles')} rows={causes} largest={largest} />
          <Differences title={t('Busy cycles')} rows={pipes} largest={largest} />
        </div>
      )}
      <Findings title={t('Findings that appeared')} findings={findings.appeared} />
      <Findings title={t('Findings that went')} findings={findings.gone} analysis={BASELINE} />
    </div>
  );
}
