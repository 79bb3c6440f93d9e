// What a drop means. Files with subjects open as documents, unless they say more about the active one, as a profile
// does about its kernel. Files with none, such as a launch, go to the document that they belong to.
import { isRefusal } from '../engine/error';
import type { FilesAnswer } from '../engine/types';
import { t } from '../lib/i18n';
import { filesOf, holderOf, merged, recipeOf, withAttachment, withFiles } from '../workspace/builds';
import { withoutFiles, withSubject } from '../workspace/builds';
import { activeOf, inOrder, show } from '../workspace/documents';
import { addFiles, attach, extend, stopWaiting } from '../workspace/edits';
import { trimmed } from '../workspace/history';
import type { Listing } from '../workspace/listing';
import { earlierVersions, openListing, type Opening, place, wait } from '../workspace/opening';
import type { Action, Build, Document, DocumentId, Files, Waiting } from '../workspace/types';
import { analysis, engine, MAIN, report } from './analysis';
import { claimsOn, listFiles } from './listing';
import { addProblems, notice, notify } from './notices';
import { offerForBuild, tellOfAttachments } from './offers';
import { attempt, commit, intended, perform, updateOf } from './transactions';
import { act, active, workspace } from './workspace';

const TRIAL = 'trial';
const PROFILE_KINDS = ['simulator-log', 'chrome-trace', 'profile-table', 'viewer-data'];

interface Drop extends Opening {
  files: Files;
  contents: FilesAnswer;
  /** The user gave them to the active document. */
  joins?: boolean;
}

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
  const actions = claims.map(place);
  if (kept.length > 0)
    actions.push(document ? addFiles(document.id, kept) : wait({ files: kept, isLaunch: false, candidates: [] }));
  if (actions.length > 0) await open(t('Add files'), ...actions, document ? show(document.id) : inOrder());
  tellOfAttachments(claims, before);
  const isFolder = drop.files.some(({ path }) => path.includes('/'));
  if (!isFolder || actions.length === 0) addProblems([...unread.values()], actions.length > 0 ? 'warning' : 'error');
  return actions.length > 0 && document !== undefined;
}

async function partsOf(analysisId: string): Promise<Set<string>> {
  return new Set((await engine.request<{ paths: string[] }>({ query: 'parts', analysis: analysisId })).paths);
}

// Loose files of profiles are read as one, so a stranger's that lies unused beside a kernel would spoil a new one.
async function withoutUnusedProfiles(build: Build): Promise<Build> {
  const used = await partsOf(MAIN);
  const profiles = analysis.peek()!.contents.files.filter(({ kind }) => PROFILE_KINDS.includes(kind));
  return withoutFiles(build, ({ path }) => !used.has(path) && profiles.some((profile) => profile.path === path));
}

// A kernel stays the subject. Other subjects give way to one that says more, as a profile does to its kernel.
async function joinedBuild({ build }: Document, { files }: Drop): Promise<Build> {
  if (build.subject.kind === 'kernel') return withFiles(await withoutUnusedProfiles(build), files);
  const unpicked = build.subject.kind !== 'fusion' && { subject: undefined, leaf: undefined, launch_group: undefined };
  return { ...withFiles(build, files), setup: { ...build.setup, ...unpicked } };
}

function mayJoin(document: Document, drop: Drop, listing: Listing): boolean {
  const { kind } = document.build.subject;
  if (kind === 'kernel' && listing.builds.some(({ subject }) => subject.kind !== 'measured')) return false;
  // What is known of the document is read from its analysis.
  if (document.id !== active.peek()?.id) return false;
  if (document.inside?.inherited || (document.origin === 'sample' && !drop.joins) || drop.origin) return false;
  // A trace is a whole profile, so a second one is of another run.
  const hasTrace = ({ files }: FilesAnswer): boolean => files.some((file) => file.kind === 'chrome-trace');
  if (kind === 'measured' && !drop.joins && hasTrace(drop.contents) && hasTrace(analysis.peek()!.contents))
    return false;
  return !earlierVersions(intended(), listing.builds).some(
    (versions) => versions.includes(document) || versions.some(({ build }) => build.subject.kind === 'kernel'),
  );
}

/** Adds the files to the document if an analysis has parts from both. Otherwise it gives any objections to them. */
async function tryJoining(document: Document, drop: Drop, listing: Listing): Promise<true | string[]> {
  const together = await joinedBuild(document, drop);
  const trial = await engine.analyse(TRIAL, recipeOf(together)).catch((error) => {
    if (!isRefusal(error)) throw error; // opening them alone meets the same fault, and reports it
  });
  if (!trial) return [];
  const [parts, shown] = [await partsOf(TRIAL), report.peek()!];
  const { id, kind, title, file, launch_file: launchPath } = trial.report.subject;
  if (!parts.has(holderOf(document.build)!.path) || !drop.files.some(({ path }) => parts.has(path)))
    return shown.subject.kind === 'kernel' ? trial.report.notes.filter((note) => !shown.notes.includes(note)) : [];
  const launch = listing.attachments.find(({ files }) => files[0].path === launchPath);
  const joined = withSubject(together, { id, kind, title, file });
  const schedule = kind === shown.subject.kind ? undefined : shown.schedules[0]?.id;
  const build = launch ? withAttachment(joined, launch) : joined;
  await open(t('Add files'), extend(document.id, build, schedule), show(document.id));
  return true;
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
  const document = activeOf(before);
  const objections = document && mayJoin(document, drop, listing) ? await tryJoining(document, drop, listing) : [];
  if (objections === true) return true;
  const claims = await claimsOfOthers(drop, listing);
  await open(t('Open'), stopWaiting(taken), openListing(listing, drop), ...claims.map(place));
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
  return [
    ...new Map(kernels.flatMap(({ build }) => filesOf({ ...build, beside: [] })).map((f) => [f.path, f])).values(),
  ];
}
