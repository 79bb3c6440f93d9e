// Small pieces that the views of a task graph share.
import type { JSX } from 'preact';
import { Button, drillInto, formatCount, MAIN, PipeLabel, report, selection, type Setup, t } from '../../kit';

export const PAGE_ROWS = 100;

export const figure = (value: number | undefined): string => (value === undefined ? '–' : formatCount(value));

export function CoreLabel({ core }: { core?: string }): JSX.Element {
  const pipes: Record<string, string | undefined> = { AIC: 'CUBE', MIX: 'CUBE', AIV: 'VECTOR', AICPU: 'SCALAR' };
  return core ? <PipeLabel pipe={pipes[core]}>{core}</PipeLabel> : <>–</>;
}

/** A name that looks inside its leaf, where the files allow that. */
export function Opener({ opens, children }: { opens?: Setup; children: string }): JSX.Element {
  if (!opens) return <>{children}</>;
  const open = (event: Event): void => {
    event.stopPropagation();
    void drillInto(opens);
  };
  return (
    <Button kind="link" title={t('Look inside')} onClick={open}>
      {children}
    </Button>
  );
}

export function isSelected(event: number | undefined): boolean {
  const { analysis = MAIN, schedule, event: selected } = selection.value;
  const isFirstSchedule = schedule === undefined || schedule === report.value?.schedules[0]?.id;
  return event !== undefined && event === selected && analysis === MAIN && isFirstSchedule;
}
