// What the user is looking at, as values that views read and set. All of it is plain JSON.
import { computed, signal } from '@preact/signals';
import { t } from '../lib/i18n';
import { withStorage } from '../lib/storage';
import { changeView, enter, goTo } from '../workspace/documents';
import type { Selection, Span, States, View } from '../workspace/types';
import { act, active, currentBurst, visited, workspace } from './workspace';

const PREFERENCES_KEY = 'pipescope.preferences';

export interface ViewState<Value> {
  value: Value;
}

interface Held<Value> extends ViewState<Value> {
  peek(): Value;
}

/** How a tool page's states go into a link, where not simply as they are. */
export interface PageSharing {
  /** `withExtra` is the user's answer to `extra`. */
  states?(states: States, path: string, withExtra: boolean): States;
  /** Names something that travels only if that is asked for. */
  extra?(): string | undefined;
  /** Whether a link's states say anything about another path of the page. By default they do. */
  covers?(states: States, path: string): boolean;
}

/** The tool pages, by route. */
export const pageSharing = new Map<string, PageSharing>();

export function splitRoute(whole: string): [page: string, path: string] {
  const [page, ...path] = whole.split('/');
  return [page, path.join('/')];
}

export const route = computed(() => workspace.value.route);

/** A page document stays in view while the route stays on its page. `own` leaves it for the user's own page. */
export function navigate(to: string, { own = false } = {}): void {
  const [page, path] = splitRoute(to);
  const shown = visited.peek();
  const isOnIt = shown && !own && splitRoute(shown.route)[0] === page;
  const stays = isOnIt && (shown.route === to || (pageSharing.get(page)?.covers?.(shown.states, path) ?? true));
  act({ action: (all) => goTo({ route: to, activeId: all.activeId, visitedId: stays ? shown.id : undefined })(all) });
}

// A tool page has a timeline and a selection too, which last for as long as it is shown.
const pageView = signal<{ place?: string; view: View }>({ view: {} });
const place = computed(() => `${route.value}/${workspace.value.visitedId}`);
const shownDocument = computed(() => (route.value === '' ? active.value : undefined));
const NO_VIEW: View = {};
const view = computed(
  () => shownDocument.value?.view ?? (pageView.value.place === place.value ? pageView.value.view : NO_VIEW),
);

function setView(changes: View): void {
  const document = shownDocument.peek();
  if (document) act({ action: changeView(document.id, () => changes) });
  else pageView.value = { place: place.peek(), view: { ...view.peek(), ...changes } };
}

// The computed keeps a reader from following the rest of the workspace.
function held<Value>(read: () => Value, write: (next: Value) => void): Held<Value> {
  const current = computed(read);
  return {
    get value() {
      return current.value;
    },
    set value(next) {
      if (next !== current.peek()) write(next);
    },
    peek: () => current.peek(),
  };
}

function member<Value>(key: keyof View, absent: Value): Held<Value> {
  return held(
    () => (view.value[key] as Value | undefined) ?? absent,
    (next) => setView({ [key]: next }),
  );
}

export const activeTab = member<string | undefined>('tab', undefined);
export const shownSchedules = member<readonly string[]>('schedules', []);
export const timeWindow = member<Span | undefined>('window', undefined);
/** A moment, marked on the timeline. */
export const cursor = member<number | undefined>('cursor', undefined);
export const selection = member<Selection>('selection', {});

// A link may hold anything under a key.
function suitable<Value>(stored: unknown, initial: Value): Value {
  if (stored === undefined || stored === null) return initial;
  if (initial === undefined || initial === null) return stored as Value;
  const suits = typeof stored === typeof initial && Array.isArray(stored) === Array.isArray(initial);
  return suits ? (stored as Value) : initial;
}

const setOwnState = (key: string, next: unknown): void => setView({ states: { ...view.peek().states, [key]: next } });

/** A view's own state, which each document keeps. Make it once, at the top of a module. Its key is kept in links. */
export function viewState<Value>(key: string, initial: Value): ViewState<Value> {
  return held(
    () => suitable(view.value.states?.[key], initial),
    (next) => setOwnState(key, next),
  );
}

export const preferences = signal<States>(
  withStorage((storage) => JSON.parse(storage.getItem(PREFERENCES_KEY) ?? '{}') as States) ?? {},
);

/** Such as a layout, which the browser keeps. A link brings its sender's, for that document alone. */
export function preference<Value>(key: string, initial: Value): ViewState<Value> {
  const brought = (): unknown => view.value.states?.[key] ?? visited.value?.states[key];
  return held(
    () => suitable(brought() ?? preferences.value[key], initial),
    (next) => {
      if (brought() !== undefined) return setOwnState(key, next);
      preferences.value = { ...preferences.peek(), [key]: next };
      withStorage((storage) => storage.setItem(PREFERENCES_KEY, JSON.stringify(preferences.peek())));
    },
  );
}

const pageStates: { key: string; page: string; state: ViewState<unknown> }[] = [];

/** What is entered on the tool page whose route starts its key. Changing it is a step of Undo. */
export function pageState<Value>(key: string, initial: Value, page = key.split('.')[0]): ViewState<Value> {
  // A tab may show a tool too, and a link to it then brings what was entered.
  const brought = (): unknown => shownDocument.value?.view.states?.[key];
  const state: Held<Value> = held(
    () => suitable(brought() ?? (visited.value ?? workspace.value).states[key], initial),
    (next) => {
      if (JSON.stringify(next) === JSON.stringify(state.peek())) return;
      if (brought() !== undefined) setOwnState(key, next);
      else act({ action: enter({ [key]: next }), label: t('Change a setting'), burst: currentBurst() });
    },
  );
  pageStates.push({ key, page, state });
  return state;
}

/** With those that still have their first values, which another release may change. */
export function statesOfPage(wanted: string): States {
  return Object.fromEntries(
    pageStates.filter(({ page }) => page === wanted).map(({ key, state }) => [key, state.value]),
  );
}
