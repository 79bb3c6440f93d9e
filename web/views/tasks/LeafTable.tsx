import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, drillInto, type Column, Empty, Pager, type Report, SearchInput, select, t, Table } from '../../kit';
import { useRequest } from '../../kit';
import { CoreLabel, figure, isSelected, Opener, PAGE_ROWS } from './parts';
import type { LeafRow, Page } from './types';

type Figure = 'tasks' | 'ops' | `${'measured' | 'kernel' | 'tile_op' | 'total' | 'critical'}_cycles`;

function Name({ leaf }: { leaf: LeafRow }): JSX.Element {
  return (
    <span class="row">
      <Opener opens={leaf.opens_kernel ?? leaf.opens_operations}>{leaf.name}</Opener>
      {leaf.opens_kernel && leaf.opens_operations && <Opener opens={leaf.opens_operations}>{t('tile ops')}</Opener>}
    </span>
  );
}

// A column with no figure in any row is left out.
function columnsFor(rows: LeafRow[], drills: boolean): Column<LeafRow>[] {
  const figures: [Figure, string][] = [
    ['tasks', t('Tasks')],
    ['ops', t('Operations')],
    ['measured_cycles', t('Measured mean')],
    ['kernel_cycles', t('Executed .o')],
    ['tile_op_cycles', t('Tile-op model')],
    ['total_cycles', t('All its tasks')],
    ['critical_cycles', t('On the critical path')],
  ];
  return [
    { title: t('Leaf'), cell: (leaf) => (drills ? <Name leaf={leaf} /> : leaf.name) },
    { title: t('Core'), cell: ({ core }) => <CoreLabel core={core} /> },
    ...figures
      .filter(([key]) => rows.some((row) => row[key] !== undefined))
      .map(([key, title]) => ({ title, numeric: true, cell: (row: LeafRow) => figure(row[key]) })),
  ];
}

export function LeafTable({ report: { tasks, graph } }: { report: Report }): JSX.Element {
  const [first, setFirst] = useState(0);
  const [filter, setFilter] = useState('');
  const loaded = useRequest<Page<LeafRow>>({ query: 'leaf_table', filter, first, count: PAGE_ROWS });
  const search = (text: string): void => {
    setFilter(text);
    setFirst(0);
  };
  // Inside a leaf, a row leads straight to another.
  const pick = ({ event, opens_operations: opens }: LeafRow): void => {
    if (graph) select({ event });
    else if (opens) void drillInto(opens);
  };
  return (
    <div class="fill">
      <div class="toolbar wrap">
        <SearchInput label={t('Leaf name')} value={filter} onChange={search} />
        <span class="tasks-status muted" data-testid="hit-rate">
          {graph && tasks
            ? t('Times are cycles. Function cache: {rate} hits; each leaf is costed once.', {
                rate: tasks.cache.hit_rate,
              })
            : t('Times are cycles. Pick a row to see its operations.')}
        </span>
        <Pager step={PAGE_ROWS} first={first} total={loaded.data?.total ?? 0} onChange={setFirst} />
      </div>
      <Await loaded={loaded}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty>{t('No leaf matches.')}</Empty>
          ) : (
            <div class="scroll tasks-table">
              <Table
                label={t('Leaves')}
                rows={rows}
                columns={columnsFor(rows, Boolean(graph))}
                onPick={pick}
                isPicked={({ id, event }) => (graph ? isSelected(event) : id === tasks?.leaf?.id)}
              />
            </div>
          )
        }
      </Await>
    </div>
  );
}
