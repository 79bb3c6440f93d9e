import { changeSetup, type FusionSetup, pageState, setup, viewState } from '../../kit';
import type { Written } from './types';

/** Of the options page, which needs no file. An analysis keeps its own in the setup. */
export const pageOptions = pageState<Written>('superkernel.options', { options: '{"dcci_disable_on_kernel": [".*"]}' });
export const pageChip = pageState('superkernel.chip', '910B');
export const pageNames = pageState('superkernel.names', '');
/** What was typed into the Options tab and is not yet in the setup. Under this key it travels only with source. */
export const unappliedOptions = viewState<{ draft?: Written }>('source.unapplied-options', {});

export function fusionSetup(): FusionSetup {
  return setup.value.fusion ?? {};
}

export function changeFusion(changes: FusionSetup): Promise<boolean> {
  return changeSetup({ fusion: { ...fusionSetup(), ...changes } });
}
