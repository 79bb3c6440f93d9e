// What the open launch offers to sweep.
import { type Reading, readNumberList, type Report, t, useRequest } from '../../kit';
import { readSweep } from './field-types';
import type { LaunchAnswer } from './types';

export interface SweepChoice {
  field: string;
  name: string;
  /** In the open launch. */
  value: string;
  isDimension?: boolean;
  /** A field that decides nothing is listed only while it is swept. */
  isIdle?: boolean;
  read(typed: string): Reading;
}

interface Port {
  name: string;
  tensors: { shape: number[]; source: string }[];
}

interface Operator {
  inputs: Port[];
  outputs: Port[];
  attrs: { name: string; type: string; value?: unknown }[];
}

function dimensionsOf({ name, tensors }: Port): SweepChoice[] {
  return (tensors[0]?.shape ?? []).map((size, index) => {
    const field = `${name}.${index}`;
    return { field, name: field, value: String(size), isDimension: true, read: readNumberList };
  });
}

function operatorChoices({ inputs, outputs, attrs }: Operator): SweepChoice[] {
  const typedOutputs = outputs.filter(({ tensors }) => tensors[0]?.source === 'given');
  const numbers = attrs.filter(({ type }) => type === 'int' || type === 'float');
  return [
    ...[...inputs, ...typedOutputs].flatMap(dimensionsOf),
    ...numbers.map(({ name, value }) => ({
      field: name,
      name: t('{name} (attribute)', { name }),
      value: String(value),
      read: readNumberList,
    })),
  ];
}

function launchChoices({ launch, fields }: LaunchAnswer): SweepChoice[] {
  return [
    { field: 'blocks', name: t('Blocks'), value: String(launch.blocks), read: (typed) => readSweep(typed, undefined) },
    ...fields.map((field) => ({
      field: field.place,
      name: field.name,
      value: field.value,
      isIdle: !field.matters,
      read: (typed: string) => readSweep(typed, field),
    })),
  ];
}

/** Empty until the engine has answered. The first is swept unless another is chosen. */
export function useSweepChoices(report: Report): SweepChoice[] {
  const launch = useRequest<LaunchAnswer>({ query: 'launch' }).data;
  const operator = useRequest<Operator>(report.host && { query: 'operator' }).data;
  if (!launch || (report.host && !operator)) return [];
  return [...(operator ? operatorChoices(operator) : []), ...launchChoices(launch)];
}

/** `field` may name dimensions that move together. Undefined if another launch or struct has taken it away. */
export function findChoice(choices: SweepChoice[], field: string): SweepChoice | undefined {
  const [first, ...others] = field.split(',').map((part) => choices.find((choice) => choice.field === part));
  if (!first || others.includes(undefined)) return undefined;
  return others.length > 0 ? { ...first, field, name: field.replaceAll(',', ', ') } : first;
}
