// What the page says after a drop, and the other ways in which it could have been meant.
import { t } from '../lib/i18n';
import { holderOf } from '../workspace/builds';
import { activeOf, changeView, documentOf, inOrder, show } from '../workspace/documents';
import { compareWithEarlier } from '../workspace/edits';
import type { Listing } from '../workspace/listing';
import { isNamesake, openSeparately, ownerAmong, takeAsNewBuild } from '../workspace/opening';
import type { Build, DocumentId, Waiting, Workspace } from '../workspace/types';
import { type Choice, notify } from './notices';
import { perform } from './transactions';
import { active, nameOfDocument } from './workspace';

function comparing(label: string, id: DocumentId, baseline: Build): Choice {
  const showTab = changeView(id, () => ({ tab: 'compare' }));
  return { label, run: () => perform({ action: inOrder(compareWithEarlier(id, baseline), showTab, show(id)), label }) };
}

export function offerForBuild(before: Workspace, listing: Listing): void {
  const now = active.peek();
  if (!now) return;
  const [earlier, former] = [documentOf(before, now.id), activeOf(before)];
  const path = holderOf(now.build)?.path ?? '';
  if (earlier && now.previous && now.previous !== earlier.previous) {
    const label = t('Open it separately');
    notify(t('{path} is taken as a new build. The launch and the comments are kept.', { path }), 'info', [
      comparing(t('Compare with the previous build'), now.id, now.previous),
      { label, run: () => perform({ action: openSeparately(listing), label }) },
    ]);
  } else if (!earlier && former && isNamesake(former.build, now.build)) {
    const label = t('It is a new build of that');
    notify(t('{path} has a kernel of the same name as {name}.', { path, name: nameOfDocument(former.id) }), 'info', [
      { label, run: () => perform({ action: takeAsNewBuild(now.id, former.id), label }) },
      comparing(t('Compare with that'), now.id, former.build),
    ]);
  }
}

/** Names the first file that went to a document which is not in view. */
export function tellOfAttachments(claims: readonly Waiting[], workspace: Workspace): void {
  for (const { files, candidates } of claims) {
    const id = ownerAmong(candidates, workspace);
    if (id === undefined || id === active.peek()?.id) continue;
    const text = t('{path} belongs to {name}, and was added there.', { path: files[0].path, name: nameOfDocument(id) });
    return notify(text, 'info', [{ label: t('Show'), run: () => perform({ action: show(id) }) }]);
  }
}
