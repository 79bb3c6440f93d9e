// What a drop means. Files with a subject of their own open in place of what is open, unless they add to it,
// as a profile adds to its kernel. Files with none, such as a launch, join what is open.
import { signal } from '@preact/signals';
import type { Analysis, Recipe } from '../engine/client';
import { isRefusal } from '../engine/error';
import type { InputFile } from '../engine/messages';
import type { FilesAnswer, Setup } from '../engine/types';
import { t } from '../lib/i18n';
import { analysis, commit, engine, files, MAIN, reanalyse } from './analysis';
import { notice, notify, showError, showProblems } from './notices';
import { closeAll, trail } from './snapshot';
import { navigate, resetView } from './view';

/** Files that came before what they belong to, such as a launch before its kernel. */
export const waitingFiles = signal<readonly InputFile[]>([]);

/** Nobody's profile or kernel belongs with one of our samples. */
export const sampleFiles = new WeakSet<InputFile>();

function merged(open: readonly InputFile[], added: readonly InputFile[]): InputFile[] {
  const paths = new Set(added.map(({ path }) => path));
  return [...open.filter(({ path }) => !paths.has(path)), ...added];
}

function startAfresh(): void {
  resetView();
  trail.value = waitingFiles.value = [];
}

/** Opens exactly these files, in place of all that is open. */
export function openFiles(opened: readonly InputFile[], setup: Setup = {}): Promise<boolean> {
  return reanalyse({ files: opened, setup }, () => {
    startAfresh();
    navigate('');
  });
}

function extended(open: Analysis, added: readonly InputFile[], contents: FilesAnswer): Recipe {
  // A launch or edits in the setup would hide the dropped one.
  const bringsLaunch = contents.files.some(({ kind }) => kind.includes('launch'));
  const replaced = bringsLaunch && { launch: undefined, edits: undefined };
  // Likewise an operator that was picked from a profile would hide the dropped kernel.
  const bringsKernel =
    open.report.subject.kind === 'measured' && contents.subjects.some(({ kind }) => kind === 'kernel');
  const unpicked = bringsKernel && { subject: undefined, launch_group: undefined };
  return { files: merged(open.files, added), setup: { ...open.setup, ...replaced, ...unpicked } };
}

const sameReport = (a: Analysis, b: Analysis): boolean => JSON.stringify(a.report) === JSON.stringify(b.report);

// Why the open analysis could make nothing of some of these files.
async function unreadAmong(added: readonly Pick<InputFile, 'path'>[]): Promise<string[]> {
  if (added.length === 0) return [];
  const paths = new Set(added.map(({ path }) => path));
  const unread = await engine.request<{ files: { path: string; message: string }[] }>({ query: 'unread_files' });
  return unread.files.filter(({ path }) => paths.has(path)).map(({ message }) => message);
}

async function joinOpen(open: Analysis, added: readonly InputFile[], contents: FilesAnswer): Promise<boolean> {
  if (!(await reanalyse(extended(open, added, contents), () => navigate('')))) return false;
  const now = analysis.peek();
  if (!now || !sameReport(open, now) || contents.files.some(({ kind }) => kind !== 'unknown')) return true;
  const unread = await unreadAmong(added);
  if (unread.length === 0) return true;
  await reanalyse(open);
  showProblems(unread, 'error');
  return false;
}

// True if the files made a difference to the open subject, or are a new version of it.
async function tryJoining(open: Analysis, added: readonly InputFile[], contents: FilesAnswer): Promise<boolean> {
  if (open.files.every((file) => sampleFiles.has(file))) return false;
  const isNewVersion = added.length === 1 && contents.subjects.some(({ id }) => id === open.report.subject.id);
  if (!isNewVersion && contents.subjects.some(({ kind }) => kind === open.report.subject.kind)) return false;
  try {
    const joined = await engine.analyse(MAIN, extended(open, added, contents));
    commit(joined, () => navigate(''));
    return isNewVersion || !sameReport(open, joined);
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return false;
  }
}

async function place(added: InputFile[], contents: FilesAnswer, alwaysJoin: boolean): Promise<boolean> {
  const open = analysis.peek();
  const hasSubject = contents.subjects.length > 0;
  if (open && (alwaysJoin || !hasSubject)) return joinOpen(open, added, contents);
  if (open) return (await tryJoining(open, added, contents)) || openFiles(added);
  const isKnown = contents.files.every(({ kind }) => kind !== 'unknown');
  if (!hasSubject && !isKnown) return openFiles(added);
  const together = merged(waitingFiles.peek(), added);
  waitingFiles.value = hasSubject ? [] : together;
  if (hasSubject) return openFiles(together);
  notify(t('{path} cannot be analysed alone. Now drop the file that it belongs to.', { path: added[0].path }));
  return false;
}

/** Takes files as a drop does. With `alwaysJoin` they never replace what is open. */
export async function receiveFiles(received: readonly InputFile[], alwaysJoin = false): Promise<boolean> {
  try {
    notice.value = undefined;
    engine.overtake(MAIN);
    const { readable, problems, ...contents } = await engine.inspect(received);
    // Without its unreadable kernel, a launch would only earn a second, misleading complaint.
    const isWorthOpening = problems.length === 0 || contents.subjects.length > 0;
    const opened = isWorthOpening && (await place(readable, contents, alwaysJoin));
    // A folder holds all sorts, but a file that was picked by itself was meant to be read.
    const strays = contents.files.filter(({ path, kind }) => kind === 'unknown' && !path.includes('/'));
    if (opened) problems.push(...(await unreadAmong(strays)));
    if (problems.length > 0 && !notice.peek()) showProblems(problems, opened ? 'warning' : 'error');
    return opened;
  } catch (error) {
    showError(error);
    return false;
  }
}

export function chooseSubject(subject: string): Promise<boolean> {
  return openFiles(files.peek(), { subject });
}

export async function removeFile(removed: InputFile): Promise<void> {
  const open = analysis.peek();
  if (!open) return;
  const rest = open.files.filter((file) => file !== removed);
  const { subjects } = await engine.inspect(rest);
  if (subjects.length === 0) closeAll();
  else if (subjects.some(({ id }) => id === open.report.subject.id))
    await reanalyse({ files: rest, setup: open.setup });
  else await openFiles(rest);
}

/** Reads an open file again in another encoding. Names inside an archive change with it. */
export function setEncoding(changed: InputFile, encoding: string | undefined): Promise<boolean> {
  const { files: open, setup, report } = analysis.peek()!;
  const isInside = report.subject.file.startsWith(`${changed.path}/`);
  return reanalyse({
    files: open.map((file) => (file === changed ? { ...file, encoding } : file)),
    setup: isInside ? { ...setup, subject: undefined } : setup,
  });
}
