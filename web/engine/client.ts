// The page's side of the engine. Jobs run one at a time in a worker. The client remembers what each
// analysis was made from, so a worker can be ended at any moment: the next one is brought to the same state.
import { signal } from '@preact/signals';
import { cancellation, Connection } from './connection';
import { isRefusal, messageOf, PipescopeError } from './error';
import type { InputFile } from './messages';
import type { FileEntry, FilesAnswer, Progress, Report, Request, Setup } from './types';

export interface Recipe {
  files: readonly InputFile[];
  setup: Setup;
}

export interface Analysis extends Recipe {
  analysisId: string;
  report: Report;
  /** Every file as the engine sees it, with the members of archives, and all that could be analysed. */
  contents: FilesAnswer;
}

export interface RequestOptions {
  /** Files for the request's "files" member. */
  files?: readonly InputFile[];
  /** Withdraws the request if it has not started. */
  signal?: AbortSignal;
  /** For an export: the answer has a `blob` in place of its `text`. */
  asBlob?: boolean;
}

// Waiting this long for a result that nobody wants costs more than starting a new worker.
const PATIENCE_MS = 1500;

export class EngineClient {
  /** Set while a job runs. */
  readonly activity = signal<Partial<Progress> | undefined>(undefined);
  private connection = this.connect();
  private queue: Promise<unknown> = Promise.resolve();
  private readonly recipes = new Map<string, Recipe>();
  private readonly settings = new Map<string, Request>();
  private readonly analysing = new Map<string, AbortController>();
  /** How often the user has cancelled. */
  cancellations = 0;

  request<Answer>(request: Request, { files, signal, asBlob }: RequestOptions = {}): Promise<Answer> {
    return this.enqueue(signal, async (connection) => {
      await this.restoreAnalyses(connection);
      const ids = files && { files: await loadFiles(connection, files) };
      return connection.call<Answer>({ request: { ...request, ...ids }, asBlob });
    });
  }

  /** For a request that sets something for the session, such as its language: every new worker gets it too. */
  async configure(request: Request): Promise<void> {
    this.settings.set(request.query, request);
    await this.request(request);
  }

  /** The latest call for an id wins: earlier ones may be rejected as cancelled. Failure keeps its last analysis. */
  analyse(analysisId: string, recipe: Recipe): Promise<Analysis> {
    this.overtake(analysisId);
    const latest = new AbortController();
    this.analysing.set(analysisId, latest);
    return this.enqueue(latest.signal, async (connection) => {
      let timer: number | undefined;
      latest.signal.onabort = () => (timer = setTimeout(() => connection.end(cancellation()), PATIENCE_MS));
      try {
        const files = await loadFiles(connection, recipe.files);
        const contents = await connection.call<FilesAnswer>({ request: { query: 'files', files } });
        const report = await makeAnalysis(connection, analysisId, recipe);
        if (!this.analysing.has(analysisId)) throw cancellation();
        this.recipes.set(analysisId, recipe);
        return { files: recipe.files, setup: recipe.setup, analysisId, report, contents };
      } finally {
        latest.signal.onabort = null;
        clearTimeout(timer);
        this.tidy();
      }
    });
  }

  /** Reads files without analysing them. Those that cannot be read are set aside, each with its cause. */
  inspect(files: readonly InputFile[]): Promise<FilesAnswer & { readable: InputFile[]; problems: string[] }> {
    return this.enqueue(undefined, async (connection) => {
      const readable: InputFile[] = [];
      const refused: { message: string; isExpected: boolean }[] = [];
      for (const [done, file] of files.entries()) {
        this.activity.value = { stage: file.path, done, total: files.length };
        try {
          await loadFiles(connection, [file]);
          readable.push(file);
        } catch (error) {
          if (!isRefusal(error)) throw error;
          // A build folder also holds the host's own programs.
          const isExpected = error instanceof PipescopeError && error.isForeign && file.path.includes('/');
          refused.push({ message: messageOf(error), isExpected });
        }
      }
      const request = { query: 'files', files: await loadFiles(connection, readable) };
      const contents = await connection.call<FilesAnswer>({ request });
      const told = refused.filter(({ isExpected }) => !isExpected || contents.subjects.length === 0);
      return { ...contents, readable, problems: told.map(({ message }) => message) };
    });
  }

