import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Badge, Checkbox, type Column, Empty, Pager, type Report, SearchInput, Select, select } from '../../kit';
import { t, Table, type TimeSource, useRequest, viewState } from '../../kit';
import { CoreLabel, figure, isSelected, Opener, PAGE_ROWS } from './parts';
import type { Page, TaskRow } from './types';

const view = viewState('tasks.table', { sort: 'start', filter: '', critical: false });

function columnsFor(sources: TimeSource[]): Column<TaskRow>[] {
  return [
    { title: t('Task'), cell: ({ id }) => <span class="mono">{id}</span> },
    {
      title: t('Leaf'),
      cell: ({ leaf, label, opens, critical }) => (
        <span class="row">
          <Opener opens={opens}>{leaf}</Opener>
          {label && label !== leaf && <span class="muted">{label}</span>}
          {critical && <Badge title={t('On the critical path')}>{t('critical')}</Badge>}
        </span>
      ),
    },
    { title: t('Core'), cell: ({ core }) => <CoreLabel core={core} /> },
    { title: t('Start'), numeric: true, cell: ({ start }) => figure(start) },
    { title: t('Waited'), numeric: true, cell: ({ waited }) => figure(waited) },
    { title: t('Cycles'), numeric: true, cell: ({ cycles }) => figure(cycles) },
    { title: t('Source of its time'), cell: ({ source }) => sources.find(({ name }) => name === source)?.words },
    { title: t('Successors'), numeric: true, cell: ({ successors }) => figure(successors) },
  ];
}

export function TaskTable({ report }: { report: Report }): JSX.Element {
  const [first, setFirst] = useState(0);
  const loaded = useRequest<Page<TaskRow>>({ query: 'task_table', ...view.value, first, count: PAGE_ROWS });
  const change = (changes: Partial<typeof view.value>): void => {
    view.value = { ...view.value, ...changes };
    setFirst(0);
  };
  const orders = [
    { value: 'start', label: t('By start') },
    { value: 'cycles', label: t('Longest first') },
    { value: 'waited', label: t('Longest wait first') },
    { value: 'file', label: t('As in the file') },
  ];
  return (
    <div class="fill">
      <div class="toolbar wrap">
        <SearchInput label={t('Task id or name')} value={view.value.filter} onChange={(filter) => change({ filter })} />
        <Select label={t('Order')} value={view.value.sort} options={orders} onChange={(sort) => change({ sort })} />
        <Checkbox
          label={t('Critical path only')}
          checked={view.value.critical}
          onChange={(critical) => change({ critical })}
        />
        <span class="grow" />
        <Pager step={PAGE_ROWS} first={first} total={loaded.data?.total ?? 0} onChange={setFirst} />
      </div>
      <Await loaded={loaded}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>{t('No task matches.')}</Empty>
          ) : (
            <div class="scroll tasks-table">
              <Table
                label={t('Tasks')}
                rows={rows}
                columns={columnsFor(report.tasks?.time_sources ?? [])}
                onPick={({ event }) => select({ event })}
                isPicked={({ event }) => isSelected(event)}
              />
            </div>
          )
        }
      </Await>
    </div>
  );
}
