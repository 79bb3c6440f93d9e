// What the engine makes of some files: the answer to its request `documents`, with files in place of ids.
import type { InputFile } from '../engine/messages';
import type { DocumentsAnswer } from '../engine/types';
import { withSubject } from './builds';
import type { Attachment, Build, Files } from './types';

export interface Listing {
  builds: readonly Build[];
  /** The index of the one to show first. */
  chosen: number;
  /** Each with the indexes of the builds that it may belong to. */
  attachments: readonly (Attachment & { builds: readonly number[] })[];
}

export function listingOf(answer: DocumentsAnswer, fileOf: ReadonlyMap<number, InputFile>): Listing {
  const files = [...fileOf.values()];
  const withIds = (ids: number[]): Files => ids.map((id) => fileOf.get(id)!);
  const shared = withIds(answer.shared);
  const builds = answer.subjects.map(({ files: ids, needs, ...subject }) => {
    const own = withIds(ids);
    const beside = { nothing: [], shared, all: files }[needs];
    return withSubject({ subject, files: own, beside, launch: [], setup: {} }, subject);
  });
  const attachments = answer.attachments.map(({ files: ids, is_launch: isLaunch, kernel, subjects }) => ({
    files: withIds(ids),
    isLaunch,
    kernel,
    builds: subjects,
  }));
  // A launch that was given says which kernel is of interest.
  const launched = attachments.find(({ isLaunch, builds: owners }) => isLaunch && owners.length === 1)?.builds[0];
  const chosen = builds[answer.chosen]?.subject.kind === 'kernel' ? (launched ?? answer.chosen) : answer.chosen;
  return { builds, chosen, attachments };
}
