// The program in the editor, and those that it took the place of. Earlier drafts are no view state, since that
// would put them in links.
import { batch, effect, signal } from '@preact/signals';
import { notify, samples, t, viewState, withStorage } from '../../kit';
import type { Source } from './program';

const KEY = 'pipescope.drafts';
const DRAFTS_KEPT = 8;

export interface ProgramDraft {
  /** What the editing started from. */
  original: Source;
  /** Absent while it is the original's. */
  text?: string;
}

export const PROGRAMS: Source[] = samples.flatMap(({ files }) =>
  files.length === 1 && files[0].path.endsWith('.s') ? files : [],
);

const original = viewState<Source>('playground.original', PROGRAMS[0]);
const edited = viewState<string | undefined>('playground.text', undefined);

/** The latest first. */
export const earlierDrafts = signal<readonly ProgramDraft[]>(
  withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? '[]') as ProgramDraft[], 'sessionStorage') ?? [],
);

export const currentDraft = (): ProgramDraft => ({ original: original.value, text: edited.value });

let lastSeen: ProgramDraft | undefined;

export function typeText(text: string): void {
  lastSeen = undefined;
  edited.value = text === original.value.text ? undefined : text;
}

export function showDraft(draft: ProgramDraft): void {
  batch(() => {
    earlierDrafts.value = earlierDrafts.peek().filter((other) => other !== draft);
    original.value = draft.original;
    edited.value = draft.text;
  });
}

/** Whatever replaces an edited text, be it another program or a link, leaves it among the earlier drafts. */
export function keepReplacedDrafts(): void {
  effect(() => {
    const replaced = lastSeen;
    lastSeen = currentDraft();
    if (replaced?.text === undefined || replaced.text === lastSeen.text) return;
    earlierDrafts.value = [replaced, ...earlierDrafts.peek()].slice(0, DRAFTS_KEPT);
    notify(t('Your draft of {name} is kept in the menu above the editor.', { name: replaced.original.path }));
  });
  effect(() => {
    const text = JSON.stringify(earlierDrafts.value);
    withStorage((storage) => storage.setItem(KEY, text), 'sessionStorage');
  });
}
