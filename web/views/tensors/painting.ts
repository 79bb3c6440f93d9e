// How accesses colour a map, and how they are put in words.
import { formatCount, t } from '../../kit';
import type { Paint } from './CellGrid';
import type { Cell, CellState } from './types';

const SIGNS: Partial<Record<CellState, string>> = {
  added: '+',
  rewritten: '2',
  'read-outside': '?',
  gap: '×',
  'written-outside': '!',
  'partly-wrong': '≠',
  wrong: '≠',
};

export const stateNames = (): Record<CellState, string> => ({
  none: '',
  untouched: t('untouched'),
  read: t('read'),
  written: t('written'),
  added: t('added to atomically'),
  rewritten: t('written twice'),
  'read-outside': t('read outside'),
  gap: t('never written'),
  'written-outside': t('written outside'),
  'partly-wrong': t('partly wrong'),
  wrong: t('wrong'),
});

export const paintOfState = (state: CellState): Paint => ({ look: `is-${state}`, sign: SIGNS[state] });

/** Such as "12 B never written". */
export function amounts(bytes: Partial<Record<CellState, number>>): string[] {
  const names = stateNames();
  return Object.entries(bytes)
    .filter(([, count]) => count)
    .map(([state, count]) => t('{count} B {state}', { count: formatCount(count), state: names[state as CellState] }));
}

function blockText(block: number | undefined): string | undefined {
  if (block === undefined) return undefined;
  return block < 0 ? t('several blocks') : t('block {block}', { block });
}

export function cellText(cell: Cell): string {
  const parts = amounts({
    read: cell.read_bytes,
    written: cell.written_bytes,
    gap: cell.state === 'gap' ? (cell.bytes ?? 0) - (cell.written_bytes ?? 0) : 0,
    rewritten: cell.rewritten_bytes,
    'read-outside': cell.read_outside_bytes,
    'written-outside': cell.written_outside_bytes,
  });
  const who = blockText(cell.writer ?? cell.reader);
  const wrong = cell.wrong && t('{count} wrong', { count: formatCount(cell.wrong) });
  return [wrong, ...(parts.length > 0 || wrong ? parts : [stateNames()[cell.state]]), who].filter(Boolean).join(' · ');
}

/** The shade changes with the block, so that each one's share stands out. */
export function paintAccesses(cell: Cell): Paint {
  const { look, sign } = paintOfState(cell.state);
  const block = cell.writer ?? cell.reader ?? 0;
  const shade = block < 0 ? 'shared' : block % 2 ? 'odd' : '';
  return { look: `${look} ${shade}`, sign, title: cell.place && `${cell.place}: ${cellText(cell)}` };
}
