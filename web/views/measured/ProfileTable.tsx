// One table of the profile, a page at a time. The engine sorts and filters.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Empty, Icon, Pager, SearchInput, select, selection, t, useRequest } from '../../kit';
import { pickOperator } from './operators';
import type { TableAnswer } from './types';

const PAGE_ROWS = 200;
const NUMBER = new Intl.NumberFormat('en-US', { maximumFractionDigits: 6 });
const IDENTIFIER = /(^|[ _])(id|pid|addr)$/i;

interface Order {
  sort?: string;
  descending?: boolean;
}

function cellText(cell: string | number | null, column: string): string {
  if (typeof cell !== 'number') return cell ?? '–';
  return IDENTIFIER.test(column) ? String(cell) : NUMBER.format(cell);
}

function Grid({
  table,
  order,
  onOrder,
}: {
  table: TableAnswer;
  order: Order;
  onOrder(order: Order): void;
}): JSX.Element {
  const { columns, rows } = table;
  const classes = columns.map((_, index) =>
    rows.some(({ cells }) => typeof cells[index] === 'number') ? 'numeric' : undefined,
  );
  const pickable = ({
    address,
    opens,
  }: TableAnswer['rows'][number]): JSX.HTMLAttributes<HTMLTableRowElement> | undefined => {
    if (address === undefined && !opens) return undefined;
    const pick = (): void => (opens ? void pickOperator(opens) : select({ address }));
    return {
      tabIndex: 0,
      'aria-current': !opens && selection.value.address === address,
      onClick: pick,
      onKeyDown: ({ key }) => key === 'Enter' && pick(),
    };
  };
  const heading = (column: string, index: number): JSX.Element => {
    const isSorted = order.sort === column;
    const sortBy = (): void =>
      onOrder({ sort: column, descending: isSorted ? !order.descending : classes[index] === 'numeric' });
    return (
      <th
        key={index}
        scope="col"
        class={classes[index]}
        aria-sort={isSorted ? (order.descending ? 'descending' : 'ascending') : undefined}
      >
        <button type="button" onClick={sortBy}>
          {column}
          {isSorted && <Icon name={order.descending ? 'down' : 'up'} size={12} />}
        </button>
      </th>
    );
  };
  return (
    <table class="table measured-grid" aria-label={table.title}>
      <thead>
        <tr>{columns.map(heading)}</tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <tr key={position} {...pickable(row)}>
            {row.cells.map((cell, index) => (
              <td key={index} class={classes[index]}>
                {cellText(cell, columns[index])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Its tools join the toolbar that comes before it. */
export function ProfileTable({ index }: { index: number }): JSX.Element {
  const [view, setView] = useState<Order & { first: number; filter: string }>({ first: 0, filter: '' });
  const loaded = useRequest<TableAnswer>({ query: 'measured_table', table: index, count: PAGE_ROWS, ...view });
  return (
    <>
      <div class="toolbar measured-tools">
        <SearchInput
          label={t('Filter rows')}
          value={view.filter}
          onChange={(filter) => setView({ ...view, first: 0, filter })}
        />
        <span class="grow clip muted" title={loaded.data?.note}>
          {loaded.data?.note}
        </span>
        <Pager
          step={PAGE_ROWS}
          first={view.first}
          total={loaded.data?.total ?? 0}
          onChange={(first) => setView({ ...view, first })}
        />
      </div>
      <Await loaded={loaded}>
        {(table) =>
          table.total === 0 ? (
            <Empty>{view.filter ? t('No row holds that text.') : t('This table has no rows.')}</Empty>
          ) : (
            <div class="scroll">
              <Grid table={table} order={view} onOrder={(order) => setView({ ...view, ...order, first: 0 })} />
            </div>
          )
        }
      </Await>
    </>
  );
}
