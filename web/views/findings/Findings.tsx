import type { JSX } from 'preact';
import { Button, changeSetup, Notice, type Report, t } from '../../kit';
import { FindingCard } from './FindingCard';
import './findings.css';

export function Findings({ report }: { report: Report }): JSX.Element {
  const { findings, checks } = report;
  return (
    <div class="findings">
      {findings.length === 0 && (
        <Notice tone={checks ? 'success' : 'info'}>
          {checks
            ? t('No hang, race, overflow or misaligned access was found in what could be checked.')
            : t('There are no findings.')}
        </Notice>
      )}
      {checks?.can_do_more && (
        <Notice>
          {t('The launch is too long to simulate every gain at once.')}{' '}
          <Button kind="link" onClick={() => void changeSetup({ checks: 'thorough' })}>
            {t('Simulate them all')}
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
      {checks && checks.unchecked.length > 0 && (
        <section class="findings-unchecked small" aria-label={t('Not checked')}>
          <strong>{t('Not checked')}</strong>
          <ul>
            {checks.unchecked.map((sentence) => (
              <li key={sentence}>{sentence}</li>
            ))}
          </ul>
        </section>
      )}
    </div>
  );
}
