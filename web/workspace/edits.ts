// What the user does to one document.
import type { InputFile } from '../engine/messages';
import type { Setup } from '../engine/types';
import { filesOf, holderOf, withAttachment, withFiles, withoutFiles, withSubject } from './builds';
import { changeAndShow, changeDocument, documentOf, inOrder, openDocument, show } from './documents';
import { followsShapes, isOtherBuild, withShapesOf } from './operators';
import type { Action, Attachment, Build, Comment, Document, DocumentId, Files, Pin, Subject, Workspace } from './types';

/** The id of the analysis that a document is compared with, as pins name it. */
export const BASELINE = 'baseline';

const changeBuild = (id: DocumentId, change: (build: Build) => Build): Action =>
  changeDocument(id, ({ build: before, baseline }) => {
    const build = change(before);
    return baseline && followsShapes(baseline, before) ? { build, baseline: withShapesOf(baseline, build) } : { build };
  });

/** Undefined removes a member. */
export const editSetup = (id: DocumentId, changes: Setup): Action =>
  changeBuild(id, (build) => ({ ...build, setup: { ...build.setup, ...changes } }));

export const addFiles = (id: DocumentId, files: Files): Action => changeBuild(id, (build) => withFiles(build, files));

export const stopWaiting =
  (files: Files): Action =>
  (workspace) => ({ ...workspace, waiting: workspace.waiting.filter((waiting) => !files.includes(waiting.files[0])) });

export const attach = (id: DocumentId, attachment: Attachment): Action =>
  inOrder(
    stopWaiting(attachment.files),
    changeBuild(id, (build) => withAttachment(build, attachment)),
  );

export const removeFile = (id: DocumentId, removed: InputFile): Action =>
  changeBuild(id, (build) => withoutFiles(build, (file) => file === removed));

/** Names inside an archive change with its encoding, so `subject` is what the document's is now called. */
export const replaceFile = (id: DocumentId, old: InputFile, file: InputFile, subject: Subject): Action =>
  changeBuild(id, (build) => {
    const [files, beside, launch] = [build.files, build.beside, build.launch].map((list) =>
      list.includes(old) ? list.map((other) => (other === old ? file : other)) : list,
    );
    return withSubject({ ...build, files, beside, launch }, subject);
  });

const withPins = (comments: readonly Comment[], change: (pin: Pin) => Pin): Comment[] =>
  comments.map(({ text, pin }) => ({ text, pin: pin && change(pin) }));

/** Files that say more about the same run, which may then have another subject. Pins stay on `schedule`. */
export const extend = (id: DocumentId, build: Build, schedule: string | undefined): Action =>
  changeDocument(id, ({ comments }) => ({
    build,
    comments: withPins(comments, (pin) => (pin.analysis ? pin : { ...pin, schedule: pin.schedule ?? schedule })),
  }));

export const setTitle = (id: DocumentId, title: string): Action => changeDocument(id, () => ({ title }));

export const setDraft = (id: DocumentId, draft: string): Action => changeDocument(id, () => ({ draft }));

export const addDraft = (id: DocumentId, pin: Pin | undefined): Action =>
  changeDocument(id, ({ comments, draft }) =>
    draft.trim() ? { comments: [...comments, { text: draft.trim(), pin }], draft: '' } : {},
  );

export const rewriteComment = (id: DocumentId, index: number, text: string): Action =>
  changeDocument(id, ({ comments }) => ({
    comments: comments.map((comment, at) => (at === index ? { ...comment, text } : comment)),
  }));

export const deleteComment = (id: DocumentId, index: number): Action =>
  changeDocument(id, ({ comments }) => ({ comments: comments.filter((_, at) => at !== index) }));

/** Undefined stops comparing. */
export const compareWith = (id: DocumentId, baseline: Build | undefined): Action =>
  changeDocument(id, ({ view }) => ({
    baseline,
    view: view.selection?.analysis === BASELINE ? { ...view, selection: {} } : view,
  }));

/** With a build that is or was open. That of an operator gets the shapes that the document has now. */
export const compareWithEarlier =
  (id: DocumentId, old: Build): Action =>
  (workspace) => {
    const now = documentOf(workspace, id)?.build;
    return compareWith(id, now && isOtherBuild(old, now) ? withShapesOf(old, now) : old)(workspace);
  };

/** Each pin follows its run to the other side. */
export const swapSides = (id: DocumentId): Action =>
  changeDocument(id, ({ build, baseline, comments, view }) =>
    baseline
      ? {
          build: baseline,
          baseline: build,
          comments: withPins(comments, (pin) => ({
            ...pin,
            analysis: pin.analysis === BASELINE ? undefined : BASELINE,
          })),
          view: { ...view, selection: {} },
        }
      : {},
  );

/** The document of another subject in the same files, if it has one. */
function siblingOf(workspace: Workspace, from: Document, subjectId: string | undefined): Document | undefined {
  const files = new Set(filesOf(from.build));
  return workspace.documents.find(({ build }) => build.subject.id === subjectId && files.has(holderOf(build)!));
}

/** Another subject of a document's files, such as the next kernel of a library. It starts with no launch. */
export const chooseSubject =
  (fromId: DocumentId, subjectId: string): Action =>
  (workspace) => {
    const from = documentOf(workspace, fromId);
    if (!from) return workspace;
    const sibling = siblingOf(workspace, from, subjectId);
    const build = { ...from.build, launch: [], setup: { subject: subjectId } };
    return (sibling ? show(sibling.id) : openDocument(build, { origin: from.origin }))(workspace);
  };

function changedSince(inherited: Setup, setup: Setup): Setup {
  const keys = Object.keys({ ...inherited, ...setup }) as (keyof Setup)[];
  const changed = keys.filter((key) => JSON.stringify(inherited[key]) !== JSON.stringify(setup[key]));
  return Object.fromEntries(changed.map((key) => [key, setup[key]]));
}

/**
 * What is inside an event is a document too, given the `opens` of the event's details. Coming back to it finds
 * its comments and its own edits, over the parent's files and setup as they are now.
 */
export const lookInside =
  (parentId: DocumentId, opens: Setup): Action =>
  (workspace) => {
    const parent = documentOf(workspace, parentId);
    if (!parent) return workspace;
    const inherited = { ...parent.build.setup, ...opens };
    const inside = { parent: parentId, opens, inherited };
    const child = workspace.documents.find(
      (other) => other.inside?.parent === parentId && JSON.stringify(other.inside.opens) === JSON.stringify(opens),
    );
    if (child?.inside?.inherited) {
      const { subject, files, launch, setup } = child.build;
      const own = files.filter(({ path }) => !filesOf(parent.build).some((file) => file.path === path));
      const edited = { ...inherited, ...changedSince(child.inside.inherited, setup) };
      const build = { ...withFiles(parent.build, own), subject, launch, setup: edited };
      return changeAndShow(child.id, () => ({ build, inside }))(workspace);
    }
    const listed = child ?? siblingOf(workspace, parent, opens.subject);
    if (listed && listed !== parent)
      return changeAndShow(listed.id, () => ({ inside: { parent: parentId, opens } }))(workspace);
    return openDocument({ ...parent.build, setup: inherited }, { inside, origin: parent.origin })(workspace);
  };

/** From the outermost document down to this one's parent. */
export function ancestorsOf(workspace: Workspace, document: Document): Document[] {
  const ancestors: Document[] = [];
  let parent = documentOf(workspace, document.inside?.parent);
  while (parent && parent !== document && !ancestors.includes(parent)) {
    ancestors.unshift(parent);
    parent = documentOf(workspace, parent.inside?.parent);
  }
  return ancestors;
}
