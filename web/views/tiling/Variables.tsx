import type { JSX } from 'preact';
import { Button, formatCount, NumberInput, RANGES, t, Table, TextInput } from '../../kit';
import { numbered, Remove, Section } from './Section';
import { addEntry, changeEntry, plan, removeEntry, unusedName } from './state';
import type { Budget, Solution } from './types';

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
                <NumberInput
                  {...RANGES.tileSize}
                  label={t('Value of {name}', { name })}
                  value={value}
                  onChange={(next = Number(value)) => changeEntry('variables', index, { value: next })}
                />
              ),
            },
            {
              title: t('Step'),
              cell: ({ name, step, index }) => (
                <NumberInput
                  class="tiling-short"
                  {...RANGES.tileSize}
                  label={t('Step of {name}', { name })}
                  value={step}
                  placeholder={String(solutionOf(name)?.step ?? '')}
                  onChange={(next) => changeEntry('variables', index, { step: next })}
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
