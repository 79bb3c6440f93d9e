import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { activeTab, formatCount, formatPercent, PipeLabel, t, VirtualList } from '../../kit';
import type { FileLines, LineCost } from './types';

export interface Row {
  line: number;
  text: string;
  cost?: LineCost;
}

/** Without the file's text there is a row only for each line that has code, named by its function. */
function rowsOf({ lines, text }: FileLines): Row[] {
  if (text === undefined) return lines.map((cost) => ({ line: cost.line, text: cost.function ?? '', cost }));
  const rows: Row[] = text
    .trimEnd()
    .split('\n')
    .map((content, index) => ({ line: index + 1, text: content }));
  for (const cost of lines) {
    if (rows[cost.line - 1]?.line === cost.line) rows[cost.line - 1].cost = cost;
    else rows.push({ line: cost.line, text: '', cost });
  }
  return rows;
}

function Cells({ row: { line, text, cost }, total, most }: { row: Row; total: number; most: number }): JSX.Element {
  const { cycles = 0, inclusive_cycles: inclusive = 0, executions, pipe } = cost ?? {};
  const isOnlyCall = cycles === 0 && inclusive > 0;
  const heat = cycles > 0 ? 8 + 52 * Math.sqrt(cycles / most) : 0;
  return (
    <>
      <span class="source-number">{cycles > 0 && formatCount(cycles)}</span>
      <span class="source-share">{cycles > 0 && formatPercent(cycles / total)}</span>
      <span class="source-number muted">{inclusive > cycles && formatCount(inclusive)}</span>
      <span class="source-runs muted">{executions !== undefined && !isOnlyCall && formatCount(executions)}</span>
      <span class="source-pipe">{cycles > 0 && pipe && <PipeLabel pipe={pipe} />}</span>
      <span class="source-line muted">{line}</span>
      <span class="source-text mono" title={text} style={{ '--source-heat': `${heat}%` }}>
        {text}
      </span>
    </>
  );
}

interface Props {
  file: FileLines;
  /** Cycles of the whole kernel. */
  total: number;
  /** The hottest, if undefined. */
  line: number | undefined;
  onChoose(row: Row): void;
}

export function HeatMap({ file, total, line, onChoose }: Props): JSX.Element {
  const rows = useMemo(() => rowsOf(file), [file]);
  const most = useMemo(() => file.lines.reduce((high, { cycles = 0 }) => Math.max(high, cycles), 0), [file]);
  const selected = rows.findIndex((row) => (line === undefined ? row.cost?.cycles === most : row.line === line));
  return (
    <>
      <div class="source-heading muted small">
        <span class="source-number" title={t('Charged to this line, over all pipes and cores')}>
          {t('Cycles')}
        </span>
        <span class="source-share">{t('Percent')}</span>
        <span class="source-number" title={t('With all the code that was inlined into this line')}>
          {t('With calls')}
        </span>
        <span class="source-runs" title={t('How often its busiest instruction ran')}>
          {t('Runs')}
        </span>
        <span class="source-pipe">{t('Pipe')}</span>
        <span class="source-line">{t('Line')}</span>
        <span>{file.text === undefined ? t('Function') : t('Source')}</span>
      </div>
      <VirtualList
        key={file.path}
        label={t('Source lines')}
        count={rows.length}
        rowHeight={20}
        selected={selected < 0 ? undefined : selected}
        row={(index) => <Cells row={rows[index]} total={total} most={most} />}
        onSelect={(index) => onChoose(rows[index])}
        onActivate={(index) => rows[index].cost && (activeTab.value = 'code')}
      />
    </>
  );
}
