import type { JSX } from 'preact';
import { formatPercent, Meter, pipeColour } from '../../kit';

export function Share({ share, pipe }: { share: number; pipe: string }): JSX.Element {
  return (
    <span class="selection-share">
      <Meter share={share} colour={pipeColour(pipe)} />
      {formatPercent(share)}
    </span>
  );
}
