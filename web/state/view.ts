// What the user is looking at. All of it is plain JSON, and part of a snapshot.
import { signal } from '@preact/signals';

/** Start and end, in cycles. */
export type Span = readonly [number, number];

export interface Selection {
  /** The analysis and schedule that `event` and `range` belong to: by default "main" and its first. */
  analysis?: string;
  schedule?: string;
  event?: number;
  /** Of an instruction, in hex. */
  address?: string;
  range?: Span;
}

/** '' is the analysis, or the start page if nothing is open; 'learn/flags' is #/learn/flags. */
export const route = signal('');
export const activeTab = signal<string | undefined>(undefined);
/** Ids of the main analysis's schedules that are shown; none means the first. */
export const shownSchedules = signal<readonly string[]>([]);
/** Undefined shows everything. */
export const timeWindow = signal<Span | undefined>(undefined);
/** A moment, marked on the timeline. */
export const cursor = signal<number | undefined>(undefined);
export const selection = signal<Selection>({});
export const viewStates = signal<Readonly<Record<string, unknown>>>({});

export interface ViewState<Value> {
  value: Value;
}

export const subjectKeys = new Set<string>();

// A link may hold anything under a key.
function suits(stored: unknown, initial: unknown): boolean {
  if (stored === undefined || stored === null) return false;
  if (initial === undefined || initial === null) return true;
  return typeof stored === typeof initial && Array.isArray(stored) === Array.isArray(initial);
}

/**
 * A view's own JSON state, used like a signal. Make it once, at the top of a module. Its key is kept in
 * links. With the scope 'subject' it returns to `initial` when something else is opened.
 */
export function viewState<Value>(key: string, initial: Value, scope: 'subject' | 'page' = 'page'): ViewState<Value> {
  if (scope === 'subject') subjectKeys.add(key);
  return {
    get value() {
      const stored = viewStates.value[key];
      return suits(stored, initial) ? (stored as Value) : initial;
    },
    set value(next) {
      viewStates.value = { ...viewStates.peek(), [key]: next };
    },
  };
}

/** Goes up whenever the view is given over to something else. */
export const viewResets = signal(0);

export function resetView(): void {
  viewResets.value = viewResets.peek() + 1;
  shownSchedules.value = [];
  timeWindow.value = cursor.value = undefined;
  selection.value = {};
  viewStates.value = Object.fromEntries(Object.entries(viewStates.value).filter(([key]) => !subjectKeys.has(key)));
}

export function navigate(to: string): void {
  if (route.peek() === to) return;
  history.pushState(null, '', `#/${to}`);
  route.value = to;
}

/** Fragments that do not start with "#/" are left to whoever knows them, such as review links. */
export function followLocation(): void {
  const read = (): void => {
    if (/^(#\/|#?$)/.test(location.hash)) route.value = location.hash.slice(2);
  };
  addEventListener('hashchange', read);
  read();
}

/** The routes of the pages, such as 'tiling'. */
export const pageRoutes = new Set<string>();

/** A view state whose key starts with a page's route belongs to that page, and not to what is open. */
export function pageOfState(key: string): string | undefined {
  const [prefix] = key.split('.');
  return pageRoutes.has(prefix) ? prefix : undefined;
}

/** What was typed on pages, such as a buffer plan. It is no part of any one piece of work, and stays when that changes. */
export function pageStatesIn(states: Readonly<Record<string, unknown>> = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(states).filter(([key]) => pageOfState(key)));
}
