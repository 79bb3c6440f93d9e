// Where the subjects of a drop go: each is a new build of an open document, or else a new document.
import { baseName, holderOf, merged, nameOf, sameBytes, withAttachment, withFiles, withoutFiles } from './builds';
import { withSubject } from './builds';
import { addDocument, changeAndShow, close, documentOf, inOrder, newDocument, show } from './documents';
import { withoutTimes } from './documents';
import { attach, stopWaiting } from './edits';
import type { Listing } from './listing';
import type { Action, Attachment, Build, Document, DocumentId, Files, Waiting, Workspace } from './types';

// All profiles have the same file names, so the kernel in their titles tells them apart.
function keyOf({ subject }: Build, path = subject.file): string {
  return `${subject.kind}/${nameOf(subject)}/${subject.kind === 'measured' ? subject.title : ''}/${path}`;
}

const looseKeyOf = (build: Build): string => keyOf(build, baseName(build.subject.file));
const isEndOf = (a: Build, b: Build): boolean => b.subject.file.endsWith(`/${a.subject.file}`);
const topFolderOf = (path: string): string => path.slice(0, path.indexOf('/') + 1);

function grouped<Item>(items: readonly Item[], key: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(key(item), [...(groups.get(key(item)) ?? []), item]);
  return groups;
}

/** The same kernel by its name, which is no proof: many are called `kernel_entry`. */
export const isNamesake = (a: Build, b: Build): boolean =>
  a.subject.kind === 'kernel' && b.subject.kind === 'kernel' && nameOf(a.subject) === nameOf(b.subject);

/**
 * For each build, the documents that it is a new version of: those with its path; else the only one with that
 * path in more or fewer folders; else the active one, if that has its name and was kept to be compared with
 * what comes next. A review is somebody else's and so never among them, and a sample replaces only itself.
 */
export function earlierVersions(
  workspace: Workspace,
  builds: readonly Build[],
  from?: Opening['origin'],
): Document[][] {
  const open = workspace.documents.filter(({ origin }) => (from ? origin === from : origin !== 'link'));
  const active = open.find(({ id }) => id === workspace.activeId);
  const [byPath, byName] = [keyOf, looseKeyOf].map((key) => grouped(open, ({ build }) => key(build)));
  const dropped = grouped(builds, looseKeyOf);
  return builds.map((build) => {
    const exact = byPath.get(keyOf(build));
    const named = (byName.get(looseKeyOf(build)) ?? []).filter(
      (old) => isEndOf(old.build, build) || isEndOf(build, old.build),
    );
    const isOnly = new Set(named.map((document) => keyOf(document.build))).size === 1;
    if (exact || dropped.get(looseKeyOf(build))!.length > 1) return exact ?? [];
    if (isOnly) return named;
    const awaits = active?.baseline && isNamesake(active.build, build) && isNamesake(active.baseline, build);
    return awaits && builds.filter((other) => isNamesake(other, build)).length === 1 ? [active] : [];
  });
}

// In a build folder, an operator's kernels may change while its tiling library does not.
function hasSameParts(old: Build, build: Build): boolean {
  return !build.subject.is_operator || build.files.every((file) => old.files.some((kept) => sameBytes(kept, file)));
}

/** The launch, the attached files and the setup stay. A folder that is dropped again stands for all of the old one. */
function rebuilt(document: Document, build: Build): Document {
  const [old, holder] = [holderOf(document.build), holderOf(build)!];
  const folder = topFolderOf(holder.path);
  const isSame = old !== undefined && sameBytes(old, holder) && hasSameParts(document.build, build);
  const kept = withoutFiles(document.build, (file) => file === old || (folder !== '' && file.path.startsWith(folder)));
  const beside = merged(kept.beside, build.beside);
  const joined = withFiles({ ...kept, beside, launch: document.build.launch }, build.files);
  const changes = isSame ? {} : { view: withoutTimes(document.view), previous: old && document.build };
  const origin = document.origin === 'sample' && !isSame ? undefined : document.origin;
  return { ...document, ...changes, origin, build: withSubject(joined, build.subject) };
}

/** The user says that a document which opened by itself is a new build of another. */
export const takeAsNewBuild =
  (newId: DocumentId, oldId: DocumentId): Action =>
  (workspace) => {
    const newer = documentOf(workspace, newId);
    if (!newer || !documentOf(workspace, oldId)) return workspace;
    const { launch } = newer.build;
    const join = (older: Document): Document => ({
      ...rebuilt(older, newer.build),
      comments: [...older.comments, ...newer.comments],
      draft: [older.draft, newer.draft].filter(Boolean).join('\n'),
    });
    const relaunch = launch.length > 0 ? [attach(oldId, { files: launch, isLaunch: true })] : [];
    return inOrder(changeAndShow(oldId, join), ...relaunch, close(newId))(workspace);
  };

