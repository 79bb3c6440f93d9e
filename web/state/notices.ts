// The one message shown across the top of the page.
import { signal } from '@preact/signals';
import { isCancelled, messageOf } from '../engine/error';
import { t } from '../lib/i18n';

const PROBLEMS_SHOWN = 3;

export type Tone = 'error' | 'warning' | 'info' | 'success';

export interface Choice {
  label: string;
  run(): unknown;
}

export const notice = signal<{ tone: Tone; text: string; choices: readonly Choice[] } | undefined>(undefined);

export function notify(text: string, tone: Tone = 'info', choices: readonly Choice[] = []): void {
  notice.value = { tone, text, choices };
}

/** Cancelled work is no error. */
export function showError(error: unknown): void {
  if (!isCancelled(error)) notify(messageOf(error), 'error');
}

/** One sentence for each file that could not be read, below whatever has been said. */
export function addProblems(problems: string[], tone: Tone): void {
  if (problems.length === 0) return;
  const said = notice.peek();
  const lines = problems.slice(0, PROBLEMS_SHOWN);
  const count = problems.length - lines.length;
  if (count > 0) lines.push(t('{count} more files could not be read.', { count }));
  notify([said?.text ?? [], lines].flat().join('\n'), said?.tone === 'error' ? 'error' : tone, said?.choices);
}
