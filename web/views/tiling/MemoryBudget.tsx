// One memory as a bar from address 0, with what does not fit drawn past its end.
import type { JSX } from 'preact';
import { formatCount, formatPercent, t, Table } from '../../kit';
import type { Memory, Part } from './types';

const BUFFER_SHADES = 3;
const CHARACTERS_IN_BAR = 70;

const classOf = ({ kind }: Part, index: number): string => `tiling-${kind} tiling-shade-${index % BUFFER_SHADES}`;

function Bar({ memory: { name, capacity, used, over, parts, verdict } }: { memory: Memory }): JSX.Element {
  const share = (bytes: number): string => `${(100 * bytes) / Math.max(capacity, used)}%`;
  const hasRoomForName = (part: Part): boolean =>
    (CHARACTERS_IN_BAR * part.bytes) / part.copies / Math.max(capacity, used) > part.name.length;
  return (
    <div class="tiling-bar" role="img" aria-label={verdict} data-memory={name}>
      {parts.map(
        (part, index) =>
          part.bytes > 0 && (
            <div
              key={index}
              class={`tiling-part ${classOf(part, index)} ${part.shares ? 'tiling-shared' : ''}`}
              style={{ left: share(part.offset), width: share(part.bytes) }}
              title={t('{name}: {bytes} bytes', { name: part.name, bytes: formatCount(part.bytes) })}
            >
              {Array.from({ length: part.copies }, (_, copy) => (
                <span key={copy}>{hasRoomForName(part) && part.name}</span>
              ))}
            </div>
          ),
      )}
      {over > 0 && <div class="tiling-over" style={{ left: share(capacity) }} />}
    </div>
  );
}

export function MemoryBudget({ memory }: { memory: Memory }): JSX.Element {
  const { name, capacity, used, over, parts } = memory;
  const isInUse = parts.some(({ kind }) => kind !== 'reserved');
  return (
    <div class={isInUse ? 'stack tiling-memory' : 'stack tiling-memory tiling-unused'}>
      <div class="row">
        <h3>{name}</h3>
        <span class="muted grow">
          {t('{used} of {capacity} bytes', { used: formatCount(used), capacity: formatCount(capacity) })}
        </span>
        {over > 0 && <strong class="tiling-excess">{t('over by {bytes} bytes', { bytes: formatCount(over) })}</strong>}
        {isInUse && <span>{formatPercent(used / capacity)}</span>}
      </div>
      <Bar memory={memory} />
      {isInUse && (
        <Table
          label={t('Parts of {memory}', { memory: name })}
          rows={parts}
          columns={[
            {
              title: t('Part'),
              cell: (part) => (
                <span class="pipe">
                  <span class={`swatch ${classOf(part, parts.indexOf(part))}`} />
                  {part.name}
                </span>
              ),
            },
            {
              title: t('What it is'),
              cell: ({ detail, shares }) => (
                <span class="muted">
                  {shares ? t('{detail}, at the address of {name}', { detail, name: shares }) : detail}
                </span>
              ),
            },
            { title: t('Bytes'), numeric: true, cell: ({ bytes }) => formatCount(bytes) },
          ]}
        />
      )}
    </div>
  );
}
