// A workspace as text, with a key in place of each file. Many documents share a list of files, so each list
// is written once.
import type { InputFile } from '../engine/messages';
import type { Attachment, Build, Files, Workspace } from './types';

export interface Stored {
  /** With an index into `lists` in place of each list of files. */
  workspace: Workspace;
  lists: string[][];
}

function withLists(workspace: Workspace, change: (files: Files) => Files): Workspace {
  const inBuild = (build: Build): Build => ({
    ...build,
    files: change(build.files),
    beside: change(build.beside),
    launch: change(build.launch),
  });
  const inAttachment = <Kind extends Attachment>(entry: Kind): Kind => ({ ...entry, files: change(entry.files) });
  const documents = workspace.documents.map(({ build, baseline, previous, ...rest }) => ({
    ...rest,
    build: inBuild(build),
    baseline: baseline && inBuild(baseline),
    previous: previous && inBuild(previous),
  }));
  return { ...workspace, documents, waiting: workspace.waiting.map(inAttachment) };
}

export function toStored(workspace: Workspace, keyOf: (file: InputFile) => string): Stored {
  const lists: string[][] = [[]];
  const indexes = new Map<Files, number>();
  const indexOf = (files: Files): number => {
    if (files.length > 0 && !indexes.has(files)) indexes.set(files, lists.push(files.map(keyOf)) - 1);
    return indexes.get(files) ?? 0;
  };
  return { workspace: withLists(workspace, (files) => indexOf(files) as unknown as Files), lists };
}

/** A file that is gone is left out. Its document stays, and takes it back when it is dropped again. */
export function fromStored({ workspace, lists }: Stored, files: ReadonlyMap<string, InputFile>): Workspace {
  const loaded = lists.map((keys) => keys.flatMap((key) => files.get(key) ?? []));
  const whole = withLists(workspace, (index) => loaded[index as unknown as number]);
  return { ...whole, waiting: whole.waiting.filter((waiting) => waiting.files.length > 0) };
}
