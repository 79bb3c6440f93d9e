// Changing the setup from the editor. A refusal goes back to the control that caused it, and not to the top of
// the page, since half-typed values are often refused.
import { activeTab, type Edits, files, isCancelled, latestSetup, messageOf, notify, type Setup } from '../../kit';
import { showAnalysis, viewState } from '../../kit';
import type { LaunchFile } from './types';

/** Why it was refused, or undefined. The last result then stays. */
export type Refusal = Promise<string | undefined>;

export const sweptField = viewState('sweep.field', 'blocks', 'subject');
export const sweptValues = viewState('sweep.values', '', 'subject');

let found: LaunchFile | undefined;

/** The launch that the engine searched for. Edits carry it along, so that no key repeats the search. */
export function offerFound(launch: LaunchFile | undefined): void {
  found = launch;
}

export function editsOf(from: Setup): Edits {
  return from.edits ?? {};
}

export async function tryChange(change: (before: Setup) => Setup): Refusal {
  const before = latestSetup();
  const next = { ...before, launch: found ?? before.launch, ...change(before) };
  try {
    await showAnalysis({ files: files.peek(), setup: next });
    return undefined;
  } catch (error) {
    return isCancelled(error) ? undefined : messageOf(error);
  }
}

/** For a control with no room for a refusal. */
export function tell(refusal: Refusal): void {
  void refusal.then((message) => message && notify(message, 'error'));
}

export function edit(change: Edits | ((before: Edits) => Edits)): Refusal {
  return tryChange((before) => {
    const edits = editsOf(before);
    return { edits: { ...edits, ...(typeof change === 'function' ? change(edits) : change) } };
  });
}

/** `field` is a place, or "blocks". Undefined takes the edit back. */
export function setField(field: string, value: string | undefined): Refusal {
  return edit(({ values }) => (field === 'blocks' ? { blocks: value } : { values: { ...values, [field]: value } }));
}

export function showSweep(field: string): void {
  sweptField.value = field;
  sweptValues.value = '';
  activeTab.value = 'sweep';
}
