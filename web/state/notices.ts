// The one message shown across the top of the page.
import { signal } from '@preact/signals';
import { isCancelled, messageOf } from '../engine/error';

export type Tone = 'error' | 'warning' | 'info' | 'success';

export const notice = signal<{ tone: Tone; text: string } | undefined>(undefined);

export function notify(text: string, tone: Tone = 'info'): void {
  notice.value = { tone, text };
}

/** Cancelled work is no error. */
export function showError(error: unknown): void {
  if (!isCancelled(error)) notify(messageOf(error), 'error');
}
