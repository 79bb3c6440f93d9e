// One worker, from its start to its end, and what its session holds.
import workerScript from 'built:worker';
import { t } from '../lib/i18n';
import { type Failure, PipescopeError } from './error';
import type { Call, InputFile, Reply } from './messages';
import type { Progress } from './types';

// Chromium starts no module worker and no neighbouring file from file://, but it does start this.
const workerUrl = URL.createObjectURL(new Blob([workerScript], { type: 'text/javascript' }));

export class Connection {
  readonly fileIds = new Map<InputFile, number>();
  readonly analysisIds = new Set<string>();
  /** Why it ended, once it has. */
  ended?: PipescopeError;
  private readonly worker = new Worker(workerUrl);
  private pending?: { resolve(answer: unknown): void; reject(error: PipescopeError): void };

  constructor(onProgress: (progress: Progress) => void) {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ('progress' in data) onProgress(data.progress);
      else if ('answer' in data) this.pending?.resolve(data.answer);
      else this.fail(data.failure);
    };
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.fail({ failed: 'crash', error: event.message });
    };
    // The browser had no room for the answer.
    this.worker.onmessageerror = () => this.fail({ failed: 'memory', error: '' });
  }

  call<Answer>(call: Call): Promise<Answer> {
    return new Promise((resolve, reject) => {
      if (this.ended) return reject(this.ended);
      this.pending = { resolve: resolve as (answer: unknown) => void, reject };
      if ('request' in call) return this.worker.postMessage(call);
      // Handing over a copy makes one copy, where posting the bytes would make two.
      const bytes = call.file.bytes.slice();
      this.worker.postMessage({ file: { ...call.file, bytes } } satisfies Call, [bytes.buffer]);
    });
  }

  end(error: PipescopeError): void {
    this.ended = error;
    this.worker.terminate();
    this.pending?.reject(error);
  }

  // A module's memory never shrinks, so running out of it also calls for a new worker.
  private fail(failure: Failure): void {
    const cause = failure.error;
    if (failure.failed === 'crash') {
      const error = t('The engine stopped unexpectedly ({cause}). Your files and settings are kept.', { cause });
      this.end(new PipescopeError({ ...failure, error }));
    } else if (failure.failed === 'memory') {
      const error = t('The engine ran out of memory. Your files and settings are kept.');
      this.end(new PipescopeError({ ...failure, error }));
    } else {
      this.pending?.reject(new PipescopeError(failure));
    }
  }
}

export function cancellation(): PipescopeError {
  return new PipescopeError({ failed: 'cancelled', error: t('Cancelled.') });
}
