// The answer first: how long, what bounds it, and the worst finding.
import type { JSX } from 'preact';
import type { Finding, Report, Run } from '../engine/types';
import { bytesWritten, formatBlocks, formatBytes, formatCount, formatLarge, formatMicroseconds } from '../lib/format';
import { t } from '../lib/i18n';
import { select, showInCode } from '../state/analysis';
import { activeTab } from '../state/view';
import { Button } from '../ui/controls';
import { Badge, BasisBadge, GainBadge, OutcomeBadge, PipeLabel, Sentences, SeverityBadge } from '../ui/display';
import { Popover } from '../ui/floating';
import { Outlet } from './Outlet';
import { applying, partsOf } from './plugins';
import './verdict.css';

function Chip(props: { title: string; summary: string; sentences: string[]; class: string }): JSX.Element | null {
  if (props.sentences.length === 0) return null;
  return (
    <Popover title={props.title} width={480} button={{ class: `chip ${props.class}`, children: props.summary }}>
      {() => (
        <>
          <h2>{props.title}</h2>
          <Sentences sentences={props.sentences} />
        </>
      )}
    </Popover>
  );
}

function Confidence({ run: { outcome, error_band: band, unchecked } }: { run: Run }): JSX.Element | null {
  if (outcome && outcome !== 'ends') return <div class="muted small">{t('until it stopped')}</div>;
  const reason = band?.reason ?? unchecked;
  if (!reason) return null;
  const children = band
    ? t('likely {low} to {high}', { low: formatCount(band.low_cycles), high: formatCount(band.high_cycles) })
    : t('not checked on a board');
  return (
    <Popover title={t('How far to trust this time')} button={{ kind: 'link', class: 'verdict-band', children }}>
      {() => <p>{reason}</p>}
    </Popover>
  );
}

function Time({ report: { run, schedules } }: { report: Report }): JSX.Element | null {
  const source = run?.cycles === undefined ? schedules[0] : run;
  if (source?.cycles === undefined) return null;
  const { cycles, mhz, basis = 'modelled' } = source;
  const microseconds = run?.microseconds ?? (mhz && cycles / mhz);
  return (
    <div class="verdict-time">
      <div class="verdict-figure">
        {run?.is_lower_bound && <span title={t('Some work is of unknown length, so this is a lower bound')}>≥</span>}
        <span class="visually-hidden">{Math.round(cycles)}</span>
        <strong data-testid="cycles" aria-hidden="true">
          {formatCount(cycles)}
        </strong>{' '}
        <span class="muted">{t('cycles')}</span>
      </div>
      <div class="row small">
        {microseconds ? <span>{formatMicroseconds(microseconds)}</span> : undefined}
        {run?.task_microseconds !== undefined && (
          <span
            class="muted"
            data-testid="task-duration"
            title={t('With dispatch: what a profiler calls Task Duration')}
          >
            {t('task {time}', { time: formatMicroseconds(run.task_microseconds) })}
          </span>
        )}
        <BasisBadge basis={basis} />
      </div>
      {run && <Confidence run={run} />}
    </div>
  );
}

function assumptionsSummary(count: number, decideTheTime: boolean): string {
  if (decideTheTime) return t('Time for assumed values ({count})', { count });
  return count === 1 ? t('1 assumption') : t('{count} assumptions', { count });
}

function Outcome({ run }: { run: Run }): JSX.Element | null {
  if (!run.outcome || run.outcome === 'ends') return null;
  return (
    <p class="remark">
      <OutcomeBadge run={run} />
      <span>{run.stop_cause}</span>
      {run.stop_rests_on && (
        <Badge tone="warning">
          {run.stop_rests_on === 'assumed' ? t('with assumed values') : t('depends on tensor contents')}
        </Badge>
      )}
      {run.stop_address && (
        <Button kind="link" class="mono" onClick={() => showInCode({ address: run.stop_address })}>
          {run.stop_address}
        </Button>
      )}
    </p>
  );
}

function Untimed({ run: { outcome, cycles, unchecked } }: { run: Run }): JSX.Element | null {
  if (outcome !== 'ends' || cycles !== undefined || !unchecked) return null;
  return (
    <p class="remark">
      <Badge tone="warning">{t('not timed')}</Badge>
      <span>{unchecked}</span>
    </p>
  );
}

