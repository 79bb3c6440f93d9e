import type { JSX } from 'preact';
import { Button, NumberInput, plainOptions, RANGES, Select, t, Table, TextInput } from '../../kit';
import { ChoiceSelect } from './parts';
import { numbered, Remove, Section } from './Section';
import { addEntry, changeEntry, plan, removeEntry, unusedName } from './state';
import type { Buffer, Catalogue } from './types';

const MEMORIES = ['UB', 'L1', 'L0A', 'L0B', 'L0C'];

type BufferRow = Buffer & { index: number };

function Host({ buffer: { name, shares = '', memory = 'UB', index } }: { buffer: BufferRow }): JSX.Element {
  const earlier = plan.value.buffers.slice(0, index).filter((other) => (other.memory ?? 'UB') === memory);
  const names = [...new Set([...earlier.map((other) => other.name), shares])].filter(Boolean);
  return (
    <Select
      label={t('Buffer whose address {name} shares', { name })}
      value={shares}
      options={[{ value: '', label: '–' }, ...plainOptions(names)]}
      onChange={(host) => changeEntry('buffers', index, { shares: host || undefined })}
    />
  );
}

export function Buffers({ catalogue: { types } }: { catalogue: Catalogue }): JSX.Element {
  const { buffers } = plan.value;
  const change = ({ index }: BufferRow, changes: Partial<Buffer>): void => changeEntry('buffers', index, changes);
  const add = (): void =>
    addEntry('buffers', {
      shape: '1024',
      ...buffers.at(-1),
      shares: undefined,
      name: unusedName(buffers, ['tmp']),
      depth: 1,
    });
  return (
    <Section
      title={t('Queues and buffers')}
      action={
        <Button kind="quiet" icon="plus" onClick={add}>
          {t('Add a buffer')}
        </Button>
      }
    >
      {buffers.length > 0 && (
        <Table
          label={t('Queues and buffers')}
          rows={numbered(buffers)}
          columns={[
            {
              title: t('Name'),
              cell: (row) => (
                <TextInput
                  class="mono tiling-short"
                  label={t('Name of buffer {number}', { number: row.index + 1 })}
                  value={row.name}
                  onChange={(name) => change(row, { name })}
                />
              ),
            },
            {
              title: t('Shape'),
              cell: (row) => (
                <TextInput
                  class="mono tiling-wide"
                  label={t('Shape of {name}', { name: row.name })}
                  value={row.shape}
                  onChange={(shape) => change(row, { shape })}
                />
              ),
            },
            {
              title: t('Type'),
              cell: (row) => (
                <ChoiceSelect
                  label={t('Type of {name}', { name: row.name })}
                  value={row.type ?? 'half'}
                  choices={types}
                  onChange={(type) => change(row, { type })}
                />
              ),
            },
            {
              title: t('Depth'),
              cell: (row) => (
                <NumberInput
                  class="tiling-short"
                  {...RANGES.queueDepth}
                  label={t('Depth of {name}', { name: row.name })}
                  value={row.depth ?? 1}
                  onChange={(depth) => change(row, { depth })}
                />
              ),
            },
            {
              title: t('Memory'),
              cell: (row) => (
                <ChoiceSelect
                  label={t('Memory of {name}', { name: row.name })}
                  value={row.memory ?? 'UB'}
                  choices={MEMORIES}
                  onChange={(memory) => change(row, { memory, shares: undefined })}
                />
              ),
            },
            { title: t('Shares'), cell: (row) => <Host buffer={row} /> },
            {
              title: t('Pad'),
              cell: (row) => (
                <input
                  type="checkbox"
                  title={t('Pad the rows of {name} to 32 bytes', { name: row.name })}
                  aria-label={t('Pad the rows of {name} to 32 bytes', { name: row.name })}
                  checked={row.pad_rows === true}
                  onChange={(event) => change(row, { pad_rows: event.currentTarget.checked })}
                />
              ),
            },
            {
              title: t('Remove'),
              cell: (row) => <Remove name={row.name} onClick={() => removeEntry('buffers', row.index)} />,
            },
          ]}
        />
      )}
    </Section>
  );
}
