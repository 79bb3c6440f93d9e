// What a drop means. Files with subjects open as documents, unless they say more about the active one, as a profile
// does about its kernel. Files with none, such as a launch, go to the document that they belong to.
import { t } from '../lib/i18n';
import { filesOf, merged, recipeOf, withFiles } from '../workspace/builds';
import { activeOf, inOrder, show } from '../workspace/documents';
import { addFiles, attach, stopWaiting } from '../workspace/edits';
import { trimmed } from '../workspace/history';
import type { Listing } from '../workspace/listing';
import { openListing, place, wait } from '../workspace/opening';
import type { Action, Document, DocumentId, Files, Waiting } from '../workspace/types';
import { engine, MAIN } from './analysis';
import { type Drop, TRIAL, tryJoining } from './joining';
import { claimsOn, listFiles } from './listing';
import { addProblems, notice, notify } from './notices';
import { offerForBuild, tellOfAttachments } from './offers';
import { attempt, commit, intended, perform, updateOf } from './transactions';
import { act, workspace } from './workspace';

function ofKind({ files, contents }: Drop, kind: string): Files {
  const paths = new Set(contents.files.filter((file) => file.kind === kind).map(({ path }) => path));
  return files.filter(({ path }) => paths.has(path));
}

function open(label: string, ...actions: Action[]): Promise<void> {
  return commit((history) => trimmed(updateOf({ action: inOrder(...actions), label })(history)));
}

/** Why an analysis could make nothing of some of these files, by path. */
async function unreadAmong(files: Files, analysisId: string): Promise<Map<string, string>> {
  const paths = new Set(files.map(({ path }) => path));
  const request = { query: 'unread_files', analysis: analysisId };
  const unread = await engine.request<{ files: { path: string; message: string }[] }>(request);
  return new Map(unread.files.filter(({ path }) => paths.has(path)).map(({ path, message }) => [path, message]));
}

// Only an analysis can tell whether a file of no known kind is its tiling data, or its source.
async function unusable(drop: Drop, document: Document): Promise<Map<string, string>> {
  if (ofKind(drop, 'unknown').length + ofKind(drop, 'review').length === 0) return new Map();
  await engine.analyse(TRIAL, recipeOf(withFiles(document.build, drop.files)));
  return unreadAmong(drop.files, TRIAL);
}

async function attachFiles(drop: Drop): Promise<boolean> {
  const before = intended();
  const document = activeOf(before);
  const companions = ofKind(drop, 'companion');
  const hasClaims = ofKind(drop, 'launch').length + companions.length > 0;
  const claims = hasClaims ? await claimsOn(before, drop.files, companions) : [];
  const claimed = new Set(claims.flatMap(({ files }) => files));
  // A fused kernel finds the launches of its parts for itself.
  const rest = drop.files.filter((file) => !claimed.has(file) || document?.build.subject.kind === 'fusion');
  const unread = document ? await unusable({ ...drop, files: rest }, document) : new Map<string, string>();
  const kept = rest.filter(({ path }) => !unread.has(path));
  const actions = claims.length > 0 ? [place(...claims)] : [];
  if (kept.length > 0)
    actions.push(document ? addFiles(document.id, kept) : wait({ files: kept, isLaunch: false, candidates: [] }));
  if (actions.length > 0) await open(t('Add files'), ...actions, document ? show(document.id) : inOrder());
  tellOfAttachments(claims, before);
  const isFolder = drop.files.some(({ path }) => path.includes('/'));
  if (!isFolder || actions.length === 0) addProblems([...unread.values()], actions.length > 0 ? 'warning' : 'error');
  return actions.length > 0 && document !== undefined;
}

// With the files that waited for a kernel, if it brings one.
async function listWithWaiting({ files, contents, origin }: Drop): Promise<{ listing: Listing; taken: Files }> {
  const bringsKernel = !origin && contents.subjects.some(({ kind }) => kind !== 'measured');
  const waiting = intended().waiting.filter(({ candidates }) => bringsKernel && candidates.length === 0);
  const taken = waiting.flatMap((entry) => entry.files);
  return { listing: await listFiles(merged(taken, files)), taken };
}

// Launches for none of the new kernels, and a board's tables that come alone, may be for a kernel that is open.
async function claimsOfOthers(drop: Drop, listing: Listing): Promise<Waiting[]> {
  const before = intended();
  if (drop.origin || !before.documents.some(({ build }) => build.subject.kind === 'kernel')) return [];
  const isProfile = listing.builds.every(({ subject }) => subject.kind === 'measured');
  const unowned = listing.attachments.filter(({ builds }) => builds.length === 0).flatMap(({ files }) => files);
  if (!isProfile && unowned.length === 0) return [];
  const claims = await claimsOn(before, isProfile ? drop.files : unowned);
  return claims.filter(({ candidates, kernel }) => candidates.length > 0 && kernel !== undefined);
}

async function openSubjects(drop: Drop): Promise<boolean> {
  const { listing, taken } = await listWithWaiting(drop);
  const before = intended();
  const { join, objections = [] } = await tryJoining(drop, listing);
  if (join) {
    await open(t('Add files'), stopWaiting(taken), join);
    return true;
  }
  const claims = await claimsOfOthers(drop, listing);
  await open(t('Open'), stopWaiting(taken), openListing(listing, drop), place(...claims));
  if (objections.length > 0) notify(objections.join('\n'));
  offerForBuild(before, listing);
  tellOfAttachments(claims, workspace.peek());
  // A folder holds all sorts, but a file that was picked by itself was meant to be read.
  const strays = ofKind(drop, 'unknown').filter(({ path }) => !path.includes('/'));
  if (strays.length > 0) addProblems([...(await unreadAmong(strays, MAIN)).values()], 'warning');
  return true;
}

async function take(drop: Drop): Promise<boolean> {
  if (drop.contents.subjects.length > 0) return openSubjects(drop);
  const isOfNoUse = drop.contents.files.every(({ kind }) => ['unknown', 'archive', 'host'].includes(kind));
  const hasProblem = drop.contents.files.some(({ problem }) => problem);
  // The engine then refuses them, with the cause.
  if (hasProblem || (isOfNoUse && !activeOf(intended()))) await engine.analyse(TRIAL, { files: drop.files, setup: {} });
  return attachFiles(drop);
}

/** Takes files as a drop does. True if they opened, or joined what is open. */
export function receiveFiles(received: Files, how: Pick<Drop, 'joins' | 'origin'> = {}): Promise<boolean> {
  return attempt(async () => {
    notice.value = undefined;
    const { readable: files, problems, ...contents } = await engine.inspect(received);
    // Without its unreadable kernel, a launch would only earn a second, misleading complaint.
    const isWorthTaking = problems.length === 0 || contents.subjects.length > 0;
    const isTaken = isWorthTaking && (await take({ files, contents, ...how }).finally(() => engine.forget(TRIAL)));
    addProblems(problems, isTaken ? 'warning' : 'error');
    return isTaken;
  });
}

/** The user's answer to whose it is. */
export const giveTo = (id: DocumentId, waiting: Waiting): Promise<boolean> =>
  perform({ action: inOrder(attach(id, waiting), show(id)), label: t('Add files') });

export const discard = ({ files }: Waiting): void =>
  act({ action: stopWaiting(files), label: t('Remove {path}', { path: files[0].path }) });

/** The files of every open kernel, for a tool that takes them together. */
export function filesOfOpenKernels(): Files {
  const kernels = workspace.value.documents.filter(({ build }) => build.subject.kind === 'kernel');
  return kernels.reduce<Files>((files, { build }) => merged(files, filesOf({ ...build, beside: [] })), []);
}
