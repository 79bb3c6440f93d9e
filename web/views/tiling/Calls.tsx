import type { JSX } from 'preact';
import { Select, t, TextInput } from '../../kit';
import { ApiOptions, Remarks, sizesText } from './parts';
import { Remove, Section } from './Section';
import { addEntry, changeEntry, plan, removeEntry } from './state';
import type { Budget, Calculator, Catalogue } from './types';

// The first tensors that the API needs are taken from the plan, and the rest from its example.
function wordsFor({ name, parameters }: Calculator): string {
  const tensor = plan.value.buffers.find(({ memory = 'UB' }) => memory === 'UB')?.name;
  const needed = parameters.filter(({ kind, follows }) => (kind === 'shape' || kind === 'count') && !follows);
  const fitsAnyTensor = needed.length === 1 && needed[0].example.split('x').length <= 2;
  return [name, ...(tensor && fitsAnyTensor ? [tensor] : needed.map(({ example }) => example))].join(' ');
}

function Host({ value, index }: { value: string; index: number }): JSX.Element {
  const inUb = plan.value.buffers.filter(({ memory = 'UB' }) => memory === 'UB').map(({ name }) => name);
  const hosts = [...new Set([...inUb, value])].filter(Boolean);
  return (
    <Select
      label={t('Buffer whose address the scratch of call {number} shares', { number: index + 1 })}
      value={value}
      options={[
        { value: '', label: t('own space') },
        ...hosts.map((name) => ({ value: name, label: t('shares {name}', { name }) })),
      ]}
      onChange={(host) => changeEntry('calls', index, { shares: host || undefined })}
    />
  );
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
      {plan.value.calls.map(({ call, scratch = 'min', shares = '' }, index) => (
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
                { value: 'tilelang', label: t('as TileLang') },
              ]}
              onChange={(next) => changeEntry('calls', index, { scratch: next })}
            />
            <Host value={shares} index={index} />
            <Remove name={call} onClick={() => removeEntry('calls', index)} />
          </div>
          {budget?.calls[index] && (
            <>
              <p class="muted small">
                <code>{budget.calls[index].call}</code>: {sizesText(budget.calls[index])}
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
