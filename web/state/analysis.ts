// The analyses that the page holds. The one with the id "main" is what the user has open.
import { batch, computed, signal } from '@preact/signals';
import { type Analysis, EngineClient, type Recipe } from '../engine/client';
import type { EventAnswer, Setup } from '../engine/types';
import { notice, showError } from './notices';
import { activeTab, cursor, resetView, type Selection, selection, timeWindow } from './view';

export const MAIN = 'main';
/** The id of what the main analysis is compared with. */
export const BASELINE = 'baseline';
export const engine = new EngineClient();
export const analyses = signal<Readonly<Record<string, Analysis | undefined>>>({});

export const analysis = computed(() => analyses.value[MAIN]);
export const report = computed(() => analysis.value?.report);
/** The files and setup of the last analysis that succeeded. */
export const files = computed(() => analysis.value?.files ?? []);
export const setup = computed(() => analysis.value?.setup ?? {});

// The setup that is on its way, so that quick changes to different members add up.
let pendingSetup: Setup | undefined;

function publish(result: Analysis): void {
  analyses.value = { ...analyses.peek(), [result.analysisId]: result };
}

export function closeAnalysis(analysisId: string): void {
  engine.forget(analysisId);
  analyses.value = { ...analyses.peek(), [analysisId]: undefined };
}

/** Analyses under this id, and tells the views that show it. Rejects on failure. */
export async function analyseIn(analysisId: string, recipe: Recipe): Promise<Analysis> {
  const result = await engine.analyse(analysisId, recipe);
  publish(result);
  return result;
}

// Events are numbered anew by each analysis, and times mean little once the total has changed.
function keepWhatStillApplies(before: Analysis | undefined, after: Analysis): void {
  if (before?.report.subject.id !== after.report.subject.id) return resetView();
  if (JSON.stringify(before.report.schedules[0]) === JSON.stringify(after.report.schedules[0])) return;
  selection.value = { address: selection.value.address };
  timeWindow.value = cursor.value = undefined;
}

/** Shows a new main analysis. `alongside` makes further changes before anything is drawn. */
export function commit(result: Analysis, alongside?: () => void): void {
  batch(() => {
    keepWhatStillApplies(analysis.peek(), result);
    publish(result);
    notice.value = undefined;
    alongside?.();
  });
}

/** Analyses, and shows the result. Rejects on failure, which leaves the last result in place. */
export async function showAnalysis(recipe: Recipe, alongside?: () => void): Promise<void> {
  pendingSetup = recipe.setup;
  try {
    commit(await engine.analyse(MAIN, recipe), alongside);
  } finally {
    if (pendingSetup === recipe.setup) pendingSetup = undefined;
  }
}

/** False if it failed, which is shown, or if a later call overtook it. */
export async function reanalyse(recipe: Recipe, alongside?: () => void): Promise<boolean> {
  try {
    await showAnalysis(recipe, alongside);
    return true;
  } catch (error) {
    showError(error);
    return false;
  }
}

export const latestSetup = (): Setup => pendingSetup ?? setup.peek();

/** Analyses again with these members changed; undefined removes one. */
export function changeSetup(changes: Setup): Promise<boolean> {
  return reanalyse({ files: files.peek(), setup: { ...latestSetup(), ...changes } });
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
