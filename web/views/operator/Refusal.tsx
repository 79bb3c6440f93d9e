import type { JSX } from 'preact';
import { Button, t } from '../../kit';
import { dropRefused, refused } from './editing';

/** Why what is typed was refused, if this is the place that was changed last. */
export function Refusal({ place }: { place?: string }): JSX.Element | null {
  const now = refused();
  if (!now || now.place !== place) return null;
  return (
    <div class="operator-note operator-refusal tone-error" role="alert">
      <p class="operator-log">{now.message}</p>
      <p>
        {t(
          'What you typed is kept, so you can change another box to agree. The result shown is still the earlier one.',
        )}{' '}
        <Button kind="link" onClick={dropRefused}>
          {t('Take it back')}
        </Button>
      </p>
    </div>
  );
}
