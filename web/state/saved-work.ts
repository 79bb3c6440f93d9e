// Work that outlasts a reload. A snapshot is kept for as long as its tab, in session storage. Its files are
// too large for that, so they go to IndexedDB, once each, and are cleared out when they have lain unused for a day.
import type { Recipe } from '../engine/client';
import type { InputFile } from '../engine/messages';
import { withStorage } from '../lib/storage';
import type { Snapshot } from './snapshot';

const KEPT_MS = 24 * 60 * 60 * 1000;
const LARGE_FILE_BYTES = 2 ** 20;
const [FILES, USES] = ['files', 'uses'];

type Stored = Omit<Snapshot, 'files' | 'baseline'> & StoredRecipe & { baseline?: StoredRecipe };
type StoredRecipe = Omit<Recipe, 'files'> & { files: string };
type StoredFile = Omit<InputFile, 'bytes'> & { bytes: Uint8Array | Blob };

const keys = new WeakMap<readonly InputFile[], string>();
let opening: Promise<IDBDatabase> | undefined;

export const uniqueKey = (): string => crypto.getRandomValues(new Uint32Array(3)).join('-');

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

/** Where the browser refuses to store, there is nothing to clear out either. */
export async function clearOutOldFiles(): Promise<void> {
  const stores = await openStores().catch(() => undefined);
  if (!stores) return;
  for (const { key, time } of await resultOf<{ key: string; time: number }[]>(stores.uses.getAll()))
    if (Date.now() - time > KEPT_MS) for (const store of [stores.files, stores.uses]) store.delete(key);
}

// Storing large bytes as they are would stop the page while the browser packs them.
function storedFile({ bytes, ...rest }: InputFile): StoredFile {
  return { ...rest, bytes: bytes.length < LARGE_FILE_BYTES ? bytes : new Blob([bytes as Uint8Array<ArrayBuffer>]) };
}

async function loadedFile({ bytes, ...rest }: StoredFile): Promise<InputFile> {
  return { ...rest, bytes: bytes instanceof Blob ? new Uint8Array(await bytes.arrayBuffer()) : bytes };
}

// A failure is told when the files are wanted, by loadWork.
function storeRecipe({ files, setup }: Recipe): StoredRecipe {
  if (files.length === 0) return { files: '', setup };
  const isNew = !keys.has(files);
  const key = keys.get(files) ?? uniqueKey();
  keys.set(files, key);
  openStores()
    .then((stores) => {
      if (isNew) stores.files.put(files.map(storedFile), key);
      stores.uses.put({ key, time: Date.now() }, key);
    })
    .catch(() => undefined);
  return { files: key, setup };
}

async function loadRecipe({ files: key, setup }: StoredRecipe): Promise<Recipe> {
  if (!key) return { files: [], setup };
  const stored = await resultOf<StoredFile[] | undefined>((await openStores()).files.get(key));
  if (!stored) throw new Error(`no files are kept as ${key}`);
  const files = await Promise.all(stored.map(loadedFile));
  keys.set(files, key);
  return { files, setup };
}

export function saveWork(id: string, work: Snapshot): void {
  const stored: Stored = { ...work, ...storeRecipe(work), baseline: work.baseline && storeRecipe(work.baseline) };
  withStorage((storage) => storage.setItem(`pipescope.work.${id}`, JSON.stringify(stored)), 'sessionStorage');
}

/** Undefined if none was saved. Rejects if its files are gone. */
export async function loadWork(id: string): Promise<Snapshot | undefined> {
  const text = withStorage((storage) => storage.getItem(`pipescope.work.${id}`), 'sessionStorage');
  if (!text) return undefined;
  const stored = JSON.parse(text) as Stored;
  return { ...stored, ...(await loadRecipe(stored)), baseline: stored.baseline && (await loadRecipe(stored.baseline)) };
}
