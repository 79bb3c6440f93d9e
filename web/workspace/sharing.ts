// What of the workspace goes into the review of one document.
import { ancestorsOf } from './edits';
import type { Build, Comment, Document, Pin, Workspace } from './types';

export interface ShareChoices {
  withSource?: boolean;
  withTensors?: boolean;
  withoutBaseline?: boolean;
  withoutRelatives?: boolean;
}

export interface Shared {
  build: Build;
  baseline?: Build;
  title: string;
  comments: Comment[];
}

/** The documents that this one is inside of, and those inside it: parts of one run, with the same files. */
export function commentedRelatives(workspace: Workspace, document: Document): Document[] {
  const isInside = (other: Document): boolean => ancestorsOf(workspace, other).includes(document);
  const relatives = [...ancestorsOf(workspace, document), ...workspace.documents.filter(isInside)];
  return relatives.filter(({ comments, draft }) => comments.length > 0 || draft.trim());
}

const withDraft = ({ comments, draft }: Document, pin?: Pin): Comment[] =>
  draft.trim() ? [...comments, { text: draft.trim(), pin }] : [...comments];

/**
 * A comment that is still being written travels too, at `selected`. A relative's timeline does not travel,
 * so its comments say where they were made in words.
 */
export function sharedOf(workspace: Workspace, document: Document, choices: ShareChoices, selected?: Pin): Shared {
  const relatives = choices.withoutRelatives ? [] : commentedRelatives(workspace, document);
  const others = relatives.flatMap((relative) =>
    withDraft(relative).map(({ text, pin }) => ({
      text: `${[relative.build.subject.title, pin?.event?.label ?? pin?.address].filter(Boolean).join(', ')}: ${text}`,
    })),
  );
  return {
    build: document.build,
    baseline: choices.withoutBaseline ? undefined : document.baseline,
    title: document.title,
    comments: [...withDraft(document, selected), ...others],
  };
}
