// The sub-kernels in order. Open kernels can be moved, added and put on streams; a file's can be given times.
import type { JSX } from 'preact';
import { analysis, Badge, BasisBadge, Button, type Column, type Fusion, NumberInput, Select, select } from '../../kit';
import { RANGES, type SubKernel, type SubKernelSetup, t, Table } from '../../kit';
import { changeFusion, fusionSetup } from './state';

type Row = SubKernel & { index: number };

function entriesOf({ origin, kernels }: Fusion): SubKernelSetup[] {
  return kernels.map(({ subject }, index) => {
    const entry = fusionSetup().kernels?.[index];
    return {
      ...(origin === 'kernels' && { kernel: subject }),
      ...(typeof entry === 'string' ? { kernel: entry } : entry),
    };
  });
}

const openKernels = (): { value: string; label: string }[] =>
  (analysis.value?.contents.subjects ?? [])
    .filter(({ kind }) => kind === 'kernel')
    .map(({ id, title }) => ({ value: id, label: title }));

function Order({ entries, row: { index, title } }: { entries: SubKernelSetup[]; row: Row }): JSX.Element {
  const others = entries.filter((_, at) => at !== index);
  const moveTo = (place: number): unknown =>
    changeFusion({ kernels: [...others.slice(0, place), entries[index], ...others.slice(place)] });
  return (
    <span class="fusion-order">
      <Button
        kind="quiet"
        icon="up"
        label={t('Move {name} up', { name: title })}
        disabled={index === 0}
        onClick={() => moveTo(index - 1)}
      />
      <Button
        kind="quiet"
        icon="down"
        label={t('Move {name} down', { name: title })}
        disabled={index === others.length}
        onClick={() => moveTo(index + 1)}
      />
      <Button
        kind="quiet"
        icon="close"
        label={t('Remove {name}', { name: title })}
        disabled={others.length === 0}
        onClick={() => changeFusion({ kernels: others })}
      />
    </span>
  );
}

function columnsFor(fusion: Fusion): Column<Row>[] {
  const entries = entriesOf(fusion);
  const change = ({ index }: Row, changes: SubKernelSetup): unknown =>
    changeFusion({ kernels: entries.map((entry, at) => (at === index ? { ...entry, ...changes } : entry)) });
  const isEditable = fusion.origin === 'kernels';
  const code: Column<Row> = {
    title: t('Its code'),
    cell: (row) => (
      <Select
        label={t('Code of {name}', { name: row.title })}
        value={row.subject ?? ''}
        options={[{ value: '', label: t('by its name') }, ...openKernels()]}
        onChange={(kernel) => change(row, { kernel: kernel || undefined })}
      />
    ),
  };
  return [
    {
      title: t('Sub-kernel'),
      cell: ({ title, event }) => (
        <Button kind="link" onClick={() => select({ event })}>
          {title}
        </Button>
      ),
    },
    { title: t('Cube cores'), numeric: true, cell: (row) => row.cube_cores },
    { title: t('Vector cores'), numeric: true, cell: (row) => row.vector_cores },
    {
      title: t('Stream'),
      numeric: true,
      cell: (row) =>
        isEditable ? (
          <NumberInput
            label={t('Stream of {name}', { name: row.title })}
            {...RANGES.stream}
            value={row.stream}
            onChange={(stream) => change(row, { stream })}
          />
        ) : (
          row.stream
        ),
    },
    {
      title: t('Time in µs'),
      cell: (row) => (
        <span class="row">
          <NumberInput
            {...RANGES.microseconds}
            label={t('Time of {name} in µs', { name: row.title })}
            value={row.microseconds}
            onChange={(microseconds) => change(row, { microseconds })}
          />
          {row.basis === 'given' ? (
            <Badge title={t('Clear the field to go back')}>{t('given')}</Badge>
          ) : (
            <BasisBadge basis={row.basis} />
          )}
        </span>
      ),
    },
    ...(isEditable
      ? [{ title: t('Order'), cell: (row: Row) => <Order entries={entries} row={row} /> }]
      : openKernels().length > 0
        ? [code]
        : []),
  ];
}

export function KernelsTab({ fusion }: { fusion: Fusion }): JSX.Element {
  return (
    <div class="scroll fusion-kernels">
      <Table
        label={t('Sub-kernels')}
        rows={fusion.kernels.map((kernel, index) => ({ ...kernel, index }))}
        columns={columnsFor(fusion)}
      />
      {fusion.origin === 'kernels' && (
        <div class="row pad">
          <Select
            key={fusion.kernels.length}
            label={t('Add a kernel')}
            value=""
            options={[{ value: '', label: t('Add a kernel…') }, ...openKernels()]}
            onChange={(kernel) => changeFusion({ kernels: [...entriesOf(fusion), { kernel }] })}
          />
          <span class="muted">{t('Each kernel needs the one before it on its stream.')}</span>
        </div>
      )}
    </div>
  );
}
