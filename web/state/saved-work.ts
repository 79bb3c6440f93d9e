// Work that outlasts a reload. A workspace is kept for as long as its tab, in session storage. Its files are
// too large for that, so they go to IndexedDB, once each, and are cleared out when it has lain unused for a day.
import { effect } from '@preact/signals';
import type { InputFile } from '../engine/messages';
import { t } from '../lib/i18n';
import { withStorage } from '../lib/storage';
import { fromStored, type Stored, toStored } from '../workspace/stored';
import type { Workspace } from '../workspace/types';
import { addProblems } from './notices';
import { active, workspace } from './workspace';

const KEPT_MS = 24 * 60 * 60 * 1000;
const SAVE_DELAY_MS = 250;
const LARGE_FILE_BYTES = 2 ** 20;
const MAX_BYTES_SAVED_AT_ONCE = 8 * 2 ** 20;
const [FILES, USES] = ['files', 'uses'];

type StoredFile = Omit<InputFile, 'bytes'> & { bytes: Uint8Array | Blob };

interface SavedWorkspace {
  withoutDocuments: Workspace;
  load(): Promise<Workspace & { isWhole: boolean }>;
}

const fileKeys = new WeakMap<InputFile, string>();
let hasWarned = false;
let opening: Promise<IDBDatabase> | undefined;

export const uniqueKey = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36).padStart(13, '0');
const itemOf = (key: string): string => `pipescope.workspace.${key}`;

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openStores(): Promise<{ files: IDBObjectStore; uses: IDBObjectStore }> {
  if (!opening) {
    const request = indexedDB.open('pipescope', 1);
    request.onupgradeneeded = () => [FILES, USES].forEach((name) => request.result.createObjectStore(name));
    opening = resultOf(request);
  }
  const transaction = (await opening).transaction([FILES, USES], 'readwrite');
  return { files: transaction.objectStore(FILES), uses: transaction.objectStore(USES) };
}

/** A file's key starts with its workspace's. Where the browser refuses to store, there is nothing to clear out. */
export async function clearOutOldFiles(ownKey: string): Promise<void> {
  const stores = await openStores().catch(() => undefined);
  if (!stores) return;
  for (const { key, time } of await resultOf<{ key: string; time: number }[]>(stores.uses.getAll()))
    if (Date.now() - time > KEPT_MS && key !== ownKey)
      for (const store of [stores.files, stores.uses]) store.delete(IDBKeyRange.bound(key, `${key}\uffff`));
}

// Storing large bytes as they are would stop the page while the browser packs them.
function storedFile({ bytes, ...rest }: InputFile): StoredFile {
  return { ...rest, bytes: bytes.length < LARGE_FILE_BYTES ? bytes : new Blob([bytes as Uint8Array<ArrayBuffer>]) };
}

async function loadedFile({ bytes, ...rest }: StoredFile): Promise<InputFile> {
  return { ...rest, bytes: bytes instanceof Blob ? new Uint8Array(await bytes.arrayBuffer()) : bytes };
}

function warnOnce(): void {
  if (hasWarned) return;
  hasWarned = true;
  addProblems(
    [t('The browser would not store this work, so a reload would lose it. Share saves a document as a file.')],
    'warning',
  );
}

function save(key: string): void {
  const added: InputFile[] = [];
  const stored = toStored(workspace.peek(), (file) => {
    if (!fileKeys.has(file) && added.push(file)) fileKeys.set(file, uniqueKey());
    return fileKeys.get(file)!;
  });
  const isKept = withStorage(
    (storage) => storage.setItem(itemOf(key), JSON.stringify(stored)) ?? true,
    'sessionStorage',
  );
  if (stored.lists.length === 1) return;
  if (!isKept) warnOnce();
  openStores()
    .then(({ files, uses }) => {
      for (const file of added) files.put(storedFile(file), key + fileKeys.get(file));
      uses.put({ key, time: Date.now() }, key);
      uses.transaction.onabort = warnOnce;
    })
    .catch(warnOnce);
}

// Storing files takes longer than a closing page waits, so new ones are not put off, unless copying them would
// hold up their first picture.
function isUrgent(): boolean {
  const { files = [], launch = [], beside = [] } = active.peek()?.build ?? {};
  const added = [...files, ...launch, ...beside.slice(0, 1)].filter((file) => !fileKeys.has(file));
  return added.length > 0 && added.every(({ bytes }) => bytes.length < MAX_BYTES_SAVED_AT_ONCE);
}

export function keepSaving(key: string): void {
  let timer: number | undefined;
  effect(() => {
    void workspace.value;
    clearTimeout(timer);
    timer = setTimeout(() => save(key), isUrgent() ? 0 : SAVE_DELAY_MS);
  });
  addEventListener('pagehide', () => save(key));
}

async function loadFiles(key: string, wanted: string[]): Promise<Map<string, InputFile>> {
  const { files } = await openStores();
  const found = await Promise.all(wanted.map((own) => resultOf<StoredFile | undefined>(files.get(key + own))));
  const loaded = new Map<string, InputFile>();
  for (const [index, stored] of found.entries()) if (stored) loaded.set(wanted[index], await loadedFile(stored));
  for (const [own, file] of loaded) fileKeys.set(file, own);
  return loaded;
}

export function savedWorkspace(key: string): SavedWorkspace | undefined {
  const text = withStorage((storage) => storage.getItem(itemOf(key)), 'sessionStorage');
  if (!text) return undefined;
  const stored = JSON.parse(text) as Stored;
  const wanted = [...new Set(stored.lists.flat())];
  return {
    withoutDocuments: { ...stored.workspace, documents: [], waiting: [] },
    async load() {
      const files = await loadFiles(key, wanted).catch(() => new Map<string, InputFile>());
      return { ...fromStored(stored, files), isWhole: files.size === wanted.length };
    },
  };
}
