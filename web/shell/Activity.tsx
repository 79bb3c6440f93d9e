import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { formatCount, formatPercent } from '../lib/format';
import { t } from '../lib/i18n';
import { engine } from '../state/analysis';
import { notify } from '../state/notices';
import { Button } from '../ui/controls';

// Most jobs end sooner, and a bar that flickers is worse than none.
const DELAY_MS = 300;

function cancel(): void {
  engine.cancel();
  notify(t('Cancelled. What was open is unchanged.'));
}

/** What the engine is doing, with Cancel. */
export function Activity(): JSX.Element | null {
  const isBusy = useComputed(() => engine.activity.value !== undefined).value;
  const [isShown, setShown] = useState(false);
  useEffect(() => {
    if (!isBusy) return setShown(false);
    const timer = setTimeout(() => setShown(true), DELAY_MS);
    return () => clearTimeout(timer);
  }, [isBusy]);
  if (!isBusy) return null;
  if (!isShown) return <span hidden data-busy />;
  const { stage = t('Working…'), done, total } = engine.activity.value ?? {};
  return (
    <section class="activity" data-busy aria-label={t('Progress')}>
      <span class="clip grow">{stage}</span>
      {done ? <span class="muted small">{total ? formatPercent(done / total) : formatCount(done)}</span> : undefined}
      {total ? <progress aria-label={stage} value={done} max={total} /> : <progress aria-label={stage} />}
      <Button onClick={cancel}>{t('Cancel')}</Button>
    </section>
  );
}
