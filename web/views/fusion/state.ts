import { changeSetup, type FusionSetup, setup, viewState } from '../../kit';
import type { Written } from './types';

/** Of the options page, which needs no file. An analysis keeps its own in the setup. */
export const pageOptions = viewState<Written>('superkernel.options', { options: '{"dcci_disable_on_kernel": [".*"]}' });
export const pageChip = viewState('superkernel.chip', '910B');
export const pageNames = viewState('superkernel.names', '');
/** What was typed into the Options tab and is not yet in the setup. It is kept while another tab is shown. */
export const unappliedOptions = viewState<{ draft?: Written }>('superkernel.unapplied', {}, 'subject');

export function fusionSetup(): FusionSetup {
  return setup.value.fusion ?? {};
}

export function changeFusion(changes: FusionSetup): Promise<boolean> {
  return changeSetup({ fusion: { ...fusionSetup(), ...changes } });
}
