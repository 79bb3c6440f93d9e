import type { JSX } from 'preact';
import { type Report, Sentences, t } from '../../kit';
import type { LaunchAnswer } from './types';

function summaryOf(count: number, { fields, launch }: LaunchAnswer): string {
  const canBeTyped = !launch.chip || launch.blocks_assumed || fields.some(({ assumed, used }) => assumed && used);
  if (!canBeTyped) return count === 1 ? t('1 assumption') : t('{count} assumptions', { count });
  return count === 1
    ? t('1 assumption. Give the real value.')
    : t('{count} assumptions. Give the real values.', { count });
}

/** The verdict's assumptions, not all of which have a box. It keeps its place once all is set, so that no box moves. */
export function Status({ report, answer }: { report: Report; answer: LaunchAnswer }): JSX.Element {
  const assumed = report.run?.assumed ?? [];
  if (assumed.length === 0) return <p class="launch-status tone-success">{t('Every value in use is yours.')}</p>;
  return (
    <details class="launch-status tone-warning">
      <summary>{summaryOf(assumed.length, answer)}</summary>
      <Sentences sentences={assumed} />
    </details>
  );
}
