// The workspace that the page shows.
import { computed, signal } from '@preact/signals';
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

// Zooming changes the documents at every frame, but not what they are called.
const namesKey = computed(() => workspace.value.documents.map(({ id, title, build }) => [id, title, build] as const));
let named: { key: typeof namesKey.value; names: Map<DocumentId, string> } | undefined;

export const names = computed(() => {
  const key = namesKey.value;
  const isSame =
    named?.key.length === key.length && key.every((row, at) => row.every((part, i) => part === named?.key[at][i]));
  if (!named || !isSame) named = { key, names: namesOf(workspace.peek().documents) };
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
