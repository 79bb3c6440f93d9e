// Reload, Back and Forward. Each thing that is opened is a piece of work, with an entry in the browser's history
// that names it. Zooming, commenting and changing the setup update that work, and add no entry.
import { effect, signal, untracked } from '@preact/signals';
import { t } from '../lib/i18n';
import { notify } from './notices';
import { clearOutOldFiles, loadWork, saveWork, uniqueKey } from './saved-work';
import { restore, type Snapshot, snapshot, trail } from './snapshot';
import { pageStatesIn, route, viewResets, viewStates } from './view';

const SAVE_DELAY_MS = 250;
const MAX_BYTES_SAVED_AT_ONCE = 8 * 2 ** 20;
const WORKS_IN_MEMORY = 8;

const works = new Map<string, Snapshot>();
/** While something is being restored, the state is nobody's. */
const restoring = signal(0);
let current = uniqueKey();
let currentPlace = '';
let saveTimer: number | undefined;

const namedWork = (): string | undefined => (history.state as { work?: string } | null)?.work;
const isAtRoute = (): boolean => /^(#\/|#?$)/.test(location.hash);
const place = (): string => `${viewResets.value}/${trail.value.length}`;

/** Settles once the page shows what the user left, after a reload or a return to it. */
export let returned: Promise<unknown> = Promise.resolve();

function save(): void {
  clearTimeout(saveTimer);
  const work = works.get(current);
  if (work) saveWork(current, work);
}

// An entry that names no work yet was made by the very step that opened this one, such as following a link.
function startWork(): void {
  save();
  current = uniqueKey();
  history[namedWork() ? 'pushState' : 'replaceState']({ work: current }, '', `#/${route.peek()}`);
  for (const id of [...works.keys()].slice(0, -WORKS_IN_MEMORY)) works.delete(id);
}

function follow(): void {
  const work = snapshot();
  if (restoring.value > 0) return;
  if (place() !== currentPlace) startWork();
  else if (!namedWork() && isAtRoute()) history.replaceState({ work: current }, '');
  currentPlace = place();
  // Storing files takes longer than a closing page waits, so new ones are not put off, unless copying them would
  // hold up their first picture.
  const hasNewFiles = work.files !== works.get(current)?.files;
  const savesAtOnce = hasNewFiles && work.files.every(({ bytes }) => bytes.length < MAX_BYTES_SAVED_AT_ONCE);
  works.set(current, work);
  clearTimeout(saveTimer);
  saveTimer = setTimeout(save, savesAtOnce ? 0 : SAVE_DELAY_MS);
}

async function whileRestoring(change: () => Promise<boolean>, onSuccess: () => void): Promise<boolean> {
  save();
  restoring.value++;
  try {
    const succeeded = await change();
    if (succeeded) {
      onSuccess();
      currentPlace = untracked(place);
    }
    return succeeded;
  } finally {
    restoring.value--;
  }
}

/** For a change in several steps that replaces the work: Back then returns to what it replaced. */
export function asNewWork(change: () => Promise<boolean>): Promise<boolean> {
  return whileRestoring(change, startWork);
}

async function showWork(id: string): Promise<boolean> {
  const resets = viewResets.peek();
  const lost = (): undefined => void notify(t('The browser has not kept the files. Open them again.'), 'warning');
  const work = works.get(id) ?? (await loadWork(id).catch(lost));
  if (!work || resets !== viewResets.peek() || namedWork() !== id) return false;
  // Pages can be used while the analysis runs, so they get their states first.
  viewStates.value = { ...pageStatesIn(work.view.states), ...viewStates.peek() };
  return restore({ ...work, view: { ...work.view, route: location.hash.slice(2) } }, { keepsPageStates: true });
}

function returnToNamedWork(): void {
  const id = namedWork();
  if (id && (id !== current || restoring.peek() > 0))
    returned = whileRestoring(
      () => showWork(id),
      () => (current = id),
    );
}

export function keepHistory(): void {
  currentPlace = place();
  returnToNamedWork();
  effect(follow);
  addEventListener('popstate', returnToNamedWork);
  addEventListener('pagehide', save);
  void clearOutOldFiles();
}
