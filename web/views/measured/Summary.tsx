// The profile's line of the verdict.
import type { JSX } from 'preact';
import { activeTab, BasisBadge, Button, formatBlocks, formatCount, formatMicroseconds, type Measured } from '../../kit';
import { type Report, shownSchedules, t } from '../../kit';

function originOf({ origin }: Measured): string {
  if (origin === 'board') return t('on a board');
  return origin === 'simulator' ? t('by the vendor’s simulator') : t('from a trace');
}

function launchesOf({ launches = 0, launch_groups: groups, launch_group: shown }: Measured): string | false {
  const group = groups?.find(({ number }) => number === shown);
  if (group) return group.launches > 1 && t('median of {count} launches', { count: formatCount(group.launches) });
  return launches > 1 && t('{count} launches', { count: formatCount(launches) });
}

function factsOf(measured: Measured, withTime: boolean): (string | undefined | false)[] {
  const { microseconds, mhz, blocks, task_microseconds: task } = measured;
  const clock = mhz && (measured.is_clock_assumed ? t('{mhz} MHz assumed', { mhz }) : t('{mhz} MHz', { mhz }));
  return [
    measured.cores[0]?.extent === 'mean' && t('in the mean block'),
    withTime && microseconds !== undefined && formatMicroseconds(microseconds),
    originOf(measured),
    measured.chip,
    clock || undefined,
    blocks !== undefined && formatBlocks(blocks),
    launchesOf(measured),
    task !== undefined && t('{time} with the task’s start', { time: formatMicroseconds(task) }),
  ];
}

export function Summary({ report }: { report: Report }): JSX.Element | null {
  const { measured, schedules } = report;
  if (!measured) return null;
  const { cycles, largest_difference: largest, operator_count: operators } = measured;
  const basis = measured.origin === 'trace' && report.subject.kind === 'measured' ? schedules[0].basis : 'measured';
  // Then the verdict's own figure already gives it.
  const isHeadline = !report.run && schedules.length > 0 && schedules[0].cycles === cycles && !measured.is_lower_bound;
  const showBoth = (): void => {
    activeTab.value = 'measured';
    shownSchedules.value = schedules.slice(0, 2).map(({ id }) => id);
  };
  return (
    <>
      <p class="measured-summary" data-testid="measured" data-cycles={cycles}>
        {!isHeadline && <BasisBadge basis={basis} />}
        {!isHeadline && cycles !== undefined && (
          <strong>
            {measured.is_lower_bound
              ? t('at least {count} cycles', { count: formatCount(cycles) })
              : t('{count} cycles', { count: formatCount(cycles) })}
          </strong>
        )}
        {operators !== undefined && <strong>{t('{count} operators', { count: formatCount(operators) })}</strong>}
        <span class="clip muted small">{factsOf(measured, !isHeadline).filter(Boolean).join(' · ')}</span>
        {largest && (schedules.length > 1 || report.run) && (
          <Button kind="link" onClick={showBoth}>
            {t('Beside the model')}
          </Button>
        )}
      </p>
      {report.host && measured.launch_groups && measured.launch_group === undefined && (
        <p class="muted small">
          {t('Pick a row of launches in the Measured tab for its shapes, and its times beside the model.')}
        </p>
      )}
      {measured.origin === 'board' && report.subject.kind === 'measured' && (
        <p class="muted small">
          {operators === undefined
            ? t('Drop the kernel’s .o file or its package here for its timeline, and the model beside these times.')
            : t('Pick an operator in the table for its shapes and pipes.')}
        </p>
      )}
      {!report.run && measured.kernel && measured.kernel !== report.subject.title && (
        <p class="clip small mono">{measured.kernel}</p>
      )}
    </>
  );
}
