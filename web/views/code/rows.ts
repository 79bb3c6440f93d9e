// Which instruction stands in which row of the listing.
import { useMemo } from 'preact/hooks';
import { type CodeAnswer, type CodeLine, formatAddress, type Loaded, useRequest } from '../../kit';

const WORD_BYTES = 4;
const BLOCK_WORDS = 128;
const SCALAR_PIPES = ['SCALAR', 'FLOWCTRL', ''];

export type Filter = 'all' | 'executed' | 'pipes' | 'hottest';

export interface Rows {
  count: number;
  maxCycles: number;
  /** Undefined for filler, and for a line that has not come yet. */
  lineAt(row: number): CodeLine | undefined;
  addressAt(row: number): string;
  rowOf(address: string | undefined): number | undefined;
}

// A row for every word of code, of which only those near the view have been fetched.
function everyWord({ slots, base, most_cycles: maxCycles, lines }: CodeAnswer): Rows {
  const fetched = new Map(lines.map((line) => [line.slot, line]));
  return {
    count: slots,
    maxCycles,
    lineAt: (row) => fetched.get(row),
    addressAt: (row) => formatAddress(Number(base) + row * WORD_BYTES),
    rowOf(address) {
      const row = Math.floor((Number(address) - Number(base)) / WORD_BYTES);
      return row >= 0 && row < slots ? row : undefined;
    },
  };
}

function chosenLines(answer: CodeAnswer, filter: Filter): Rows {
  const lines = answer.lines.filter(({ pipe = '' }) => filter !== 'pipes' || !SCALAR_PIPES.includes(pipe));
  if (filter === 'hottest') lines.sort((a, b) => (b.cycles ?? 0) - (a.cycles ?? 0));
  const rows = new Map(lines.map(({ address }, row) => [Number(address), row]));
  return {
    count: lines.length,
    maxCycles: answer.most_cycles,
    lineAt: (row) => lines[row],
    addressAt: (row) => lines[row]?.address,
    rowOf: (address) => rows.get(Number(address)),
  };
}

/** `shown` is the first row in view and the one past the last. `filter` must not change. */
export function useRows(filter: Filter, [firstShown, pastShown]: readonly number[]): Loaded<Rows> {
  const first = Math.max(0, Math.floor(firstShown / BLOCK_WORDS) - 1) * BLOCK_WORDS;
  const count = (Math.ceil(pastShown / BLOCK_WORDS) + 1) * BLOCK_WORDS - first;
  const wanted = filter === 'all' ? { first, count } : { executed_only: true };
  const { data, ...status } = useRequest<CodeAnswer>({ query: 'code', ...wanted });
  const rows = useMemo(() => data && (filter === 'all' ? everyWord(data) : chosenLines(data, filter)), [data]);
  return { ...status, data: rows };
}
