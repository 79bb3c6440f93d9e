// From what the browser hands over to bytes with a path.
import type { InputFile } from '../engine/messages';
import { formatBytes } from './format';
import { t } from './i18n';

// The engine's own limits (docs/limits.md), applied before any memory is spent on reading.
const MAX_FILE_BYTES = 512 * 2 ** 20;
const MAX_TOTAL_BYTES = 1800 * 2 ** 20;
const MAX_FILES = 20000;
const SMALL_FILE_BYTES = 4 * 2 ** 20;
const START_BYTES = 64 * 2 ** 10;

export interface ChosenFile {
  path: string;
  file: File;
}

export function textFile(path: string, text: string): InputFile {
  return { path, bytes: new TextEncoder().encode(text) };
}

/** In the encoding that its byte order mark or the user states, else UTF-8. */
export function readText({ bytes, encoding }: InputFile): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsText(new Blob([bytes as Uint8Array<ArrayBuffer>]), encoding);
  });
}

export function pickedFiles(list: FileList): ChosenFile[] {
  return [...list].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries;
    entries.push(...batch);
  }
}

/** Call it during the drop event: the browser empties `transfer` afterwards. */
export async function droppedFiles(transfer: DataTransfer): Promise<ChosenFile[]> {
  const chosen: ChosenFile[] = [];
  const entries: FileSystemEntry[] = [];
  for (const item of transfer.items) {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) entries.push(entry);
    else if (file) chosen.push({ path: file.name, file });
  }
  try {
    for (const entry of entries) {
      if (chosen.length > MAX_FILES) break;
      if (entry.isDirectory) entries.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
      else chosen.push({ path: entry.fullPath.slice(1), file: await fileOf(entry as FileSystemFileEntry) });
    }
  } catch {
    throw new Error(t('The browser would not read the dropped folder. Use "Choose a folder" instead.'));
  }
  return chosen.sort((a, b) => (a.path < b.path ? -1 : 1));
}

const fileOf = (entry: FileSystemFileEntry): Promise<File> =>
  new Promise((resolve, reject) => entry.file(resolve, reject));

/** Every binary format shows in its first bytes, so a folder's tensors are told without being read. */
export async function withoutTensors(
  chosen: ChosenFile[],
  isUnknown: (start: InputFile) => Promise<boolean>,
): Promise<ChosenFile[]> {
  const kept: ChosenFile[] = [];
  for (const entry of chosen) {
    const { path, file } = entry;
    const isLarge = path.includes('/') && file.size > SMALL_FILE_BYTES && fits(entry);
    const start = isLarge
      ? await file
          .slice(0, START_BYTES)
          .arrayBuffer()
          .catch(() => undefined)
      : undefined;
    const bytes = start && new Uint8Array(start);
    if (!bytes?.includes(0) || !(await isUnknown({ path, bytes }))) kept.push(entry);
  }
  return kept;
}

const fits = ({ file }: ChosenFile): boolean => file.size <= MAX_FILE_BYTES;

function checkLimits(chosen: ChosenFile[]): void {
  if (chosen.length > MAX_FILES)
    throw new Error(t('These are more than the limit of {count} files.', { count: MAX_FILES }));
  if (chosen.filter(fits).reduce((sum, { file }) => sum + file.size, 0) > MAX_TOTAL_BYTES)
    throw new Error(
      t('Together these files are larger than the limit of {size}.', { size: formatBytes(MAX_TOTAL_BYTES) }),
    );
}

// One in a folder does not stop the others.
function refused({ path }: ChosenFile, problem: string): string {
  if (!path.includes('/')) throw new Error(problem);
  return problem;
}

// A string says why not.
async function readOne(chosen: ChosenFile): Promise<InputFile | string> {
  const { path, file } = chosen;
  if (!fits(chosen))
    return refused(
      chosen,
      t('{path} is larger than the limit of {size}.', { path, size: formatBytes(MAX_FILE_BYTES) }),
    );
  try {
    return { path, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch {
    return refused(chosen, t('{path} could not be read.', { path }));
  }
}

/** Throws for a file that was picked by itself and cannot be read. */
export async function readFiles(chosen: ChosenFile[]): Promise<{ files: InputFile[]; problems: string[] }> {
  checkLimits(chosen);
  const results = await Promise.all(chosen.map(readOne));
  return {
    files: results.filter((result) => typeof result !== 'string'),
    problems: results.filter((result) => typeof result === 'string'),
  };
}
