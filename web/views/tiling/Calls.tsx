import type { JSX } from 'preact';
import { engine, Select, showError, t, TextInput } from '../../kit';
import { ApiOptions, Remarks, sizesText } from './parts';
import { Remove, Section } from './Section';
import { addEntry, changeEntry, plan, removeEntry } from './state';
import type { Budget, Catalogue, NearestCall, PlannedCall } from './types';

// The other calls are left out, since one of them may be half written.
async function addCall(api: string): Promise<void> {
  const { call } = await engine.request<PlannedCall>({
    query: 'suggest_call',
    api,
    plan: { ...plan.value, calls: [] },
  });
  addEntry('calls', { call });
}

function mendCall(index: number, { words, variables: changed = [] }: NearestCall): void {
  const { variables, calls } = plan.value;
  plan.value = {
    ...plan.value,
    variables: variables.map((variable) => ({ ...variable, ...changed.find(({ name }) => name === variable.name) })),
    calls: calls.map((entry, at) => (at === index && words ? { ...entry, call: words } : entry)),
  };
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
    if (select.value) addCall(select.value).catch(showError);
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
              <Remarks scratch={budget.calls[index]} onMend={(nearest) => mendCall(index, nearest)} />
            </>
          )}
        </div>
      ))}
    </Section>
  );
}
