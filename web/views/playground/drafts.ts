// The program in the editor, and those that it took the place of.
import { batch } from '@preact/signals';
import { notify, type PageSharing, pageState, samples, t } from '../../kit';
import type { Source } from './program';

const DRAFTS_KEPT = 8;
const [ORIGINAL, EDITED, EARLIER] = ['playground.original', 'playground.text', 'playground.drafts'];

export interface ProgramDraft {
  /** What the editing started from. */
  original: Source;
  /** Absent while it is the original's. */
  text?: string;
}

export const PROGRAMS: Source[] = samples.flatMap(({ files }) =>
  files.length === 1 && 'text' in files[0] && files[0].path.endsWith('.s') ? [files[0]] : [],
);

const original = pageState<Source>(ORIGINAL, PROGRAMS[0]);
const edited = pageState<string | undefined>(EDITED, undefined);
/** The latest first. */
export const earlierDrafts = pageState<readonly ProgramDraft[]>(EARLIER, []);

export const currentDraft = (): ProgramDraft => ({ original: original.value, text: edited.value });

export function typeText(text: string): void {
  edited.value = text === original.value.text ? undefined : text;
}

/** An edited text that is replaced stays among the earlier drafts. */
export function showDraft(draft: ProgramDraft): void {
  const replaced = currentDraft();
  const isKept = replaced.text !== undefined && replaced.text !== draft.text;
  const others = earlierDrafts.value.filter((other) => other !== draft);
  batch(() => {
    earlierDrafts.value = isKept ? [replaced, ...others].slice(0, DRAFTS_KEPT) : others;
    original.value = draft.original;
    edited.value = draft.text;
  });
  if (isKept) notify(t('Your draft of {name} is kept in the menu above the editor.', { name: replaced.original.path }));
}

// What was deleted from a program that is no sample may be private.
const hasOwnOriginal = (): boolean =>
  edited.value !== undefined && !PROGRAMS.some(({ text }) => text === original.value.text);

export const playgroundSharing: PageSharing = {
  states: (_, __, withOriginal) =>
    hasOwnOriginal() && !withOriginal
      ? { [ORIGINAL]: { ...original.value, text: edited.value } }
      : { [ORIGINAL]: original.value, [EDITED]: edited.value },
  extra: () => (hasOwnOriginal() ? t('Include the program as it was before the edits') : undefined),
};
