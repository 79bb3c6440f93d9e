// The workspace that the page shows.
import { computed, signal } from '@preact/signals';
import { t } from '../lib/i18n';
import { activeOf, EMPTY, visitedOf } from '../workspace/documents';
import { type Change, record, startingAt } from '../workspace/history';
import { namesOf } from '../workspace/names';
import type { DocumentId } from '../workspace/types';

export const undoHistory = signal(startingAt(EMPTY));
export const workspace = computed(() => undoHistory.value.present);
/** The document that `report` is about. */
export const active = computed(() => activeOf(workspace.value));
export const visited = computed(() => visitedOf(workspace.value));

/** For a change that needs no new analysis. Any other goes through `perform`. */
export function act(change: Change): void {
  undoHistory.value = record(undoHistory.peek(), change);
}

type Naming = readonly unknown[];
let named: { from: Naming; names: Map<DocumentId, string> } | undefined;

// Zooming changes the documents at every frame, but not what they are called.
const names = computed(() => {
  const [{ documents }, fromReview] = [workspace.value, t('from a review')];
  const from: Naming = [fromReview, ...documents.flatMap(({ id, title, build }) => [id, title, build])];
  if (named?.from.length !== from.length || named.from.some((part, index) => part !== from[index]))
    named = { from, names: namesOf(documents, fromReview) };
  return named.names;
});

export const nameOfDocument = (id: DocumentId | undefined): string => names.value.get(id!) ?? '';

export function isTextField(element: Element | null): boolean {
  return (
    element?.matches('textarea, [contenteditable=true], input:not([type=checkbox], [type=radio], [type=range])') ??
    false
  );
}

let thisTask: object | undefined;

/** The field that is being typed in; else a token that lasts for one event, whose changes are then one step. */
export function currentBurst(): unknown {
  // A box that waits for Enter gives whole values.
  const field = document.activeElement;
  if (isTextField(field) && !field?.hasAttribute('data-is-draft')) return field;
  if (!thisTask) queueMicrotask(() => (thisTask = undefined));
  return (thisTask ??= {});
}
