// The two kernels' instructions side by side: those that differ, and their neighbours.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { BASELINE, Empty, formatCount, select, t, VirtualList } from '../../kit';
import type { CodeDiff, CodeRow, Instruction } from './types';

function Half({ instruction, sign }: { instruction?: Instruction; sign?: '−' | '+' }): JSX.Element {
  const tone = instruction && sign ? (sign === '+' ? 'compare-added' : 'compare-removed') : '';
  return (
    <span class={`compare-half ${tone}`}>
      <span class="muted">{instruction?.address}</span>
      <span>{instruction && sign}</span>
      <span class="clip" title={instruction?.text}>
        {instruction?.text}
      </span>
      <span class="muted">
        {instruction && instruction.executions > 0 && `×${formatCount(instruction.executions)}`}
      </span>
    </span>
  );
}

function Row({ row }: { row: CodeRow | number }): JSX.Element {
  if (typeof row === 'number')
    return <span class="compare-skipped muted">{t('Unchanged: {count}', { count: formatCount(row) })}</span>;
  const differs = row.change !== 'same';
  return (
    <>
      <Half instruction={row.old} sign={differs ? '−' : undefined} />
      <Half instruction={row.new} sign={differs ? '+' : undefined} />
    </>
  );
}

export function Code({ code }: { code: CodeDiff }): JSX.Element {
  const rows = useMemo(() => code.rows.flatMap((row) => (row.skipped ? [row.skipped, row] : [row])), [code]);
  const [selected, setSelected] = useState<number>();
  if (rows.length === 0) return <Empty>{t('The code is the same.')}</Empty>;
  const choose = (index: number): void => {
    const row = rows[index];
    setSelected(index);
    if (typeof row !== 'number')
      select(row.new ? { address: row.new.address } : { analysis: BASELINE, address: row.old?.address });
  };
  const { added, removed, changed, same } = code;
  return (
    <>
      <div class="toolbar muted">
        {t('Instructions: {added} added, {removed} removed, {changed} changed, {same} the same', {
          added,
          removed,
          changed,
          same,
        })}
        {!code.is_complete && <span>{t('Only the first changes are listed.')}</span>}
      </div>
      <VirtualList
        class="compare-code mono"
        label={t('Old code and new')}
        count={rows.length}
        rowHeight={20}
        selected={selected}
        onSelect={choose}
        row={(index) => <Row row={rows[index]} />}
      />
    </>
  );
}
