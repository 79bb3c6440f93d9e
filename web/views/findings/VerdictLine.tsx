// In the verdict: the what-if that is applied, else the best advice if a warning has taken its line.
import type { JSX } from 'preact';
import { Badge, Button, formatCount, formatPercent, GainBadge, type Report, t } from '../../kit';
import { applyWhatIfs } from './whatIf';

const NOTABLE_SHARE = 0.1;

function Applied({ applied }: { applied: NonNullable<Report['what_if']> }): JSX.Element {
  const share = formatPercent(Math.abs(applied.gain_cycles) / (applied.cycles + applied.gain_cycles));
  const values = { title: applied.title, cycles: formatCount(applied.cycles), share };
  return (
    <p class="remark" data-testid="what-if">
      <Badge tone="success">{t('what-if')}</Badge>
      <span class="clip">
        {applied.gain_cycles >= 0
          ? t('{title}: {cycles} cycles, {share} less (modelled).', values)
          : t('{title}: {cycles} cycles, {share} more (modelled).', values)}
      </span>
      <Button kind="link" onClick={() => void applyWhatIfs([])}>
        {t('Remove')}
      </Button>
    </p>
  );
}

export function VerdictLine({ report: { what_if: applied, findings, run } }: { report: Report }): JSX.Element | null {
  if (applied) return <Applied applied={applied} />;
  const best = findings.find(({ severity }) => severity === 'advice');
  const share = (best?.gain_cycles ?? 0) / (run?.cycles ?? Infinity);
  if (!best || findings[0].severity !== 'warning' || share < NOTABLE_SHARE) return null;
  return (
    <p class="remark">
      <GainBadge share={share} isUpperBound={best.is_upper_bound} />
      <span class="clip" title={best.message}>
        {best.message}
      </span>
    </p>
  );
}
