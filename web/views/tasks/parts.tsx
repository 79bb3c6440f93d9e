// Small pieces that the views of a task graph share.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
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

interface PagerProps {
  first: number;
  step: number;
  total: number;
  label: string;
  onChange(first: number): void;
}

export function Pager({ first, step, total, label, onChange }: PagerProps): JSX.Element {
  return (
    <span class="row tasks-pager">
      <span class="muted" role="status">
        {label}
      </span>
      {(first > 0 || total > step) && (
        <>
          <Button kind="quiet" disabled={first === 0} onClick={() => onChange(Math.max(0, first - step))}>
            {t('Previous')}
          </Button>
          <Button kind="quiet" disabled={first + step >= total} onClick={() => onChange(first + step)}>
            {t('Next')}
          </Button>
        </>
      )}
    </span>
  );
}

export function RowPager({ first, total, onChange }: Omit<PagerProps, 'step' | 'label'>): JSX.Element {
  const label = t('{first} to {last} of {total}', {
    first: formatCount(Math.min(first + 1, total)),
    last: formatCount(Math.min(first + PAGE_ROWS, total)),
    total: formatCount(total),
  });
  return <Pager first={first} step={PAGE_ROWS} total={total} label={label} onChange={onChange} />;
}

export function Filter(props: { label: string; value: string; onChange(value: string): void }): JSX.Element {
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onInput={(event) => props.onChange(event.currentTarget.value)}
    />
  );
}

/** Keeps what is typed until it is committed. The engine says what is wrong with a number out of range. */
export function CountInput(props: { value: number; least: number; onChange(value: number): void }): JSX.Element {
  const [text, setText] = useState(String(props.value));
  useEffect(() => setText(String(props.value)), [props.value]);
  return (
    <input
      class="tasks-count"
      type="number"
      min={props.least}
      value={text}
      aria-invalid={!/^\d+$/.test(text) || Number(text) < props.least}
      onInput={(event) => setText(event.currentTarget.value)}
      onChange={({ currentTarget: { value } }) => value !== '' && props.onChange(Number(value))}
    />
  );
}
