import type { JSX } from 'preact';
import { Button, Checkbox, Field, formatBytes, formatCount, navigate, Notice, t, Table, TextInput } from '../../kit';
import { useRequest } from '../../kit';
import { ApiOptions, ChoiceSelect, Remarks, sizesText } from './parts';
import { addEntry, api, chip, typedArguments } from './state';
import type { Catalogue, ExplainedScratch, Parameter, Step } from './types';

function setArguments(changes: Record<string, string>): void {
  typedArguments.value = { ...typedArguments.value, [api.value]: { ...typedArguments.value[api.value], ...changes } };
}

// What the engine can work out is left to it: a second shape or type follows the first, and a switch has its default.
function argumentsFor(parameters: Parameter[]): Record<string, string> {
  const examples = parameters.filter(({ kind, follows }) => !follows && kind !== 'switch');
  const typed = Object.entries(typedArguments.value[api.value] ?? {});
  const isLeftOut = ([name, text]: [string, string]): boolean =>
    text === '' && !examples.some((parameter) => parameter.name === name);
  return Object.fromEntries([
    ...examples.map(({ name, example }) => [name, example]),
    ...typed.filter((entry) => !isLeftOut(entry)),
  ]);
}

interface ArgumentProps {
  parameter: Parameter;
  typed?: string;
  /** What the engine took it to be. */
  resolved?: string;
  types: string[];
}

function ArgumentField({
  parameter: { name, kind, label, choices, example },
  typed,
  resolved = example,
  types,
}: ArgumentProps): JSX.Element {
  const change = (value: string): void => setArguments({ [name]: value });
  if (kind === 'switch')
    return (
      <Checkbox
        label={label}
        checked={(typed ?? resolved) === 'true'}
        onChange={(checked) => change(String(checked))}
      />
    );
  return (
    <Field label={label}>
      {kind === 'shape' || kind === 'count' ? (
        <TextInput class="mono" label={label} value={typed} placeholder={resolved} onChange={change} />
      ) : (
        <ChoiceSelect label={label} value={typed ?? resolved} choices={choices ?? types} onChange={change} />
      )}
    </Field>
  );
}

function Figure({ label, bytes, id }: { label: string; bytes: number; id: string }): JSX.Element {
  return (
    <div class="tiling-figure">
      <span class="muted">{label}</span>
      <strong data-testid={id}>{formatCount(bytes)}</strong>
      <span class="muted small">{bytes < 1024 ? t('bytes') : t('bytes, or {size}', { size: formatBytes(bytes) })}</span>
    </div>
  );
}

function Equation({ step: { formula, numbers, value } }: { step: Step }): JSX.Element {
  return (
    <code>
      {formula && `${formula} = `}
      {numbers && <span class="muted">{`${numbers} = `}</span>}
      <strong>{formatCount(value)}</strong>
    </code>
  );
}

function Answer({ scratch }: { scratch: ExplainedScratch }): JSX.Element {
  const { min, max, least, working, families } = scratch;
  const addToPlan = (): void => {
    addEntry('calls', { call: scratch.call });
    navigate('tiling');
  };
  return (
    <>
      <section class="card stack" aria-label={t('Scratch size')} aria-live="polite">
        <div class="row">
          <h2 class="mono grow">{scratch.call}</h2>
          {least !== undefined && (
            <Button icon="plus" onClick={addToPlan}>
              {t('Add to the plan')}
            </Button>
          )}
        </div>
        {min === null || max === null ? (
          <strong class="tiling-refusal">{sizesText(scratch)}</strong>
        ) : (
          <div class="row">
            <Figure id="scratch-min" label={t('Minimum')} bytes={min} />
            <Figure id="scratch-max" label={t('Maximum')} bytes={max} />
          </div>
        )}
        <Remarks scratch={scratch} onMend={({ args }) => setArguments(args)} />
      </section>
      {working.length > 0 && (
        <section class="card">
          <Table
            label={t('Working')}
            rows={working}
            columns={[
              { title: t('Term'), cell: ({ name }) => <code>{name}</code> },
              { title: t('Working'), cell: (step) => <Equation step={step} /> },
              { title: t('Meaning'), cell: ({ meaning }) => <span class="muted">{meaning}</span> },
            ]}
          />
        </section>
      )}
      <section class="card">
        <Table
          label={t('On each architecture')}
          rows={families}
          columns={[
            {
              title: t('Chips'),
              cell: ({ family, arch }) => (arch === scratch.arch ? <strong>{family}</strong> : family),
            },
            { title: t('Architecture'), cell: ({ arch }) => arch },
            { title: t("The vendor's answer"), cell: sizesText },
            {
              title: t('Allocate at least'),
              numeric: true,
              cell: (row) => (row.least === undefined ? '–' : formatCount(row.least)),
            },
          ]}
        />
      </section>
    </>
  );
}

export function ScratchCalculator({ catalogue: { calculators, types } }: { catalogue: Catalogue }): JSX.Element {
  const { name, parameters } = calculators.find((calculator) => calculator.name === api.value) ?? calculators[0];
  const args = argumentsFor(parameters);
  const { data, error } = useRequest<ExplainedScratch>({ query: 'scratch_explain', api: name, chip: chip.value, args });
  const scratch = data?.api === name ? data : undefined;
  return (
    <div class="tool-columns tiling-calculator">
      <section class="card stack" aria-label={t('The call')}>
        <Field label={t('API')}>
          <select value={name} onChange={(event) => (api.value = event.currentTarget.value)}>
            <ApiOptions calculators={calculators} />
          </select>
        </Field>
        {parameters.map((parameter) => (
          <ArgumentField
            key={`${name}.${parameter.name}`}
            parameter={parameter}
            typed={args[parameter.name]}
            resolved={scratch?.args[parameter.name]}
            types={types}
          />
        ))}
        <p class="muted small">
          {t(
            "These are the sizes that the vendor's host functions return. Between the two, more scratch means fewer passes.",
          )}
        </p>
      </section>
      <div class="stack">
        {error && <Notice tone="error">{error.message}</Notice>}
        {scratch && !error && <Answer scratch={scratch} />}
      </div>
    </div>
  );
}
