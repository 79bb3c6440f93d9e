import type { ComponentChildren, JSX } from 'preact';

export interface Column<Row> {
  title: string;
  cell(row: Row): ComponentChildren;
  numeric?: boolean;
}

interface Props<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** What a row shows in place of all its cells but the first, if anything. */
  instead?(row: Row): ComponentChildren;
  onPick?(row: Row): void;
  isPicked?(row: Row): boolean;
}

/** For up to some hundreds of rows; VirtualList takes more. */
export function Table<Row>({ label, columns, rows, instead, onPick, isPicked }: Props<Row>): JSX.Element {
  const classOf = (column: Column<Row>): string | undefined => (column.numeric ? 'numeric' : undefined);
  const pickable = (row: Row): JSX.HTMLAttributes<HTMLTableRowElement> | undefined =>
    onPick && {
      tabIndex: 0,
      'aria-current': isPicked?.(row),
      onClick: () => onPick(row),
      onKeyDown: (event) => event.key === 'Enter' && event.target === event.currentTarget && onPick(row),
    };
  const cells = (row: Row): JSX.Element => {
    const other = instead?.(row);
    return (
      <>
        {(other ? columns.slice(0, 1) : columns).map((column, index) => (
          <td key={index} class={classOf(column)}>
            {column.cell(row)}
          </td>
        ))}
        {other && <td colSpan={columns.length - 1}>{other}</td>}
      </>
    );
  };
  return (
    <table class="table" aria-label={label}>
      <thead>
        <tr>
          {columns.map((column, index) => (
            <th key={index} scope="col" class={classOf(column)}>
              {column.title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, rowIndex) => (
          <tr key={rowIndex} {...pickable(row)}>
            {cells(row)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
