// The one message shown across the top of the page.
import { signal } from '@preact/signals';
import { isCancelled, messageOf } from '../engine/error';
import { t } from '../lib/i18n';

const PROBLEMS_SHOWN = 3;

export type Tone = 'error' | 'warning' | 'info' | 'success';

export const notice = signal<{ tone: Tone; text: string } | undefined>(undefined);

export function notify(text: string, tone: Tone = 'info'): void {
  notice.value = { tone, text };
}

/** Cancelled work is no error. */
export function showError(error: unknown): void {
  if (!isCancelled(error)) notify(messageOf(error), 'error');
}

/** One sentence for each file that could not be read. */
export function showProblems(problems: string[], tone: Tone): void {
  const lines = problems.slice(0, PROBLEMS_SHOWN);
  const count = problems.length - lines.length;
  if (count > 0) lines.push(t('{count} more files could not be read.', { count }));
  notify(lines.join('\n'), tone);
}
