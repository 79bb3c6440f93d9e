import type { ComponentChildren, JSX } from 'preact';
import { Button, formatCount, Select, t, Table } from '../../kit';
import { ApiOptions, Remarks, sizesInWords, TextInput, WordSelect } from './parts';
import { addEntry, changeEntry, plan, removeEntry, unusedName } from './state';
import type { Budget, Buffer, Calculator, Catalogue, Solution } from './types';

const MEMORIES = ['UB', 'L1', 'L0A', 'L0B', 'L0C'];

const numbered = <Entry,>(entries: Entry[]): (Entry & { index: number })[] =>
  entries.map((entry, index) => ({ ...entry, index }));

function Section(props: { title: string; action: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card stack tiling-editor" aria-label={props.title}>
      <div class="row">
        <h2 class="grow">{props.title}</h2>
        {props.action}
      </div>
      {props.children}
    </section>
  );
}

function Remove({ name, onClick }: { name: string; onClick(): void }): JSX.Element {
  return <Button kind="quiet" icon="close" label={t('Remove {name}', { name })} onClick={onClick} />;
}

function Largest({ solution, index }: { solution?: Solution; index: number }): JSX.Element | null {
  if (!solution) return null;
  const { variable, largest, limit } = solution;
  return (
    <span class="row" data-testid={`largest-${variable}`}>
      {largest !== undefined && (
        <Button
          title={t('Set {name} to {value}', { name: variable, value: largest })}
          onClick={() => changeEntry('variables', index, { value: largest })}
        >
          {formatCount(largest)}
        </Button>
      )}
      <span class="muted small">{limit}</span>
    </span>
  );
}

export function Variables({ budget }: { budget?: Budget }): JSX.Element {
  const { variables } = plan.value;
  const solutionOf = (name: string): Solution | undefined =>
    budget?.solutions.find(({ variable }) => variable === name);
  const add = (): void => addEntry('variables', { name: unusedName(variables, ['M', 'N', 'K']), value: 64 });
  return (
    <Section
      title={t('Tile variables')}
      action={
        <Button kind="quiet" icon="plus" onClick={add}>
          {t('Add a variable')}
        </Button>
      }
    >
      {variables.length > 0 && (
        <Table
          label={t('Tile variables')}
          rows={numbered(variables)}
          columns={[
            {
              title: t('Name'),
              cell: ({ name, index }) => (
                <TextInput
                  class="mono tiling-short"
                  label={t('Name of variable {number}', { number: index + 1 })}
                  value={name}
                  onChange={(next) => changeEntry('variables', index, { name: next })}
                />
              ),
            },
            {
              title: t('Value'),
              cell: ({ name, value, index }) => (
                <TextInput
                  class="tiling-number"
                  type="number"
                  min={1}
                  label={t('Value of {name}', { name })}
                  value={value}
                  onChange={(next) => changeEntry('variables', index, { value: next })}
                />
              ),
            },
            {
              title: t('Step'),
              cell: ({ name, step, index }) => (
                <TextInput
                  class="tiling-short"
                  inputMode="numeric"
                  label={t('Step of {name}', { name })}
                  value={step}
                  placeholder={String(solutionOf(name)?.step ?? '')}
                  onChange={(next) => changeEntry('variables', index, { step: next || undefined })}
                />
              ),
            },
            {
              title: t('Largest that fits'),
              cell: ({ name, index }) => <Largest solution={solutionOf(name)} index={index} />,
            },
            {
              title: t('Remove'),
              cell: ({ name, index }) => <Remove name={name} onClick={() => removeEntry('variables', index)} />,
            },
          ]}
        />
      )}
    </Section>
  );
}

type BufferRow = Buffer & { index: number };

function Host({ buffer: { name, shares = '', memory = 'UB', index } }: { buffer: BufferRow }): JSX.Element {
  const earlier = plan.value.buffers.slice(0, index).filter((other) => (other.memory ?? 'UB') === memory);
  const names = [...new Set([...earlier.map((other) => other.name), shares])].filter(Boolean);
  return (
    <Select
      label={t('Buffer whose address {name} shares', { name })}
      value={shares}
      options={[{ value: '', label: '–' }, ...names.map((other) => ({ value: other, label: other }))]}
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
                <WordSelect
                  label={t('Type of {name}', { name: row.name })}
                  value={row.type ?? 'half'}
                  words={types}
                  onChange={(type) => change(row, { type })}
                />
              ),
            },
            {
              title: t('Depth'),
              cell: (row) => (
                <TextInput
                  class="tiling-short"
                  type="number"
                  min={1}
                  label={t('Depth of {name}', { name: row.name })}
                  value={row.depth ?? 1}
                  onChange={(depth) => change(row, { depth })}
                />
              ),
            },
            {
              title: t('Memory'),
              cell: (row) => (
                <WordSelect
                  label={t('Memory of {name}', { name: row.name })}
                  value={row.memory ?? 'UB'}
                  words={MEMORIES}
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

// The first tensors that the API needs are taken from the plan, and the rest from its example.
function wordsFor({ name, parameters }: Calculator): string {
  const tensor = plan.value.buffers.find(({ memory = 'UB' }) => memory === 'UB')?.name;
  const needed = parameters.filter(({ kind, follows }) => (kind === 'shape' || kind === 'count') && !follows);
  const fitsAnyTensor = needed.length === 1 && needed[0].example.split('x').length <= 2;
  return [name, ...(tensor && fitsAnyTensor ? [tensor] : needed.map(({ example }) => example))].join(' ');
}

export function Calls({ catalogue: { calculators }, budget }: { catalogue: Catalogue; budget?: Budget }): JSX.Element {
  const add = ({ currentTarget: select }: JSX.TargetedEvent<HTMLSelectElement>): void => {
    const calculator = calculators.find(({ name }) => name === select.value);
    if (calculator) addEntry('calls', { call: wordsFor(calculator) });
    select.value = '';
  };
  const choice = (
    <select aria-label={t('Add a call')} onChange={add}>
      <option value="">{t('Add a call…')}</option>
      <ApiOptions calculators={calculators} />
    </select>
  );
  return (
    <Section title={t('APIs called')} action={choice}>
      {plan.value.calls.length === 0 && (
        <p class="muted">{t('High-level APIs take scratch space in UB that the source does not show.')}</p>
      )}
      {plan.value.calls.map(({ call, scratch = 'min' }, index) => (
        <div key={index} class="stack tiling-call">
          <div class="row">
            <TextInput
              class="mono grow"
              label={t('Call {number}', { number: index + 1 })}
              value={call}
              onChange={(next) => changeEntry('calls', index, { call: next })}
            />
            <Select
              label={t('Scratch of call {number}', { number: index + 1 })}
              value={scratch}
              options={[
                { value: 'min', label: t('least scratch') },
                { value: 'max', label: t('most useful') },
              ]}
              onChange={(next) => changeEntry('calls', index, { scratch: next })}
            />
            <Remove name={call} onClick={() => removeEntry('calls', index)} />
          </div>
          {budget?.calls[index] && (
            <>
              <p class="muted small">
                <code>{budget.calls[index].call}</code>: {sizesInWords(budget.calls[index])}
              </p>
              <Remarks
                scratch={budget.calls[index]}
                onMend={(nearest) => changeEntry('calls', index, { call: nearest.call })}
              />
            </>
          )}
        </div>
      ))}
    </Section>
  );
}
