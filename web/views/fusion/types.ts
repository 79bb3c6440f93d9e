import type { FusionSetup } from '../../kit';

/** Options as the user wrote them. */
export interface Written extends Pick<FusionSetup, 'path' | 'release'> {
  options?: string;
}
