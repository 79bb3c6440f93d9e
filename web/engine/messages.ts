// What crosses between the page and the worker. The page sends one call at a time.
import type { Failure } from './error';
import type { Progress, Request } from './types';

export interface InputFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** As the user stated it, such as "gb18030". */
  readonly encoding?: string;
}

/** With `asBlob`, the answer has an export's text as its `blob`. */
export type Call = { file: InputFile } | { request: Request; asBlob?: boolean };
export type Reply = { progress: Progress } | { answer: unknown } | { failure: Failure };
