// Progress belongs to the browser. A lesson from a link is a document of its own, and earns nothing.
import { computed, effect, signal } from '@preact/signals';
import { type PageSharing, pageState, visited, withStorage, workspace } from '../../kit';

export interface Progress {
  /** The choice that was predicted, or SKIPPED. */
  prediction?: number;
  /** Absent while it is the starting program. */
  text?: string;
  isPassed?: boolean;
}

type ByLesson = Record<string, Progress | undefined>;

export const SKIPPED = -1;

const STORAGE_KEY = 'pipescope.lessons';
const STATE_KEY = 'learn.progress';

const readStored = (): ByLesson | undefined =>
  withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY) ?? '{}') as ByLesson);

const stored = signal(readStored() ?? {});
const atStart = stored.peek();
/** The programs that were typed in this tab, for Undo; or all that a link brought. */
const onPage = pageState<ByLesson>(STATE_KEY, {});

function store(id: string, changes: Progress): void {
  const all = readStored() ?? stored.peek();
  stored.value = { ...all, [id]: { ...all[id], ...changes } };
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(stored.peek())));
}

export function progressOf(id: string): Progress {
  if (visited.value) return { prediction: stored.value[id]?.prediction, ...onPage.value[id] };
  return { ...stored.value[id], text: (onPage.value[id] ?? atStart[id])?.text };
}

export function noteProgress(id: string, { isPassed, ...changes }: Progress): void {
  const { text, ...lasting } = changes;
  const entered = visited.peek() ? changes : 'text' in changes ? { text } : {};
  if (Object.keys(entered).length > 0) onPage.value = { ...onPage.value, [id]: { ...onPage.value[id], ...entered } };
  if (!visited.peek()) store(id, { ...lasting, ...(isPassed && { isPassed }) });
}

export function keepProgress(): void {
  const typed = computed(() => workspace.value.states[STATE_KEY] as ByLesson | undefined);
  let last = typed.peek();
  effect(() => {
    const [before, now] = [last, typed.value];
    last = now;
    for (const id of Object.keys({ ...before, ...now }))
      if (before?.[id] !== now?.[id]) store(id, { text: (now?.[id] ?? atStart[id])?.text });
  });
  addEventListener('storage', ({ key }) => key === STORAGE_KEY && (stored.value = readStored() ?? {}));
}

/** Only the program of the lesson in view travels. */
export const lessonSharing: PageSharing = {
  states: (_, id) => ({ [STATE_KEY]: id ? { [id]: { text: progressOf(id).text } } : {} }),
  covers: (states, id) => Boolean((states[STATE_KEY] as ByLesson | undefined)?.[id]),
};
