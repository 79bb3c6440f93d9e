// Independent requests about the main analysis, answered on all cores. The page's own engine takes part, so its
// progress and Cancel show as for any job. Helpers join it once the work has lasted a while, and end with the work.
import { EngineClient } from './client';
import { isRefusal } from './error';
import type { InputFile } from './messages';
import type { Request } from './types';

// A helper must start and repeat the analysis, which shorter work does not repay.
const ALONE_MS = 100;
const MAX_BYTES_TO_COPY = 64 * 2 ** 20;
const WORKERS_PER_GIGABYTE = 2;
const USUAL_GIGABYTES = 8;

/** One for each core, as far as the memory goes. Firefox does not tell how much there is. */
export function workerCount(): number {
  const { hardwareConcurrency, deviceMemory = USUAL_GIGABYTES } = navigator as Navigator & { deviceMemory?: number };
  return Math.max(1, Math.min(hardwareConcurrency || 1, Math.floor(deviceMemory * WORKERS_PER_GIGABYTE)));
}

/** Each further worker holds the files once more. */
export const areSmallEnoughToCopy = (files: readonly InputFile[]): boolean =>
  files.reduce((sum, { bytes }) => sum + bytes.length, 0) <= MAX_BYTES_TO_COPY;

interface Job {
  request: Request;
  resolve(answer: unknown): void;
  reject(error: unknown): void;
}

export class Pool {
  private readonly waiting: Job[] = [];
  private readonly helpers: EngineClient[] = [];
  private readonly idle: EngineClient[];
  private readonly timer = setTimeout(() => this.startHelpers(), ALONE_MS);
  private readonly closed = new AbortController();
  private failure?: Error;

  private constructor(private readonly main: EngineClient) {
    this.idle = [main];
  }

  /** The signal ends the helpers at once, and with them any `answers` that is under way. */
  static async use<Result>(
    main: EngineClient,
    signal: AbortSignal,
    work: (pool: Pool) => Promise<Result>,
  ): Promise<Result> {
    const pool = new Pool(main);
    signal.addEventListener('abort', () => pool.close(), { signal: pool.closed.signal });
    if (signal.aborted) pool.close();
    try {
      return await work(pool);
    } finally {
      pool.close();
    }
  }

  /** In the order of the requests, whichever worker is first. It throws where a request fails. */
  async *answers<Answer>(requests: Request[]): AsyncGenerator<Answer> {
    const { signal } = this.closed;
    if (signal.aborted) return;
    const ended = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
    const answers = requests.map(
      (request) => new Promise((resolve, reject) => this.waiting.push({ request, resolve, reject })),
    );
    // Only the first failure is thrown.
    for (const answer of answers) answer.catch(() => undefined);
    this.dealOut();
    for (const pending of answers) {
      const answer = await Promise.race([ended, pending]);
      if (signal.aborted) break;
      yield answer as Answer;
    }
    if (this.failure) throw this.failure;
  }

  private close(failure?: Error): void {
    if (this.closed.signal.aborted) return;
    this.failure = failure;
    this.closed.abort();
    clearTimeout(this.timer);
    this.waiting.length = 0;
    for (const helper of this.helpers) helper.cancel();
  }

  private startHelpers(): void {
    const recipe = this.main.recipeOf('main');
    if (!recipe || !areSmallEnoughToCopy(recipe.files)) return;
    while (this.helpers.length < workerCount() - 1) {
      const helper = new EngineClient();
      this.helpers.push(helper);
      helper.copy(this.main, 'main', recipe).then(
        () => this.release(helper),
        () => helper.cancel(),
      );
    }
  }

  private release(client: EngineClient): void {
    this.idle.push(client);
    this.dealOut();
  }

  private dealOut(): void {
    while (!this.closed.signal.aborted && this.idle.length > 0 && this.waiting.length > 0)
      void this.answer(this.idle.shift()!, this.waiting.shift()!);
  }

  private async answer(client: EngineClient, job: Job): Promise<void> {
    try {
      job.resolve(await client.request(job.request, { signal: this.closed.signal }));
      this.release(client);
    } catch (error) {
      if (client === this.main) {
        // After Cancel or a crash, nothing waits for the helpers.
        if (!isRefusal(error)) return this.close(error as Error);
        job.reject(error);
        this.release(client);
      } else {
        // Whatever went wrong in a helper, the page's own engine has the last word.
        client.cancel();
        this.waiting.unshift(job);
        this.dealOut();
      }
    }
  }
}
