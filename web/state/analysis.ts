// The analyses that the page holds. The one with the id "main" is the active document's.
import { computed, signal } from '@preact/signals';
import { type Analysis, EngineClient, type Recipe } from '../engine/client';
import type { EventAnswer } from '../engine/types';
import type { Selection } from '../workspace/types';
import { showError } from './notices';
import { activeTab, selection } from './view';

export { BASELINE } from '../workspace/edits';
export const MAIN = 'main';
export const engine = new EngineClient();
export const analyses = signal<Readonly<Record<string, Analysis | undefined>>>({});

export const analysis = computed(() => analyses.value[MAIN]);
export const report = computed(() => analysis.value?.report);
export const files = computed(() => analysis.value?.files ?? []);
export const setup = computed(() => analysis.value?.setup ?? {});

export function publish(result: Analysis): void {
  analyses.value = { ...analyses.peek(), [result.analysisId]: result };
}

export function closeAnalysis(analysisId: string): void {
  engine.forget(analysisId);
  if (analyses.peek()[analysisId]) analyses.value = { ...analyses.peek(), [analysisId]: undefined };
}

/** Analyses under an id of a view's own, and tells the views that show it. Rejects on failure. */
export async function analyseIn(analysisId: string, recipe: Recipe): Promise<Analysis> {
  const result = await engine.analyse(analysisId, recipe);
  publish(result);
  return result;
}

/** Replaces the selection. An event brings its instruction's address with it. */
export function select(chosen: Selection): void {
  selection.value = chosen;
  const { analysis: analysisId, schedule, event } = chosen;
  if (event === undefined || 'address' in chosen) return;
  engine.request<EventAnswer>({ query: 'event', analysis: analysisId, schedule, event }).then(({ address }) => {
    if (address && selection.peek() === chosen) selection.value = { ...chosen, address };
  }, showError);
}

export function showInCode(chosen: Selection): void {
  select(chosen);
  activeTab.value = 'code';
}
