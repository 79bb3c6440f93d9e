// The source line beside each instruction of the code listing.
import { type Signal, signal } from '@preact/signals';
import type { JSX } from 'preact';
import { type CodeLine, engine, formatAddress, type Report } from '../../kit';
import { baseName, type Places } from './types';

const WORD_BYTES = 4;
const BLOCK_WORDS = 64;

// Neighbouring rows share one request, which is forgotten with its report.
const blocksOf = new WeakMap<Report, Map<number, Signal<Places | undefined>>>();

function block(report: Report, firstWord: number): Places | undefined {
  const blocks = blocksOf.get(report) ?? new Map<number, Signal<Places | undefined>>();
  blocksOf.set(report, blocks);
  const known = blocks.get(firstWord);
  if (known) return known.value;
  const awaited = signal<Places | undefined>(undefined);
  blocks.set(firstWord, awaited);
  const addresses = Array.from({ length: BLOCK_WORDS }, (_, index) => formatAddress((firstWord + index) * WORD_BYTES));
  engine.request<Places>({ query: 'source_at', addresses }).then(
    (answer) => (awaited.value = answer),
    () => blocks.delete(firstWord),
  );
  return awaited.value;
}

export function LineMark({ report, line }: { report: Report; line: CodeLine }): JSX.Element | null {
  const word = Number(line.address) / WORD_BYTES;
  const index = word % BLOCK_WORDS;
  const frame = block(report, word - index)?.places[index].frames.find((candidate) => candidate.is_charged);
  if (!frame) return null;
  return (
    <span class="source-mark muted" title={frame.path}>
      <span class="clip">{baseName(frame.path)}</span>:{frame.line}
    </span>
  );
}
