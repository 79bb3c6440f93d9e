// Whether dropped files say more about the active document, as a profile does about its kernel. A trial tells.
import { isRefusal } from '../engine/error';
import type { FilesAnswer } from '../engine/types';
import { holderOf, recipeOf, withFiles, withoutFiles, withSubject } from '../workspace/builds';
import { inOrder, show } from '../workspace/documents';
import { extend } from '../workspace/edits';
import type { Listing } from '../workspace/listing';
import { earlierVersions, openListing, type Opening } from '../workspace/opening';
import type { Action, Build, Document, Files } from '../workspace/types';
import { analysis, engine, MAIN, report } from './analysis';
import { intended } from './transactions';
import { active } from './workspace';

/** The id of an analysis that is made only to find something out. */
export const TRIAL = 'trial';
const PROFILE_KINDS = ['simulator-log', 'chrome-trace', 'profile-table', 'viewer-data'];

export interface Drop extends Opening {
  files: Files;
  contents: FilesAnswer;
  /** The user gave them to the active document. */
  joins?: boolean;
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
  // A group's number is of one profile. The shapes that it gave stay.
  if (build.subject.is_operator)
    return withFiles(
      await withoutUnusedProfiles({ ...build, setup: { ...build.setup, launch_group: undefined } }),
      files,
    );
  if (build.subject.kind === 'kernel') return withFiles(await withoutUnusedProfiles(build), files);
  const unpicked = build.subject.kind !== 'fusion' && { subject: undefined, leaf: undefined, launch_group: undefined };
  return { ...withFiles(build, files), setup: { ...build.setup, ...unpicked } };
}

function mayJoin(document: Document, drop: Drop, listing: Listing): boolean {
  const { kind } = document.build.subject;
  if (kind === 'kernel' && listing.builds.some(({ subject }) => subject.kind !== 'measured')) return false;
  if (drop.files.some(({ path }) => path === holderOf(document.build)?.path)) return false;
  if (document.inside?.inherited || (document.origin === 'sample' && !drop.joins) || drop.origin) return false;
  // A model's profile stays a document, from which each of the package's operators can be picked.
  const isTableOfLaunches = kind === 'measured' && report.peek()?.measured?.launches !== undefined;
  if (isTableOfLaunches && listing.builds.some(({ subject }) => subject.is_operator)) return false;
  // A trace is a whole profile, so a second one is of another run.
  const hasTrace = ({ files }: FilesAnswer): boolean => files.some((file) => file.kind === 'chrome-trace');
  if (kind === 'measured' && !drop.joins && hasTrace(drop.contents) && hasTrace(analysis.peek()!.contents))
    return false;
  return !earlierVersions(intended(), listing.builds)
    .flat()
    .some(({ build }) => build.subject.kind === 'kernel');
}

/** The action that adds the files, if an analysis has parts from them and from the document; else any objections. */
export async function tryJoining(drop: Drop, listing: Listing): Promise<{ join?: Action; objections?: string[] }> {
  const [document, shown] = [active.peek(), report.peek()];
  if (!document || !shown || document.id !== intended().activeId || !mayJoin(document, drop, listing)) return {};
  const together = await joinedBuild(document, drop);
  const trial = await engine.analyse(TRIAL, recipeOf(together)).catch((error) => {
    if (!isRefusal(error)) throw error; // opening them alone meets the same fault, and reports it
  });
  if (!trial) return {};
  const [parts, { subject, notes }] = [await partsOf(TRIAL), trial.report];
  if (!parts.has(holderOf(document.build)!.path) || !drop.files.some(({ path }) => parts.has(path)))
    return { objections: shown.subject.kind === 'kernel' ? notes.filter((note) => !shown.notes.includes(note)) : [] };
  const schedule = subject.kind === shown.subject.kind ? undefined : shown.schedules[0]?.id;
  // A kernel that joins its profile brings only its own files, and whatever else was dropped opens beside it.
  const kernel = listing.builds.find((build) => build.subject.id === subject.id && subject.kind === 'kernel');
  if (kernel)
    return {
      join: inOrder(extend(document.id, withFiles(kernel, document.build.files), schedule), openListing(listing)),
    };
  const { id, kind, title, file } = subject;
  const build = withSubject(together, { id, kind, title, file, is_operator: trial.report.host && true });
  const alsoAlone = trial.report.host && trial.report.measured?.launch_groups ? [openListing(listing)] : [];
  return { join: inOrder(extend(document.id, build, schedule), ...alsoAlone, show(document.id)) };
}
