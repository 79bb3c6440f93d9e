// The memories in the order that data passes them, and the arrows between them and the pipes above.
// Global memory stands at both ends: reads leave the left one, and writes reach the right one.
import type { JSX } from 'preact';
import { formatBytes, pipeColour, t } from '../../kit';
import type { CoreState, PipeState, Region } from './types';

const USUAL_PATHS: Record<string, { reads: string[]; writes: string[] } | undefined> = {
  MTE2: { reads: ['GM'], writes: ['L1', 'UB'] },
  MTE1: { reads: ['L1'], writes: ['L0A', 'L0B'] },
  CUBE: { reads: ['L0A', 'L0B'], writes: ['L0C'] },
  FIXP: { reads: ['L0C'], writes: ['GM'] },
  VECTOR: { reads: ['UB'], writes: ['UB'] },
  MTE3: { reads: ['UB'], writes: ['GM'] },
};
const ARROW_HEIGHT = 22;

interface Box {
  name: string;
  bytes?: number;
  /** Percentages of the diagram's width. */
  left: number;
  width: number;
}

interface Access extends Region {
  pipe: string;
}

function boxesOf({ memories }: CoreState): Box[] {
  const edge = memories.length > 1 ? 12 : 20;
  const width = (100 - 2 * edge) / memories.length;
  const onChip = memories.map((memory, index) => ({ ...memory, left: edge + index * width, width }));
  return [{ name: 'GM', left: 0, width: edge }, ...onChip, { name: 'GM', left: 100 - edge, width: edge }];
}

function boxFor(boxes: Box[], memory: string, writes: boolean): Box | undefined {
  return memory === 'GM' && writes ? boxes.at(-1) : boxes.find(({ name }) => name === memory);
}

function Arrows({ pipes, boxes, accesses }: { pipes: PipeState[]; boxes: Box[]; accesses: Access[] }): JSX.Element {
  const arrow = (
    pipe: string,
    column: number,
    memory: string,
    writes: boolean,
    isLive: boolean,
  ): JSX.Element | null => {
    const box = boxFor(boxes, memory, writes);
    if (!box) return null;
    const atPipe = ((column + (writes ? 0.7 : 0.3)) / pipes.length) * 100;
    const atBox = Math.min(box.left + box.width * 0.8, Math.max(box.left + box.width * 0.2, atPipe));
    const ends = [
      [`${atBox}%`, ARROW_HEIGHT - 2],
      [`${atPipe}%`, 2],
    ];
    const [[x1, y1], [x2, y2]] = writes ? ends.reverse() : ends;
    return (
      <line
        key={`${pipe} ${memory} ${writes}`}
        {...{ x1, y1, x2, y2 }}
        class={isLive ? 'is-live' : undefined}
        style={isLive ? { stroke: pipeColour(pipe) } : undefined}
        marker-end="url(#core-arrow)"
      />
    );
  };
  return (
    <svg class="core-arrows" height={ARROW_HEIGHT} aria-hidden="true">
      <marker
        id="core-arrow"
        markerUnits="userSpaceOnUse"
        markerWidth="8"
        markerHeight="8"
        refX="6"
        refY="4"
        orient="auto"
      >
        <path d="M0 0 8 4 0 8z" />
      </marker>
      {pipes.flatMap(({ name }, column) =>
        [false, true].flatMap((writes) => {
          const live = accesses
            .filter((each) => each.pipe === name && each.writes === writes)
            .map((each) => each.memory);
          const memories = new Set([...(USUAL_PATHS[name]?.[writes ? 'writes' : 'reads'] ?? []), ...live]);
          return [...memories].map((memory) => arrow(name, column, memory, writes, live.includes(memory)));
        }),
      )}
    </svg>
  );
}

function describe({ pipe, writes, bytes, memory, place, mark }: Access): string {
  const values = { pipe, size: formatBytes(bytes), place: `${memory} ${place}${mark ? '?' : ''}` };
  return writes ? t('{pipe} writes {size} at {place}', values) : t('{pipe} reads {size} at {place}', values);
}

function Memory({ box: { name, bytes, width }, accesses }: { box: Box; accesses: Access[] }): JSX.Element {
  const share = (address: number): string => `${Math.min(100, (address / (bytes ?? 1)) * 100)}%`;
  return (
    <div class="core-memory" style={{ width: `${width}%` }} title={accesses.map(describe).join('\n')}>
      <div class="clip">
        <strong>{name}</strong> {bytes ? <span class="muted">{formatBytes(bytes)}</span> : undefined}
      </div>
      {bytes ? (
        <div class="core-bytes">
          {accesses.map(({ start, end, pipe, writes }, index) => (
            <span
              key={index}
              class={writes ? 'is-written' : undefined}
              style={{
                left: share(Number(start)),
                width: share(Number(end) - Number(start)),
                background: pipeColour(pipe),
              }}
            />
          ))}
        </div>
      ) : (
        <div class="core-place clip mono">{accesses[0]?.place}</div>
      )}
    </div>
  );
}

export function Memories({ state, pipes }: { state: CoreState; pipes: PipeState[] }): JSX.Element {
  const boxes = boxesOf(state);
  const accesses = pipes.flatMap(({ name: pipe, ops }) =>
    ops.flatMap(({ regions = [] }) => regions.map((region) => ({ ...region, pipe }))),
  );
  return (
    <>
      <Arrows pipes={pipes} boxes={boxes} accesses={accesses} />
      <div class="core-memories">
        {boxes.map((box, index) => (
          <Memory
            key={index}
            box={box}
            accesses={accesses.filter((each) => boxFor(boxes, each.memory, each.writes) === box)}
          />
        ))}
      </div>
      <p class="visually-hidden">{accesses.map(describe).join('. ')}</p>
    </>
  );
}
