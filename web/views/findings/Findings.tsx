import type { JSX } from 'preact';
import { Button, changeSetup, Notice, type Report, Sentences, t } from '../../kit';
import { FindingCard } from './FindingCard';
import './findings.css';

/** A kernel that has no timeline has no trace to check either. */
export const wasChecked = ({ checks, schedules }: Report): boolean => Boolean(checks) && schedules.length > 0;

export function Findings({ report }: { report: Report }): JSX.Element {
  const { findings, checks, incomplete } = report;
  const unchecked = [...new Set([...incomplete, ...(checks?.unchecked ?? [])])];
  return (
    <div class="findings">
      {findings.length === 0 && incomplete.length === 0 && wasChecked(report) && (
        <Notice tone="success">
          {t('No hang, race, overflow or misaligned access was found in what could be checked.')}
        </Notice>
      )}
      {findings.length === 0 && incomplete.length > 0 && (
        <Notice tone="warning">{t('Not all of this run was checked, so finding nothing is no pass.')}</Notice>
      )}
      {checks?.can_do_more && (
        <Notice>
          {t('The launch is long, so only a part was tried.')}{' '}
          <Button kind="link" onClick={() => void changeSetup({ checks: 'thorough' })}>
            {t('Simulate all of it')}
          </Button>
        </Notice>
      )}
      {findings.length > 0 && (
        <ul aria-label={t('Findings')}>
          {findings.map((finding, index) => (
            <FindingCard key={`${index} ${finding.message}`} finding={finding} report={report} />
          ))}
        </ul>
      )}
      {unchecked.length > 0 && (
        <section class="findings-unchecked small" aria-label={t('Not checked')}>
          <strong>{t('Not checked')}</strong>
          <Sentences sentences={unchecked} />
        </section>
      )}
    </div>
  );
}
