import type { JSX } from 'preact';
import { useCallback, useMemo } from 'preact/hooks';
import { Await, Button, Checkbox, Empty, formatAddress, formatBytes, formatCount, formatPercent } from '../../kit';
import { type MemoryUse, Meter, pipeColour, PipeLabel, type Report, Select, select, selection } from '../../kit';
import { showsZoom, type Span, t, timeWindow, useRequest, viewState, ZOOM } from '../../kit';
import { MemoryMap, OPACITY, type Patch } from './MemoryMap';
import type { BufferMapAnswer } from './types';

const chosenMemory = viewState('buffers.memory', '');
/** By memory. */
const chosenCores = viewState<Record<string, number | undefined>>('buffers.cores', {});
const firstCycle = viewState('buffers.from', 0);
const showsWhole = viewState('buffers.whole', false);

const mappedSchedule = (): string | undefined => (showsZoom.value ? ZOOM : undefined);

interface Access extends Patch {
  pipe: string;
  event: number;
  /** Of a transfer: its side in global memory, if that tensor is known. */
  place?: string;
}

function accessesOf({ columns, kinds, memories, pipes, tensor_places }: BufferMapAnswer, memory: string): Access[] {
  const places = new Map(tensor_places.map(({ event, place }) => [event, place]));
  const accesses: Access[] = [];
  columns.memory.forEach((space, index) => {
    if (memories[space] !== memory) return;
    const pipe = pipes[columns.pipe[index]];
    const [low, high, start, end] = [columns.low[index], columns.high[index], columns.start[index], columns.end[index]];
    accesses.push({
      low,
      high,
      start,
      end,
      pipe,
      colour: pipeColour(pipe),
      look: kinds[columns.kind[index]] as Patch['look'],
      event: columns.event[index],
      place: places.get(columns.event[index]),
    });
  });
  return accesses;
}

function describeOnChip({ look, pipe, low, high, start, end }: Access): string {
  const values = {
    pipe,
    size: formatBytes(high - low),
    address: formatAddress(low),
    start: formatCount(start),
    end: formatCount(end),
  };
  if (look === 'write') return t('{pipe} writes {size} at {address}, from cycle {start} to {end}', values);
  if (look === 'read') return t('{pipe} reads {size} at {address}, from cycle {start} to {end}', values);
  return t('{size} at {address} hold what {pipe} wrote, from cycle {start} to {end}', values);
}

const describe = (access: Access): string => [access.place, describeOnChip(access)].filter(Boolean).join(' · ');

function MemoryButton({ use, isChosen }: { use: MemoryUse; isChosen: boolean }): JSX.Element {
  const share = use.peak_bytes / use.capacity_bytes;
  const excess = use.top_bytes - use.capacity_bytes;
  const sizes = { used: formatBytes(use.peak_bytes), capacity: formatBytes(use.capacity_bytes) };
  return (
    <button
      type="button"
      class="buffers-memory"
      aria-pressed={isChosen}
      onClick={() => (chosenMemory.value = use.memory)}
    >
      <strong>{use.memory}</strong>
      <span class="muted">
        {use.is_lower_bound ? t('at least {used} of {capacity}', sizes) : t('{used} of {capacity}', sizes)}
      </span>
      <span>{formatPercent(share)}</span>
      <Meter share={share} colour={excess > 0 ? 'var(--error)' : undefined} />
      {excess > 0 && (
        <span class="buffers-excess">{t('Reaches {size} past the end', { size: formatBytes(excess) })}</span>
      )}
    </button>
  );
}

function Shades(): JSX.Element {
  const shades = [
    [OPACITY.write, t('written')],
    [OPACITY.read, t('read')],
    [OPACITY.held, t('held for a read')],
  ] as const;
  return (
    <span class="buffers-shades row grow muted">
      {shades.map(([opacity, text]) => (
        <span key={text} class="pipe">
          <span class="swatch" style={{ opacity }} />
          {text}
        </span>
      ))}
    </span>
  );
}

function CoreMap({ answer, use }: { answer: BufferMapAnswer; use: MemoryUse }): JSX.Element {
  const accesses = useMemo(() => accessesOf(answer, use.memory), [answer, use.memory]);
  const pipes = useMemo(() => [...new Set(accesses.map(({ pipe }) => pipe))], [accesses]);
  const schedule = mappedSchedule();
  const event = selection.value.schedule === schedule ? selection.value.event : undefined;
  const isPicked = useCallback((access: Access) => access.event === event && access.look !== 'held', [event]);
  const kind = answer.cores.find((other) => other.core === use.core)?.kind;
  const cores = answer.cores.filter((other) => !kind || other.kind === kind);
  const span: Span = timeWindow.value ?? [answer.from, answer.to];
  return (
    <div class="fill">
      <div class="toolbar">
        <Select
          label={t('Core')}
          value={String(answer.core)}
          options={cores.map((other) => ({ value: String(other.core), label: other.name }))}
          onChange={(next) => (chosenCores.value = { ...chosenCores.value, [use.memory]: Number(next) })}
        />
        {pipes.map((pipe) => (
          <PipeLabel key={pipe} pipe={pipe} />
        ))}
        <Shades />
        {answer.is_later && (
          <Button kind="quiet" onClick={() => (firstCycle.value = 0)}>
            {t('From the start')}
          </Button>
        )}
        {answer.is_cut && (
          <Button
            title={t('The map ends at cycle {cycle}, and the core works on.', { cycle: formatCount(answer.to) })}
            onClick={() => (firstCycle.value = answer.to)}
          >
            {t('Later')}
          </Button>
        )}
        <Checkbox
          label={t('Whole memory')}
          checked={showsWhole.value}
          onChange={(checked) => (showsWhole.value = checked)}
        />
      </div>
      {accesses.length === 0 ? (
        <Empty>{t('The timeline has no event of this core that touches {memory}.', { memory: use.memory })}</Empty>
      ) : (
        <MemoryMap
          label={t('Addresses of {memory} against cycles. The arrow keys step through the accesses.', {
            memory: use.memory,
          })}
          patches={accesses}
          top={Math.max(use.top_bytes, showsWhole.value ? use.capacity_bytes : 0)}
          capacity={use.capacity_bytes}
          window={span}
          describe={describe}
          isPicked={isPicked}
          onPick={(access) => select({ schedule, event: access.event })}
        />
      )}
    </div>
  );
}

export function BuffersTab({ report }: { report: Report }): JSX.Element {
  const uses = report.buffers ?? [];
  const use = uses.find(({ memory }) => memory === chosenMemory.value) ?? uses[0];
  const core = chosenCores.value[use.memory] ?? use.core;
  const loaded = useRequest<BufferMapAnswer>({
    query: 'buffer_map',
    schedule: mappedSchedule(),
    core,
    fallback_core: use.core,
    from: firstCycle.value,
  });
  return (
    <div class="buffers">
      <div class="buffers-list" role="group" aria-label={t('Peak use of each memory')}>
        {uses.map((other) => (
          <MemoryButton key={other.memory} use={other} isChosen={other === use} />
        ))}
      </div>
      <Await loaded={loaded}>{(answer) => <CoreMap answer={answer} use={use} />}</Await>
    </div>
  );
}
