// Asking the engine which files belong to what.
import type { DocumentsAnswer } from '../engine/types';
import { holderOf } from '../workspace/builds';
import { type Listing, listingOf } from '../workspace/listing';
import type { DocumentId, Files, Waiting, Workspace } from '../workspace/types';
import { engine } from './analysis';

export async function listFiles(files: Files): Promise<Listing> {
  return listingOf(...(await engine.requestAbout<DocumentsAnswer>({ query: 'documents' }, files)));
}

/** The launches, profiles and companions among the files, each with the open kernels that it may belong to. */
export async function claimsOn(workspace: Workspace, files: Files, companions: Files = []): Promise<Waiting[]> {
  // Of identical files the engine lists the first.
  const kernels = workspace.documents
    .filter(({ build }) => build.subject.kind === 'kernel')
    .sort((a, b) => Number(b.id === workspace.activeId) - Number(a.id === workspace.activeId));
  const holders = new Set(kernels.flatMap(({ build }) => holderOf(build) ?? []));
  const { builds, attachments } = await listFiles([...holders, ...files]);
  const documentsOf = (indexes: readonly number[]): DocumentId[] => {
    const ids = new Set(indexes.map((index) => builds[index].subject.id));
    const matching = kernels.filter(({ build }) => ids.has(build.subject.id));
    return matching.map(({ id }) => id).sort((a, b) => a - b);
  };
  const paired = companions.map((file) => ({
    files: [file],
    isLaunch: false,
    builds: builds.flatMap((build, index) => (build.files.includes(file) ? index : [])),
  }));
  return [...attachments, ...paired.filter(({ builds: owners }) => owners.length > 0)].map(
    ({ builds: owners, ...attachment }) => ({ ...attachment, candidates: documentsOf(owners) }),
  );
}
