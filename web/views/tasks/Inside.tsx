// The pipes of the selected task's leaf or kernel, without leaving the task graph.
import { Fragment, type JSX } from 'preact';
import { Await, BasisBadge, type EventAnswer, files, formatCycles, formatPercent, MAIN, Meter } from '../../kit';
import { pipeColour, PipeLabel, type Report, selection, setup, t, useAnalysis, useRequest } from '../../kit';

function Pipes({ report: { schedules, run } }: { report: Report }): JSX.Element {
  const schedule = schedules.at(0);
  if (!schedule) return <p class="muted">{run?.stop_cause ?? t('This leaf has no timeline.')}</p>;
  return (
    <div class="stack" data-testid="task-pipes">
      <p class="row wrap">
        <span>{formatCycles(schedule.cycles)}</span>
        <BasisBadge basis={schedule.basis} />
      </p>
      <div class="tasks-pipes">
        {schedule.pipes.map(({ name, pipe, busy_max: busy }) => (
          <Fragment key={name}>
            <PipeLabel pipe={pipe}>{name}</PipeLabel>
            <Meter share={busy / schedule.cycles} colour={pipeColour(pipe)} />
            <span>{formatPercent(busy / schedule.cycles)}</span>
          </Fragment>
        ))}
      </div>
      {run?.stop_cause && <p class="muted small">{run.stop_cause}</p>}
    </div>
  );
}

export const isTaskSelected = (): boolean =>
  selection.value.event !== undefined && (selection.value.analysis ?? MAIN) === MAIN;

export function Inside(): JSX.Element | null {
  const { schedule, event } = selection.value;
  const { data: details } = useRequest<EventAnswer>({ query: 'event', schedule, event });
  const opens = details?.opens;
  const inside = useAnalysis('tasks.inside', opens && { files: files.value, setup: { ...setup.value, ...opens } });
  if (!details) return null;
  if (!opens) return <p class="muted">{t('The open files hold neither this task’s leaf nor its .o file.')}</p>;
  return <Await loaded={inside}>{({ report }) => <Pipes report={report} />}</Await>;
}