// A task graph or a fused kernel is made of kernels that have documents of their own.
function withRebuiltParts(documents: Document[], builds: readonly Build[], before: Workspace): Document[] {
  const holders = new Map(builds.map((build) => [holderOf(build)!.path, holderOf(build)!]));
  const replaced = new Set(before.documents.map(({ build }) => holderOf(build)));
  const renewed = new Map<Files, Files>();
  return documents.map((document) => {
    const { beside } = document.build;
    if (!renewed.has(beside)) {
      const files = beside.map((file) => (replaced.has(file) && holders.get(file.path)) || file);
      renewed.set(beside, files.some((file, index) => file !== beside[index]) ? files : beside);
    }
    if (renewed.get(beside) === beside || document.build.subject.kind === 'kernel') return document;
    return { ...document, build: { ...document.build, beside: renewed.get(beside)! } };
  });
}

export const wait =
  (waiting: Waiting): Action =>
  (workspace) => {
    const others = workspace.waiting.filter(({ files }) => files[0].path !== waiting.files[0].path);
    return { ...workspace, waiting: [...others, waiting] };
  };

/**
 * Gives an attachment to one of the documents of a subject. A launch that is dropped again with its folder
 * leaves the edits alone, and each further launch of a kernel gets a document of its own.
 */
function give(attachment: Attachment, ids: readonly DocumentId[], launched: Set<DocumentId>): Action {
  if (!attachment.isLaunch) return inOrder(...ids.map((id) => attach(id, attachment)));
  return (workspace) => {
    const [file] = attachment.files;
    const documents = ids.map((id) => documentOf(workspace, id)!);
    const free = documents.filter(({ id }) => !launched.has(id));
    const taker = free.find(({ build }) => build.launch[0]?.path === file.path) ?? free[0];
    launched.add(taker?.id ?? workspace.nextId);
    if (!taker) return addDocument(withAttachment(documents[0].build, attachment))(workspace);
    const { launch } = taker.build;
    const isSame = launch.length > 0 && attachment.files.every((part, at) => launch[at] && sameBytes(part, launch[at]));
    return (isSame ? stopWaiting(attachment.files) : attach(taker.id, attachment))(workspace);
  };
}

export interface Opening {
  origin?: Document['origin'];
  /** Nothing is taken for a new build. */
  isSeparate?: boolean;
}

/** Shows the active document if it is among those rebuilt, and else the engine's choice. */
export const openListing =
  ({ builds, chosen, attachments }: Listing, { origin, isSeparate }: Opening = {}): Action =>
  (before) => {
    const versions = isSeparate ? builds.map(() => []) : earlierVersions(before, builds, origin);
    const documents = new Map(before.documents.map((document) => [document.id, document]));
    let { nextId } = before;
    const ids = builds.map((build, index) => {
      const made = versions[index].map((document) => rebuilt(document, build));
      if (made.length === 0) made.push(newDocument(nextId++, build, { origin }));
      for (const document of made) documents.set(document.id, document);
      return made.map(({ id }) => id);
    });
    const launched = new Set<DocumentId>();
    const placing = attachments.map(({ builds: owners, ...attachment }) => {
      const candidates = owners.flatMap((index) => ids[index]);
      const hadIt = candidates.filter((id) => documents.get(id)!.build.launch[0]?.path === attachment.files[0].path);
      if (owners.length === 1 || hadIt.length > 0)
        return give(attachment, owners.length > 1 ? hadIt : candidates, launched);
      return owners.length > 0 || attachment.isLaunch ? wait({ ...attachment, candidates }) : inOrder();
    });
    const all = [...documents.values()];
    const opened = { ...before, nextId, documents: isSeparate ? all : withRebuiltParts(all, builds, before) };
    const staysActive = ids.flat().includes(before.activeId!);
    return inOrder(...placing, show(staysActive ? before.activeId! : ids[chosen][0]))(opened);
  };

/** The user says that what was taken for a new build is something else. Edits made since then stay with the old. */
export const openSeparately =
  (listing: Listing): Action =>
  (workspace) => {
    const holders = new Set(listing.builds.map(holderOf));
    const documents = workspace.documents.flatMap((document) => {
      const { build, previous, view } = document;
      if (!holders.has(holderOf(build))) return document;
      if (!previous) return document.comments.length > 0 || document.draft ? document : [];
      const setup = { ...build.setup, subject: previous.setup.subject };
      const restored = build.launch === previous.launch ? { ...previous, setup } : previous;
      return { ...document, build: restored, previous: undefined, view: withoutTimes(view) };
    });
    return openListing(listing, { isSeparate: true })({ ...workspace, documents });
  };

/**
 * Gives each attachment to the active document if it may be that one's, else to the only candidate; else asks.
 * A second launch for a document gets one of its own.
 */
export const place =
  (...claims: readonly Waiting[]): Action =>
  (workspace) => {
    const launched = new Set<Document>();
    const actions = claims.map(({ candidates, ...attachment }) => {
      const owner = documentOf(workspace, ownerAmong(candidates, workspace));
      if (!owner) return wait({ ...attachment, candidates });
      if (attachment.isLaunch && launched.has(owner)) return addDocument(withAttachment(owner.build, attachment));
      if (attachment.isLaunch) launched.add(owner);
      return attach(owner.id, attachment);
    });
    return inOrder(...actions)(workspace);
  };

export function ownerAmong(candidates: readonly DocumentId[], { activeId }: Workspace): DocumentId | undefined {
  return candidates.length === 1 ? candidates[0] : candidates.find((id) => id === activeId);
}
