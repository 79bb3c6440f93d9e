// The instructions, a row for each four bytes. Only those near the rows in view are fetched.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { Await, type CodeAnswer, type CodeSummary, formatAddress, formatCount, MAIN, type Report } from '../../kit';
import { Select, select, selection, t, useRequest, VirtualList } from '../../kit';
import { applying, partsOf } from '../../shell/plugins';
import { Slot } from '../../shell/Slot';
import './code.css';
import { Heading, Line } from './Line';

const SLOT_BYTES = 4;
const BLOCK_SLOTS = 128;
const LONGEST_NAME = 80;

type Functions = CodeSummary['functions'];

function FunctionChoice({ functions, address }: { functions: Functions; address: number }): JSX.Element {
  const current = functions.find(
    (entry) => address >= Number(entry.address) && address < Number(entry.address) + entry.bytes,
  );
  const options = functions.map(({ name, address: value }) => ({ value, label: name.slice(0, LONGEST_NAME) }));
  return (
    <Select
      label={t('Function')}
      value={current?.address ?? ''}
      options={options}
      onChange={(to) => select({ address: to })}
    />
  );
}

function Summary({ code }: { code: CodeSummary }): JSX.Element {
  const [count, unknown] = [formatCount(code.instructions), formatCount(code.unknown)];
  return (
    <span class="muted code-summary">
      {code.unknown > 0
        ? t('{count} instructions, {unknown} of them unknown', { count, unknown })
        : t('{count} instructions', { count })}
    </span>
  );
}

function entryOf({ code, run }: Report): string | undefined {
  const kernel = run?.kernel;
  const functions = code?.functions ?? [];
  return (
    functions.find(({ name }) => name === kernel) ?? functions.find(({ name }) => kernel && name.startsWith(kernel))
  )?.address;
}

export function Listing({ report }: { report: Report }): JSX.Element {
  const [[firstShown, pastShown], setShown] = useState([0, 0]);
  const first = Math.max(0, Math.floor(firstShown / BLOCK_SLOTS) - 1) * BLOCK_SLOTS;
  const count = (Math.ceil(pastShown / BLOCK_SLOTS) + 1) * BLOCK_SLOTS - first;
  const loaded = useRequest<CodeAnswer>({ query: 'code', first, count });
  const lines = useMemo(() => new Map(loaded.data?.lines.map((line) => [line.slot, line])), [loaded.data]);
  const base = Number(loaded.data?.base ?? 0);
  const slotOf = (address: string | undefined): number | undefined => {
    const slot = Math.floor((Number(address) - base) / SLOT_BYTES);
    return slot >= 0 && slot < (loaded.data?.slots ?? 0) ? slot : undefined;
  };
  const { analysis = MAIN, address } = selection.value;
  const selected = slotOf(analysis === MAIN ? address : undefined);
  const marks = applying(partsOf('codeMarks'), report);
  const row = (slot: number): JSX.Element => {
    const line = lines.get(slot);
    if (!line) return <span class="code-address">{loaded.loading ? '…' : '·'}</span>;
    return (
      <>
        <Line line={line} mostCycles={loaded.data?.most_cycles ?? 0} />
        <Slot parts={marks} props={{ report, line }} />
      </>
    );
  };
  const follow = (slot: number): void => {
    const target = lines.get(slot)?.target;
    if (target) select({ address: target });
  };
  const slotInView = selected !== undefined && selected >= firstShown && selected < pastShown ? selected : firstShown;
  return (
    <div class="fill">
      <div class="toolbar code-toolbar">
        {report.code && report.code.functions.length > 1 && (
          <FunctionChoice functions={report.code.functions} address={base + slotInView * SLOT_BYTES} />
        )}
        <Slot parts={applying(partsOf('codeTools'), report)} props={{ report }} />
        {report.code && <Summary code={report.code} />}
      </div>
      <Heading />
      <Await loaded={loaded}>
        {({ slots }) => (
          <VirtualList
            class="code-lines"
            label={t('Instructions')}
            count={slots}
            rowHeight={20}
            row={row}
            selected={selected}
            initial={slotOf(entryOf(report))}
            onSelect={(slot) => select({ address: formatAddress(base + slot * SLOT_BYTES) })}
            onActivate={follow}
            onRange={(from, to) => setShown([from, to])}
          />
        )}
      </Await>
    </div>
  );
}
