// The controls of one axis of a sweep: what varies, and over which values.
import type { JSX } from 'preact';
import { DraftInput, Select, t } from '../../kit';
import type { SweepChoice } from './sweep-choices';

interface Props {
  labels: { field: string; values: string };
  /** The label of choosing nothing, where that is allowed. */
  none?: string;
  choices: SweepChoice[];
  chosen?: SweepChoice;
  text: string;
  onChange(field: string, text: string): void;
}

const optionOf = ({ field, name }: SweepChoice): { value: string; label: string } => ({ value: field, label: name });
const tensorOf = (dimension: string): string => dimension.slice(0, dimension.lastIndexOf('.'));

function partnersOf(chosen: SweepChoice | undefined, choices: SweepChoice[]): SweepChoice[] {
  if (!chosen?.isDimension) return [];
  const tensors = chosen.field.split(',').map(tensorOf);
  return choices.filter(({ isDimension, field }) => isDimension && !tensors.includes(tensorOf(field)));
}

export function SweepAxisBoxes({ labels, none, choices, chosen, text, onChange }: Props): JSX.Element {
  const listed = choices.filter(({ isIdle, field }) => !isIdle || field === chosen?.field);
  const options = [...(none ? [{ value: '', label: none }] : []), ...listed.map(optionOf)];
  if (chosen && !listed.includes(chosen)) options.push(optionOf(chosen));
  const partners = partnersOf(chosen, choices);
  return (
    <div class="sweep-axis">
      <Select label={labels.field} value={chosen?.field ?? ''} options={options} onChange={(to) => onChange(to, '')} />
      {chosen && partners.length > 0 && (
        <Select
          label={t('A dimension that moves with {name}', { name: chosen.name })}
          value=""
          options={[{ value: '', label: t('with…') }, ...partners.map(optionOf)]}
          onChange={(partner) => onChange(`${chosen.field},${partner}`, text)}
        />
      )}
      {chosen && (
        <DraftInput
          class="sweep-values"
          label={labels.values}
          title={t('Numbers and ranges, as in 1,2,4 or 1..48 or 0..4096+512 or 64..65536x2. Press Enter to run.')}
          placeholder={t('Values, such as 1..48 or 64..4096x2')}
          value={text}
          owners={[chosen.field]}
          read={chosen.read}
          apply={(next) => onChange(chosen.field, next)}
        />
      )}
    </div>
  );
}
