// Undo and Redo.
import type { InputFile } from '../engine/messages';
import { filesOf } from './builds';
import type { Action, Workspace } from './types';

const MAX_STEPS = 200;
/** Of files that only Undo still needs. */
const MAX_CLOSED_BYTES = 512 * 2 ** 20;

export interface Change {
  action: Action;
  /** Makes it a step of Undo. A change of what is looked at has none. */
  label?: string;
  /** Changes in a row with the same burst, such as the keys typed into one field, are one step. */
  burst?: unknown;
}

interface Step {
  label: string;
  burst?: unknown;
  before: Workspace;
  after: Workspace;
}

export interface History {
  past: readonly Step[];
  present: Workspace;
  future: readonly Step[];
}

export const startingAt = (present: Workspace): History => ({ past: [], present, future: [] });

export function record(history: History, { action, label, burst }: Change): History {
  const { past, present: before, future } = history;
  const after = action(before);
  if (after === before) return history;
  if (!label) return { ...history, present: after };
  const last = past.at(-1);
  if (last && burst !== undefined && last.burst === burst && future.length === 0)
    return { past: [...past.slice(0, -1), { ...last, after }], present: after, future };
  return { past: [...past.slice(1 - MAX_STEPS), { label, burst, before, after }], present: after, future: [] };
}

// What is looked at stays as it is now, wherever that still applies. An id is never given twice.
function returnTo(wanted: Workspace, present: Workspace): Workspace {
  const now = new Map(present.documents.map((document) => [document.id, document]));
  const documents = wanted.documents.map((document) => {
    const { build, view } = now.get(document.id) ?? document;
    return build === document.build ? { ...document, view } : document;
  });
  return { ...wanted, documents, nextId: Math.max(wanted.nextId, present.nextId) };
}

export function undo(history: History): History {
  const { past, present, future } = history;
  const step = past.at(-1);
  return step
    ? { past: past.slice(0, -1), present: returnTo(step.before, present), future: [step, ...future] }
    : history;
}

export function redo(history: History): History {
  const { past, present, future } = history;
  const [step, ...later] = future;
  return step
    ? { past: [...past, { ...step, burst: undefined }], present: returnTo(step.after, present), future: later }
    : history;
}

export function filesIn({ documents, waiting }: Workspace): Set<InputFile> {
  const builds = documents.flatMap(({ build, baseline, previous }) => [build, baseline ?? build, previous ?? build]);
  const lists = [...new Set(builds)].flatMap((build) => [build.beside, filesOf({ ...build, beside: [] })]);
  return new Set([...new Set(lists), ...waiting.map(({ files }) => files)].flat());
}

/** Forgets the oldest steps once their files take too much memory. The last step always stays. */
export function trimmed(history: History): History {
  const { past, present } = history;
  const held = filesIn(present);
  let bytes = 0;
  for (let index = past.length - 1; index >= 0; index--) {
    for (const file of filesIn(past[index].before)) {
      bytes += held.has(file) ? 0 : file.bytes.length;
      held.add(file);
    }
    if (bytes > MAX_CLOSED_BYTES && index < past.length - 1) return { ...history, past: past.slice(index + 1) };
  }
  return history;
}
