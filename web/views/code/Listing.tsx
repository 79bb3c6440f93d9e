import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { applying, Await, type CodeSummary, Empty, formatCount, MAIN, Outlet, partsOf, type Report } from '../../kit';
import { Segmented, Select, select, type Selection, selection, t, viewState, VirtualList } from '../../kit';
import './code.css';
import { Heading, Line } from './Line';
import { type Filter, type Rows, useRows } from './rows';

const ROW_HEIGHT = 20;
const LONGEST_NAME = 80;

const chosenFilter = viewState<Filter>('code.filter', 'all');

type Functions = CodeSummary['functions'];

/** What was selected when the filter was chosen. The filter may hide that, but nothing that is selected later. */
let filteredSelection: Selection | undefined;

function chooseFilter(filter: Filter): void {
  filteredSelection = selection.peek();
  chosenFilter.value = filter;
}

function goTo(address: string): void {
  chosenFilter.value = 'all';
  select({ address });
}

function FunctionChoice({ functions, address }: { functions: Functions; address: number }): JSX.Element {
  const current = functions.find(
    (entry) => address >= Number(entry.address) && address < Number(entry.address) + entry.bytes,
  );
  const options = functions.map(({ name, title = name, address: value }) => ({
    value,
    label: title.slice(0, LONGEST_NAME),
  }));
  return <Select label={t('Function')} value={current?.address ?? ''} options={options} onChange={goTo} />;
}

function Summary({ code }: { code: CodeSummary }): JSX.Element {
  const [count, unknown] = [formatCount(code.instructions), formatCount(code.unknown)];
  return (
    <span class="code-summary">
      {code.unknown > 0
        ? t('{count} instructions, {unknown} of them unknown', { count, unknown })
        : t('{count} instructions', { count })}
    </span>
  );
}

function filtersFor(isTimed: boolean): { value: Filter; label: string }[] {
  return [
    { value: 'all', label: t('All') },
    { value: 'executed', label: t('Executed') },
    { value: 'pipes', label: t('Pipe work') },
    ...(isTimed ? [{ value: 'hottest' as const, label: t('Hottest first') }] : []),
  ];
}

function entryOf({ code, run }: Report): string | undefined {
  const kernel = run?.kernel;
  const functions = code?.functions ?? [];
  return (
    functions.find(({ name }) => name === kernel) ?? functions.find(({ name }) => kernel && name.includes(kernel))
  )?.address;
}

export function Listing({ report }: { report: Report }): JSX.Element {
  const hasRun = Boolean(report.run?.instructions);
  const isTimed = report.schedules.length > 0;
  const filters = hasRun ? filtersFor(isTimed) : [];
  const filter = filters.find(({ value }) => value === chosenFilter.value)?.value ?? 'all';
  const [addressInView, setAddressInView] = useState<string>();
  const { code } = report;
  return (
    <div class="code fill" data-has-run={hasRun} data-is-timed={isTimed}>
      <div class="toolbar code-toolbar">
        {hasRun && (
          <Segmented label={t('Instructions to list')} value={filter} options={filters} onChange={chooseFilter} />
        )}
        {code && code.functions.length > 1 && (
          <FunctionChoice functions={code.functions} address={Number(addressInView)} />
        )}
        <Outlet parts={applying(partsOf('codeTools'), report)} props={{ report }} />
      </div>
      <Heading>{code && <Summary code={code} />}</Heading>
      <Lines key={filter} report={report} filter={filter} onView={setAddressInView} />
    </div>
  );
}

function Lines({
  report,
  filter,
  onView,
}: {
  report: Report;
  filter: Filter;
  onView(address: string): void;
}): JSX.Element {
  const [shown, setShown] = useState([0, 0]);
  const loaded = useRows(filter, shown);
  const { analysis = MAIN, address } = selection.value;
  const isHidden =
    analysis === MAIN && address && loaded.data && !loaded.loading && loaded.data.rowOf(address) === undefined;
  useEffect(() => {
    if (isHidden && selection.peek() !== filteredSelection) chosenFilter.value = 'all';
  }, [isHidden, selection.value]);
  const marks = applying(partsOf('codeMarks'), report);
  const titleOf = (symbol?: string): string | undefined =>
    symbol && (report.code?.functions.find(({ name }) => name === symbol)?.title ?? symbol);
  const list = (rows: Rows): JSX.Element => {
    if (rows.count === 0) return <Empty>{t('There is no such instruction.')}</Empty>;
    const selected = rows.rowOf(analysis === MAIN ? address : undefined);
    const row = (index: number): JSX.Element => {
      const line = rows.lineAt(index);
      if (!line) return <span class="code-address">{loaded.loading ? '…' : '·'}</span>;
      return (
        <>
          <Line line={line} functionTitle={titleOf(line.function)} maxCycles={rows.maxCycles} />
          <Outlet parts={marks} props={{ report, line }} />
        </>
      );
    };
    const follow = (index: number): void => goTo(rows.lineAt(index)?.target ?? rows.addressAt(index));
    const onRange = (first: number, past: number): void => {
      setShown([first, past]);
      onView(rows.addressAt(selected !== undefined && selected >= first && selected < past ? selected : first));
    };
    return (
      <VirtualList
        class="code-lines"
        label={t('Instructions')}
        count={rows.count}
        rowHeight={ROW_HEIGHT}
        initial={filter === 'all' ? rows.rowOf(entryOf(report)) : 0}
        onSelect={(index) => select({ address: rows.addressAt(index) })}
        onActivate={follow}
        {...{ row, selected, onRange }}
      />
    );
  };
  return <Await loaded={loaded}>{list}</Await>;
}
