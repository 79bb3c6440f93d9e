import { pageState } from '../../kit';
import type { Plan } from './types';

export const EXAMPLE_PLAN: Plan = {
  variables: [
    { name: 'M', value: 64 },
    { name: 'N', value: 128 },
  ],
  buffers: ['x', 'y', 'z'].map((name) => ({ name, shape: 'M x N', type: 'half', depth: 2 })),
  calls: [],
};

export const chip = pageState('tiling.chip', '910B');
export const plan = pageState('tiling.plan', EXAMPLE_PLAN);
export const compilerMessage = pageState('tiling.message', '');
export const api = pageState('tiling.api', 'Broadcast');
/** What was typed, by calculator and parameter. */
export const typedArguments = pageState<Record<string, Record<string, string> | undefined>>('tiling.arguments', {});

type List = 'variables' | 'buffers' | 'calls';

export function changeEntry<Key extends List>(list: Key, index: number, changes: Partial<Plan[Key][number]>): void {
  const entries = plan.value[list].map((entry, at) => (at === index ? { ...entry, ...changes } : entry));
  plan.value = { ...plan.value, [list]: entries };
}

export function addEntry<Key extends List>(list: Key, entry: Plan[Key][number]): void {
  plan.value = { ...plan.value, [list]: [...plan.value[list], entry] };
}

export function removeEntry(list: List, index: number): void {
  plan.value = { ...plan.value, [list]: plan.value[list].filter((_, at) => at !== index) };
}

export function unusedName(taken: readonly { name: string }[], preferred: string[]): string {
  const candidates = [...preferred, ...taken.map((_, index) => `${preferred[0]}${index + 2}`)];
  return candidates.find((name) => !taken.some((entry) => entry.name === name)) ?? preferred[0];
}
