import type { JSX } from 'preact';
import { Button, changeSetup, formatCount, formatPercent, Notice, type Report, t } from '../../kit';
import { FindingCard } from './FindingCard';
import { applyWhatIfs } from './whatIf';
import './findings.css';

export function AppliedWhatIf({ report: { what_if: applied } }: { report: Report }): JSX.Element | null {
  if (!applied) return null;
  const share = formatPercent(Math.abs(applied.gain_cycles) / (applied.cycles + applied.gain_cycles));
  const values = { title: applied.title, cycles: formatCount(applied.cycles), share };
  return (
    <p class="verdict-line" data-testid="what-if">
      <span class="badge tone-success">{t('what-if')}</span>
      <span class="clip">
        {applied.gain_cycles >= 0
          ? t('{title}: {cycles} cycles, {share} less (modelled).', values)
          : t('{title}: {cycles} cycles, {share} more (modelled).', values)}
      </span>
      <Button kind="link" onClick={() => void applyWhatIfs([])}>{t('Remove')}</Button>
    </p>
  );
}

export function Findings({ report }: { report: Report }): JSX.Element {
  const { findings, checks } = report;
  return (
    <div class="findings">
      {findings.length === 0 && (
        <Notice tone={checks ? 'success' : 'info'}>
          {checks ? t('No hang, race, overflow or misaligned access was found in what could be checked.') : t('There are no findings.')}
        </Notice>
      )}
      {checks?.can_do_more && (
        <Notice>
          {t('The launch is too long to simulate every gain at once.')}{' '}
          <Button kind="link" onClick={() => void changeSetup({ checks: 'thorough' })}>{t('Simulate them all')}</Button>
        </Notice>
      )}
      {findings.length > 0 && (
        <ul aria-label={t('Findings')}>
          {findings.map((finding, index) => <FindingCard key={`${index} ${finding.message}`} finding={finding} report={report} />)}
        </ul>
      )}
      {checks && checks.unchecked.length > 0 && (
        <section class="findings-unchecked small" aria-label={t('Not checked')}>
          <strong>{t('Not checked')}</strong>
          <ul>{checks.unchecked.map((sentence) => <li key={sentence}>{sentence}</li>)}</ul>
        </section>
      )}
    </div>
  );
}
