// The whole of the user's work as one value, and the way into an event and back.
import { batch, signal } from '@preact/signals';
import type { Recipe } from '../engine/client';
import type { Setup } from '../engine/types';
import { analyseIn, analyses, BASELINE, closeAnalysis, files, MAIN, reanalyse, report, setup } from './analysis';
import { showError } from './notices';
import { activeTab, cursor, pageStatesIn, resetView, route, type Selection, selection, shownSchedules } from './view';
import { type Span, timeWindow, viewStates } from './view';

export interface View {
  route: string;
  tab?: string;
  schedules: readonly string[];
  window?: Span;
  cursor?: number;
  selection: Selection;
  states: Readonly<Record<string, unknown>>;
}

/** A place that the user drilled down from. */
export interface Step {
  title: string;
  setup: Setup;
  view: Partial<View>;
}

/** Plain JSON, but for the files' bytes. */
export interface Snapshot extends Recipe {
  baseline?: Recipe;
  view: Partial<View>;
  trail?: readonly Step[];
}

export const trail = signal<readonly Step[]>([]);

function currentView(): View {
  return {
    route: route.value,
    tab: activeTab.value,
    schedules: shownSchedules.value,
    window: timeWindow.value,
    cursor: cursor.value,
    selection: selection.value,
    states: viewStates.value,
  };
}

function showView(view: Partial<View>): void {
  route.value = view.route ?? '';
  activeTab.value = view.tab;
  shownSchedules.value = view.schedules ?? [];
  timeWindow.value = view.window;
  cursor.value = view.cursor;
  selection.value = view.selection ?? {};
  viewStates.value = view.states ?? {};
}

/** An `effect` that calls this runs again at every change. */
export function snapshot(): Snapshot {
  const other = analyses.value[BASELINE];
  const baseline = other && { files: other.files, setup: other.setup };
  return { files: files.value, setup: setup.value, baseline, view: currentView(), trail: trail.value };
}

export function closeAll(): void {
  batch(() => {
    closeAnalysis(MAIN);
    resetView();
    trail.value = [];
  });
}

function isHeld(analysisId: string, wanted: Recipe): boolean {
  const held = analyses.peek()[analysisId];
  return (
    held?.files.length === wanted.files.length &&
    held.files.every((file, index) => file === wanted.files[index]) &&
    JSON.stringify(held.setup) === JSON.stringify(wanted.setup)
  );
}

/** Analyses only if files or setup differ, and leaves the address bar alone. On failure nothing changes. */
export async function restore(saved: Snapshot, { keepsPageStates = false } = {}): Promise<boolean> {
  const show = (): void => {
    if (saved.files.length === 0) closeAll();
    if (!saved.baseline) closeAnalysis(BASELINE);
    const kept = keepsPageStates ? pageStatesIn(viewStates.peek()) : {};
    showView({ ...saved.view, states: { ...saved.view.states, ...kept } });
    trail.value = saved.trail ?? [];
  };
  if (saved.files.length === 0 || isHeld(MAIN, saved)) batch(show);
  else if (!(await reanalyse({ files: saved.files, setup: saved.setup }, show))) return false;
  if (saved.baseline && !isHeld(BASELINE, saved.baseline)) await analyseIn(BASELINE, saved.baseline).catch(showError);
  return true;
}

/** Looks inside an event, given the `opens` of its details. */
export function drillInto(opens: Setup): Promise<boolean> {
  const step = { title: report.peek()?.subject.title ?? '', setup: setup.peek(), view: currentView() };
  return reanalyse({ files: files.peek(), setup: { ...step.setup, ...opens } }, () => {
    resetView();
    trail.value = [...trail.value, step];
  });
}

export function returnTo(depth: number): Promise<boolean> {
  const steps = trail.peek();
  const { setup, view } = steps[depth];
  return restore({ ...snapshot(), setup, view, trail: steps.slice(0, depth) }, { keepsPageStates: true });
}
