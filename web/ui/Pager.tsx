// For what the engine hands over a part at a time.
import type { JSX } from 'preact';
import { formatCount } from '../lib/format';
import { t } from '../lib/i18n';
import { Button } from './controls';

interface Props {
  first: number;
  step: number;
  total: number;
  /** Says what is shown; by default, which rows. */
  label?: string;
  onChange(first: number): void;
}

export function Pager({ first, step, total, label, onChange }: Props): JSX.Element {
  const rows = {
    first: formatCount(Math.min(first + 1, total)),
    last: formatCount(Math.min(first + step, total)),
    total: formatCount(total),
  };
  return (
    <span class="row pager">
      <span class="muted" role="status">
        {label ?? t('{first} to {last} of {total}', rows)}
      </span>
      {(first > 0 || total > step) && (
        <>
          <Button
            kind="quiet"
            icon="back"
            label={t('Previous rows')}
            disabled={first === 0}
            onClick={() => onChange(Math.max(0, first - step))}
          />
          <Button
            kind="quiet"
            icon="forward"
            label={t('Next rows')}
            disabled={first + step >= total}
            onClick={() => onChange(first + step)}
          />
        </>
      )}
    </span>
  );
}
