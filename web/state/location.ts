// The address bar, Back, Forward and reload. An entry of the browser's history names a workspace and a place in it.
import { computed, effect, signal } from '@preact/signals';
import { t } from '../lib/i18n';
import { goTo } from '../workspace/documents';
import { startingAt } from '../workspace/history';
import type { Place } from '../workspace/types';
import { notice, notify } from './notices';
import { clearOutOldFiles, keepSaving, savedWorkspace, uniqueKey } from './saved-work';
import { attempt, commit, updateOf } from './transactions';
import { navigate } from './view';
import { act, undoHistory, workspace } from './workspace';

interface Entry extends Place {
  workspace: string;
}

const entry = (): Entry | null => history.state as Entry | null;
const isAtRoute = (): boolean => /^(#\/|#?$)/.test(location.hash);
const key = entry()?.workspace ?? uniqueKey();

const here = computed(() => {
  const { route, activeId, visitedId } = workspace.value;
  return JSON.stringify({ workspace: key, route, activeId, visitedId } satisfies Entry);
});

/** While the page follows the browser, it makes no entries. */
const returning = signal(0);

/** Settles once the page shows what the user left, after a reload. */
export let returned: Promise<unknown> = Promise.resolve();

/** Makes the current entry say where the page is, as after a link that could not be opened. */
export function markEntry(how: 'pushState' | 'replaceState' = 'replaceState'): void {
  history[how](JSON.parse(here.peek()), '', `#/${workspace.peek().route}`);
}

async function whileReturning(job: () => Promise<boolean | void>): Promise<void> {
  returning.value++;
  await attempt(job);
  if (returning.peek() === 1 && isAtRoute()) markEntry();
  returning.value--;
}

// An entry that names nothing yet was made by the very step that led here, such as following a link.
function followWorkspace(): void {
  let last = here.peek();
  effect(() => {
    const hasMoved = here.value !== last;
    last = here.value;
    if (returning.value > 0 || JSON.stringify(entry()) === last) return;
    if (hasMoved || isAtRoute()) markEntry(entry() ? 'pushState' : 'replaceState');
  });
}

function followBrowser(): void {
  const place = entry();
  // The tab has had another workspace before this one.
  if (place && place.workspace !== key) return location.reload();
  if (place) void whileReturning(() => commit(updateOf({ action: goTo(place) })));
  else if (isAtRoute()) {
    navigate(location.hash.slice(2));
    markEntry();
  }
}

// Tool pages can be used at once, while the files are fetched and the active document is analysed.
function restore(): void {
  const [saved, place] = [savedWorkspace(key), entry()];
  if (saved) undoHistory.value = startingAt({ ...saved.withoutDocuments, activeId: undefined });
  const route = isAtRoute() ? location.hash.slice(2) : '';
  act({ action: goTo({ route, visitedId: place?.visitedId }) });
  if (!saved) return keepSaving(key);
  returned = whileReturning(async () => {
    const { documents, waiting, isWhole } = await saved.load();
    undoHistory.value = startingAt({ ...workspace.peek(), documents, waiting });
    keepSaving(key);
    try {
      await commit(updateOf({ action: (all) => goTo({ ...all, activeId: place?.activeId })(all) }));
    } catch (error) {
      if (isWhole) throw error;
    }
    if (!isWhole && !notice.peek()) notify(t('The browser has not kept the files. Open them again.'), 'warning');
  });
}

export function keepLocation(): void {
  restore();
  followWorkspace();
  addEventListener('popstate', followBrowser);
  void clearOutOldFiles(key);
}
