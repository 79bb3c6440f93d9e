// What the calculator and the planner both show.
import type { JSX } from 'preact';
import { Badge, Button, formatCount, LoggedBadge, plainOptions, Select, t } from '../../kit';
import type { Calculator, NearestCall, Remark, Scratch, Sizes } from './types';

/** A value that is not among the choices, as a loaded plan may have, is offered too. */
export function ChoiceSelect(props: {
  label: string;
  value: string;
  choices: string[];
  onChange(choice: string): void;
}): JSX.Element {
  const choices = props.choices.includes(props.value) ? props.choices : [...props.choices, props.value];
  return <Select {...props} options={plainOptions(choices)} />;
}

export function ApiOptions({ calculators }: { calculators: Calculator[] }): JSX.Element {
  const groups = [...new Set(calculators.map(({ group }) => group))];
  return (
    <>
      {groups.map((group) => (
        <optgroup key={group} label={group}>
          {calculators.map(({ name, group: own }) => own === group && <option key={name}>{name}</option>)}
        </optgroup>
      ))}
    </>
  );
}

export function sizesText({ status, min, max }: Sizes): string {
  if (min !== null && max !== null)
    return t('min {min}, max {max} bytes', { min: formatCount(min), max: formatCount(max) });
  if (status === 'unset') return t('Outputs left unwritten');
  return status === 'trap' ? t('Crashes the host') : t('Refused');
}

function RemarkBadge({ kind }: Pick<Remark, 'kind'>): JSX.Element {
  if (kind === 'refusal') return <Badge tone="error">{t('why')}</Badge>;
  if (kind === 'trap') return <Badge tone="warning">{t('trap')}</Badge>;
  if (kind === 'note') return <Badge tone="info">{t('note')}</Badge>;
  return <LoggedBadge />;
}

function Changes({ nearest: { words, variables = [] } }: { nearest: NearestCall }): JSX.Element {
  return (
    <>
      {variables.map(({ name, value }) => (
        <span key={name}>{t('Set {name} to {value}.', { name, value: formatCount(value) })}</span>
      ))}
      {words && <span>{t('Write the call as {words}.', { words })}</span>}
    </>
  );
}

export function Remarks({ scratch, onMend }: { scratch: Scratch; onMend(nearest: NearestCall): void }): JSX.Element {
  const { remarks, nearest } = scratch;
  return (
    <>
      {remarks.map(({ kind, message }, index) => (
        <p key={index} class="remark">
          <RemarkBadge kind={kind} />
          <span>{message}</span>
        </p>
      ))}
      {nearest && (
        <p class="row wrap">
          <span>{t('The nearest call that works:')}</span>
          <code>{nearest.call}</code>
          <span class="muted">{sizesText(nearest)}</span>
          <Changes nearest={nearest} />
          <Button onClick={() => onMend(nearest)}>{t('Use it')}</Button>
        </p>
      )}
    </>
  );
}