function Incomplete({ report: { run, incomplete, schedules } }: { report: Report }): JSX.Element | null {
  if (run?.outcome !== 'ends' || schedules.length === 0 || incomplete.length === 0) return null;
  return (
    <p class="remark">
      <Badge tone="warning">{t('not fully checked')}</Badge>
      <span class="clip" title={incomplete.join('\n')}>
        {incomplete[0]}
      </span>
    </p>
  );
}

/** `total` is the time that its gain is a share of. */
function WorstFinding({ finding, total }: { finding: Finding; total?: number }): JSX.Element {
  const { severity, message, gain_cycles: gain } = finding;
  const show = (): void => {
    select({ event: finding.events[0], address: finding.address });
    activeTab.value = 'findings';
  };
  return (
    <p class="remark">
      {severity === 'advice' && gain && total ? (
        <GainBadge share={gain / total} isUpperBound={finding.is_upper_bound} />
      ) : (
        <SeverityBadge severity={severity} />
      )}
      <span class="clip" title={message}>
        {message}
      </span>
      <Button kind="link" onClick={show}>
        {t('Show')}
      </Button>
    </p>
  );
}

function Floor({ report: { floor } }: { report: Report }): JSX.Element | null {
  if (!floor) return null;
  return (
    <span class="verdict-floor" data-testid="floor">
      {floor.is_done && <Badge tone="success">{t('at the limit')}</Badge>} {floor.sentence}
    </span>
  );
}

function Work({ run }: { run: Run }): JSX.Element {
  const { chip, blocks, instructions, gm_read_bytes: read, macs } = run;
  const written = read === undefined ? undefined : bytesWritten(run);
  const exactly = (bytes = 0): string => t('{count} bytes', { count: formatCount(bytes) });
  return (
    <>
      {chip && <span>{chip}</span>}
      {blocks !== undefined && <span>{formatBlocks(blocks)}</span>}
      {instructions !== undefined && <span>{t('{count} instructions', { count: formatCount(instructions) })}</span>}
      {read !== undefined && (
        <span data-testid="bytes-read" title={exactly(read)}>
          {t('{size} read', { size: formatBytes(read) })}
        </span>
      )}
      {written !== undefined && (
        <span data-testid="bytes-written" title={exactly(written)}>
          {t('{size} written', { size: formatBytes(written) })}
        </span>
      )}
      {macs ? <span title={formatCount(macs)}>{t('{count} MACs', { count: formatLarge(macs) })}</span> : undefined}
    </>
  );
}

export function Verdict({ report }: { report: Report }): JSX.Element {
  const { run, findings, notes } = report;
  const assumed = run?.assumed ?? [];
  const worst = findings.find(({ rule }) => rule !== run?.outcome);
  return (
    <section class="verdict" aria-label={t('Verdict')}>
      <Time report={report} />
      <div class="verdict-lines">
        {run && <Outcome run={run} />}
        {run && <Untimed run={run} />}
        {report.subject.kind === 'kernel' && <Incomplete report={report} />}
        {run?.bound && (run.outcome ?? 'ends') === 'ends' && (
          <p class="verdict-bound">
            <PipeLabel pipe={run.bound.pipe}>{''}</PipeLabel> {run.bound.sentence} <Floor report={report} />
          </p>
        )}
        {worst && <WorstFinding finding={worst} total={report.schedules[0]?.cycles} />}
        {!worst && report.checks?.no_advice && <p class="muted">{report.checks.no_advice}</p>}
        <Outlet parts={applying(partsOf('verdict'), report)} props={{ report }} />
        <div class="verdict-work">
          <Chip
            class="tone-warning"
            title={t('These figures rest on assumptions')}
            summary={assumptionsSummary(assumed.length, run?.basis === 'assumed')}
            sentences={assumed}
          />
          <Chip
            class="tone-info"
            title={t('Notes on these files')}
            summary={notes.length === 1 ? t('1 note') : t('{count} notes', { count: notes.length })}
            sentences={notes}
          />
          {run && <Work run={run} />}
          {notes.length > 0 && (
            <p class="clip verdict-note" title={notes[0]}>
              {notes[0]}
            </p>
          )}
        </div>
      </div>
    </section>
  );
}
