// Where a task graph's time goes, and what would shorten it.
import type { JSX } from 'preact';
import { BasisBadge, type Column, formatCount, formatCycles, formatPercent, Meter, type Report } from '../../kit';
import { select, type SpeedUp, t, Table, type TaskUse } from '../../kit';
import { CoreLabel, isSelected } from './parts';

function Share(props: { name: JSX.Element | string; share: number; text: string }): JSX.Element {
  return (
    <>
      <span>{props.name}</span>
      <Meter share={props.share} />
      <span>{formatPercent(props.share || 0)}</span>
      <span class="muted">{props.text}</span>
    </>
  );
}

function RunningAndWaiting({ running, waiting }: { running: number; waiting: number }): JSX.Element {
  return (
    <>
      <Share name={t('Running')} share={running / (running + waiting)} text={formatCycles(running)} />
      <Share name={t('Waiting')} share={waiting / (running + waiting)} text={formatCycles(waiting)} />
    </>
  );
}

function Shares({ use }: { use: TaskUse }): JSX.Element {
  const { critical_path: path, waiting_cycles: waiting } = use;
  return (
    <section class="tasks-shares">
      <h3>
        {t('Critical path: {count} tasks', { count: formatCount(path.tasks) })} <BasisBadge basis={use.basis} />
      </h3>
      <RunningAndWaiting running={path.running_cycles} waiting={path.waiting_cycles} />
      {waiting !== undefined && (
        <>
          <h3>{t('All tasks, once ready')}</h3>
          <RunningAndWaiting running={use.running_cycles} waiting={waiting} />
        </>
      )}
      <h3>{t('Time for which the cores are busy')}</h3>
      {use.cores.map(({ kind, busy_share: share, used, count }) => (
        <Share
          key={kind}
          name={<CoreLabel core={kind} />}
          share={share}
          text={t('{used} of {count} cores used', { used, count })}
        />
      ))}
    </section>
  );
}

function SpeedUps({ rows, cycles }: { rows: SpeedUp[]; cycles: number }): JSX.Element {
  const columns: Column<SpeedUp>[] = [
    { title: t('What'), cell: ({ leaf, task }) => (task ? t('task {task} of {leaf}', { task, leaf }) : leaf) },
    { title: t('Tasks'), numeric: true, cell: ({ tasks }) => formatCount(tasks) },
    { title: t('Cycles saved'), numeric: true, cell: ({ gain_cycles: gain }) => formatCount(gain) },
    { title: t('Percent'), numeric: true, cell: ({ gain_cycles: gain }) => formatPercent(gain / cycles) },
  ];
  return (
    <section class="tasks-speed-ups tasks-table">
      <h3>
        {t('If it took half as long')} <BasisBadge basis="modelled" />
      </h3>
      <Table
        label={t('If it took half as long')}
        rows={rows}
        columns={columns}
        onPick={({ event }) => select({ event })}
        isPicked={({ event }) => isSelected(event)}
      />
    </section>
  );
}

export function Overview({ report: { tasks } }: { report: Report }): JSX.Element | null {
  if (!tasks?.use) return null;
  return (
    <div class="pad tasks-overview" tabIndex={0} role="group" aria-label={t('Overview')}>
      <Shares use={tasks.use} />
      {tasks.speed_ups?.length ? <SpeedUps rows={tasks.speed_ups} cycles={tasks.use.cycles} /> : undefined}
    </div>
  );
}

/** The task graph's line of the verdict. */
export function Summary({ report: { graph, tasks } }: { report: Report }): JSX.Element | null {
  if (!graph || !tasks) return null;
  const ideal = tasks.cycles_without_overhead;
  const sources = (tasks.time_sources ?? [])
    .filter((source) => source.tasks > 0)
    .map(({ words, tasks: count }) => `${words} (${formatCount(count)})`);
  const facts = [
    t('{tasks} tasks, {edges} edges', { tasks: formatCount(graph.tasks), edges: formatCount(graph.edges) }),
    sources.length > 0 && t('task times: {sources}', { sources: sources.join(', ') }),
    ideal ? t('{count} cycles with no scheduler overhead', { count: formatCount(ideal) }) : '',
  ];
  const text = facts.filter(Boolean).join(' · ');
  return (
    <p class="clip small" data-testid="task-summary" title={text}>
      {text}
    </p>
  );
}
