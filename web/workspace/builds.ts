// The files and the setup of one analysis.
import type { Recipe } from '../engine/client';
import type { InputFile } from '../engine/messages';
import type { Attachment, Build, Files, Subject } from './types';

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Such as a kernel's symbol. */
export const nameOf = ({ id, file }: Subject): string => id.slice(file.length + 1);

export const filesOf = ({ beside, files, launch }: Build): InputFile[] => [...beside, ...files, ...launch];

export const recipeOf = (build: Build): Recipe => ({ files: filesOf(build), setup: build.setup });

/** Its subject is filled in once it has been analysed. */
export function buildOf({ files, setup }: Recipe): Build {
  const subject = { id: setup.subject ?? '', kind: '', title: '', file: '' };
  return { subject, files, beside: [], launch: [], setup };
}

export function sameRecipe(a: Recipe, b: Recipe): boolean {
  return (
    a.files.length === b.files.length &&
    a.files.every((file, index) => file === b.files[index]) &&
    JSON.stringify(a.setup) === JSON.stringify(b.setup)
  );
}

export function sameBytes({ bytes: a }: InputFile, { bytes: b }: InputFile): boolean {
  return a === b || (a.length === b.length && a.every((byte, index) => byte === b[index]));
}

/** Whether the path is the file's own, or that of something inside it. */
export const holds = (file: InputFile, path: string): boolean => path === file.path || path.startsWith(`${file.path}/`);

/** The file that is the subject's, or has it inside. */
export const holderOf = (build: Build): InputFile | undefined =>
  [...build.files, ...build.beside].find((file) => holds(file, build.subject.file));

/** Added files take the place of those with the same paths. */
export function merged(files: Files, added: Files): Files {
  if (files.length === 0) return added;
  const paths = new Set(added.map(({ path }) => path));
  return added.length === 0 ? files : [...files.filter(({ path }) => !paths.has(path)), ...added];
}

function without(files: Files, isGone: (file: InputFile) => boolean): Files {
  return files.some(isGone) ? files.filter((file) => !isGone(file)) : files;
}

export function withoutFiles(build: Build, isGone: (file: InputFile) => boolean): Build {
  const [files, beside, launch] = [build.files, build.beside, build.launch].map((list) => without(list, isGone));
  return { ...build, files, beside, launch };
}

export function withFiles(build: Build, added: Files): Build {
  const paths = new Set(added.map(({ path }) => path));
  const rest = withoutFiles(build, ({ path }) => paths.has(path));
  return { ...rest, files: [...rest.files, ...added] };
}

/** A launch takes the place of the earlier one, and of all that was set over that. */
export function withAttachment(build: Build, { files, isLaunch }: Attachment): Build {
  if (!isLaunch) return withFiles(build, files);
  const unset = { launch: undefined, launch_name: undefined, edits: undefined, chip: undefined, mhz: undefined };
  const noShapes = build.subject.is_operator && { shapes: undefined, launch_group: undefined };
  const rest = withoutFiles(build, ({ path }) => files.some((file) => file.path === path));
  return { ...rest, launch: files, setup: { ...build.setup, ...unset, ...noShapes } };
}

export function withSubject(build: Build, subject: Subject): Build {
  return { ...build, subject, setup: { ...build.setup, subject: subject.id, kernel: undefined } };
}
