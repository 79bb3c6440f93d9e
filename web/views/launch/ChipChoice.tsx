import type { JSX } from 'preact';
import { plainOptions, Select, t, useChips } from '../../kit';
import { tell, tryChange } from './editing';

interface Props {
  chip?: string;
  isAssumed: boolean;
  /** Without one, every chip is offered. */
  family?: string;
}

export function ChipChoice({ chip = '', isAssumed, family }: Props): JSX.Element {
  const offered = (useChips() ?? []).filter((other) => !family || other.family === family);
  const names = new Set([chip, ...offered.map(({ name }) => name)].sort());
  return (
    <div class={isAssumed ? 'launch-choice assumed' : 'launch-choice'}>
      <span>{t('Chip')}</span>
      <Select
        label={t('Chip')}
        value={isAssumed ? '' : chip}
        options={[
          ...(isAssumed ? [{ value: '', label: t('{chip} (assumed)', { chip }) }] : []),
          ...plainOptions([...names]),
        ]}
        onChange={(name) => tell(tryChange(() => ({ chip: name })))}
      />
    </div>
  );
}