  /** As `request`, for an answer that names files by their ids. */
  requestAbout<Answer>(request: Request, files: readonly InputFile[]): Promise<[Answer, Map<number, InputFile>]> {
    return this.enqueue(undefined, async (connection) => {
      const ids = await loadFiles(connection, files);
      const answer = await connection.call<Answer>({ request: { ...request, files: ids } });
      return [answer, new Map(ids.map((id, index) => [id, files[index]]))];
    });
  }

  recipeOf(analysisId: string): Recipe | undefined {
    return this.recipes.get(analysisId);
  }

  /** Makes this client answer as another does about one analysis. */
  async copy(other: EngineClient, analysisId: string, recipe: Recipe): Promise<void> {
    await Promise.all([
      ...[...other.settings.values()].map((request) => this.configure(request)),
      this.analyse(analysisId, recipe),
    ]);
  }

  /** Says that any analysis on its way to this id is no longer worth waiting for. */
  overtake(analysisId: string): void {
    this.analysing.get(analysisId)?.abort();
  }

  forget(analysisId: string): void {
    this.overtake(analysisId);
    this.analysing.delete(analysisId);
    if (this.recipes.delete(analysisId)) this.tidy();
  }

  /** Takes back an analysis that was made and then not wanted. The earlier one is made again when it is needed. */
  revert(analysisId: string, earlier: Recipe | undefined): void {
    if (!earlier) return this.forget(analysisId);
    this.recipes.set(analysisId, earlier);
    this.connection.analysisIds.delete(analysisId);
  }

  /** Stops the running job and those that wait. */
  cancel(): void {
    this.cancellations++;
    this.connection.end(cancellation());
  }

  private connect(): Connection {
    return new Connection((progress) => (this.activity.value = progress));
  }

  private enqueue<Result>(signal: AbortSignal | undefined, job: (to: Connection) => Promise<Result>): Promise<Result> {
    const cancellations = this.cancellations;
    const result = this.queue.then(async () => {
      if (signal?.aborted || cancellations !== this.cancellations) throw cancellation();
      this.activity.value = {};
      try {
        if (this.connection.ended) await this.reconnect();
        return await job(this.connection);
      } finally {
        this.activity.value = undefined;
      }
    });
    this.queue = result.catch(() => undefined);
    return result;
  }

  private async reconnect(): Promise<void> {
    this.connection = this.connect();
    for (const request of this.settings.values()) await this.connection.call({ request });
  }

  private async restoreAnalyses(connection: Connection): Promise<void> {
    for (const [analysisId, recipe] of this.recipes)
      if (!connection.analysisIds.has(analysisId)) await makeAnalysis(connection, analysisId, recipe);
  }

  // An analysis goes with its files, so this also frees those that were forgotten.
  private tidy(): void {
    void this.enqueue(undefined, (connection) => this.removeUnusedFiles(connection)).catch(() => undefined);
  }

  private async removeUnusedFiles(connection: Connection): Promise<void> {
    const used = new Set([...this.recipes.values()].flatMap(({ files }) => files));
    const unused = [...connection.fileIds].filter(([file]) => !used.has(file));
    if (unused.length === 0) return;
    for (const [file] of unused) connection.fileIds.delete(file);
    await connection.call({ request: { query: 'remove_files', files: unused.map(([, id]) => id) } });
  }
}

async function loadFiles(connection: Connection, files: readonly InputFile[]): Promise<number[]> {
  const ids: number[] = [];
  for (const file of files) {
    const id = connection.fileIds.get(file) ?? (await connection.call<FileEntry[]>({ file }))[0].id;
    connection.fileIds.set(file, id);
    ids.push(id);
  }
  return ids;
}

async function makeAnalysis(connection: Connection, analysisId: string, recipe: Recipe): Promise<Report> {
  const files = await loadFiles(connection, recipe.files);
  const request = { query: 'analyze', analysis: analysisId, files, setup: recipe.setup };
  const report = await connection.call<Report>({ request });
  connection.analysisIds.add(analysisId);
  return report;
}
