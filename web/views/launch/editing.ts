// Changing the setup from the editor. A refusal goes back to the control that caused it.
import { activeTab, type Edits, editSetup, engine, isCancelled, messageOf, notify, type Setup } from '../../kit';
import { report, viewState } from '../../kit';
import type { LaunchAnswer } from './types';

/** Why it was refused, or undefined. The last result then stays. */
export type Refusal = Promise<string | undefined>;

/** Empty until one is chosen. */
export const sweptField = viewState('sweep.field', '');
export const sweptValues = viewState('sweep.values', '');

export function editsOf(from: Setup): Edits {
  return from.edits ?? {};
}

// Edits carry along the launch that the engine searched for, so that none repeats the search. An operator's
// launch is made anew from its shapes.
async function withFoundLaunch(before: Setup): Promise<Setup> {
  if (report.peek()?.host) return {};
  const { found } = await engine.request<LaunchAnswer>({ query: 'launch' });
  return { launch: found ?? before.launch };
}

export async function tryChange(change: (before: Setup) => Setup): Refusal {
  try {
    await editSetup(async (before) => ({ ...(await withFoundLaunch(before)), ...change(before) }));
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
