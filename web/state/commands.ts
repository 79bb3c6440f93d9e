// What the user can do to documents. Each resolves to false if it failed, which is shown.
import type { Recipe } from '../engine/client';
import type { InputFile } from '../engine/messages';
import type { Setup } from '../engine/types';
import { t } from '../lib/i18n';
import { buildOf, filesOf, holderOf, nameOf } from '../workspace/builds';
import * as documents from '../workspace/documents';
import * as edits from '../workspace/edits';
import { redo, undo } from '../workspace/history';
import type { Action, Build, Document, DocumentId, Files, Pin, States } from '../workspace/types';
import { listFiles } from './listing';
import { attempt, commit, commitAnyway, intended, inTurn, perform, updateOf } from './transactions';
import { act, active, currentBurst } from './workspace';

const { changeDocument, documentOf, inOrder, show } = documents;

export const undoStep = (): Promise<boolean> => attempt(() => commitAnyway(undo));
export const redoStep = (): Promise<boolean> => attempt(() => commitAnyway(redo));

export const showDocument = (id: DocumentId): Promise<boolean> => perform({ action: show(id) });

export const closeDocument = (id: DocumentId): Promise<boolean> =>
  attempt(() => commitAnyway(updateOf({ action: documents.close(id), label: t('Close') })));

export const closeAll = (): Promise<boolean> => perform({ action: documents.closeAll, label: t('Close all') });

/** Opens exactly these files, as a new document. */
export function openFiles(files: Files, setup: Setup = {}): Promise<boolean> {
  return perform({ action: documents.openDocument(buildOf({ files, setup })), label: t('Open') });
}

/** Opens a tool page with these states, beside the user's own. */
export function openPage(route: string, states: States, name?: string): Promise<boolean> {
  return perform({ action: documents.openPage({ route, states, name }), label: t('Open') });
}

/** An analysis keeps its sentences until it is made again. */
export const analyseAgain = (): Promise<boolean> => attempt(() => commit((history) => history, true));

// The change is analysed as the active document's, so it makes sure that this still is the one.
function activated(id: DocumentId, action: Action): Action {
  return inOrder((workspace) => documents.goTo({ ...workspace, activeId: id })(workspace), action);
}

function performOnActive(label: string | undefined, action: (id: DocumentId) => Action): Promise<boolean> {
  const id = active.peek()?.id;
  return id === undefined ? Promise.resolve(false) : perform({ action: activated(id, action(id)), label });
}

/**
 * `change` gets the setup with every earlier edit in it, and gives the members to change. They may name `added` files.
 * Rejects on a refusal.
 */
export function editSetup(change: (before: Setup) => Setup | Promise<Setup>, added: Files = []): Promise<void> {
  const id = active.peek()?.id;
  return inTurn(async () => {
    const edited = documentOf(intended(), id);
    if (!edited) return;
    const edit = edits.editSetup(edited.id, await change(edited.build.setup));
    const action = activated(edited.id, added.length > 0 ? inOrder(edits.addFiles(edited.id, added), edit) : edit);
    await commit(updateOf({ action, label: added.length > 0 ? t('Add files') : t('Change a setting') }));
  });
}

/** Analyses again with these members changed; undefined removes one. */
export const changeSetup = (changes: Setup): Promise<boolean> =>
  performOnActive(t('Change a setting'), (id) => edits.editSetup(id, changes));

export const chooseSubject = (subject: string): Promise<boolean> =>
  performVisit((id) => edits.chooseSubject(id, subject));

/** Looks inside an event, given the `opens` of its details. From inside one leaf, another leaf is its sibling. */
export function drillInto(opens: Setup): Promise<boolean> {
  const inside = active.peek()?.inside;
  const isSibling = inside && Object.keys(opens).join() === Object.keys(inside.opens).join();
  return performVisit((id) => (workspace) => {
    const parent = (isSibling && documentOf(workspace, inside.parent)?.id) || id;
    return edits.lookInside(parent, opens)(workspace);
  });
}

// Going to a document is a step only if that makes it.
function performVisit(visit: (from: DocumentId) => Action): Promise<boolean> {
  const id = active.peek()?.id;
  return attempt(async () => {
    if (id === undefined) return false;
    const [action, before] = [visit(id), intended()];
    const isNew = action(before).documents.length > before.documents.length;
    return commit(updateOf({ action, label: isNew ? t('Open') : undefined }));
  });
}

export function removeFile(file: InputFile): Promise<boolean> {
  const { id, build } = active.peek()!;
  if (file === holderOf(build)) return closeDocument(id);
  return performOnActive(t('Remove {path}', { path: file.path }), () => edits.removeFile(id, file));
}

/** Reads a file again in another encoding. Names inside an archive change with it, but not their order. */
export function setEncoding(old: InputFile, encoding: string | undefined): Promise<boolean> {
  const { id, build } = active.peek()!;
  const file = { ...old, encoding };
  return attempt(async () => {
    const subjectsWith = async (one: InputFile): Promise<Build['subject'][]> =>
      (await listFiles(filesOf(build).map((other) => (other === old ? one : other)))).builds.map((b) => b.subject);
    const [before, after] = [await subjectsWith(old), await subjectsWith(file)];
    const subject = after[before.findIndex((other) => other.id === build.subject.id)] ?? build.subject;
    const action = activated(id, edits.replaceFile(id, old, file, subject));
    await commit(updateOf({ action, label: t('Change a setting') }));
  });
}

/** Undefined stops comparing. */
export function compareWith(baseline: Build | Recipe | undefined): Promise<boolean> {
  const build = !baseline || 'subject' in baseline ? baseline : buildOf(baseline);
  return performOnActive(build ? t('Compare') : t('Stop comparing'), (id) => edits.compareWith(id, build));
}

export const compareWithEarlier = (old: Build): Promise<boolean> =>
  performOnActive(t('Compare'), (id) => edits.compareWithEarlier(id, old));

/** With whatever edit is still on its way. */
export const keepAsBaseline = (): Promise<boolean> =>
  performOnActive(t('Compare'), (id) => changeDocument(id, ({ build }) => ({ baseline: build })));

export const swapSides = (): Promise<boolean> => performOnActive(t('Swap'), edits.swapSides);

/** The document whose kernel has this symbol, or is the whole of which that is one half. The active one comes first. */
export function documentOfKernel(symbol: string): Document | undefined {
  const wanted = symbol.replace(/_mix_ai[cv]$/, '');
  const all = [active.peek(), ...intended().documents];
  return all.find((document) => document?.build.subject.kind === 'kernel' && nameOf(document.build.subject) === wanted);
}

function write(label: string, action: (id: DocumentId) => Action, isTyped = false): void {
  const id = active.peek()?.id;
  if (id !== undefined) act({ action: action(id), label, burst: isTyped ? currentBurst() : undefined });
}

export const setTitle = (text: string): void => write(t('Typing'), (id) => edits.setTitle(id, text), true);
export const setDraft = (text: string): void => write(t('Typing'), (id) => edits.setDraft(id, text), true);
export const rewriteComment = (index: number, text: string): void =>
  write(t('Edit the comment'), (id) => edits.rewriteComment(id, index, text), true);
export const deleteComment = (index: number): void =>
  write(t('Delete the comment'), (id) => edits.deleteComment(id, index));
export const addDraft = (id: DocumentId, pin: Pin | undefined): void =>
  act({ action: edits.addDraft(id, pin), label: t('Add the comment') });
