// "crash" and "cancelled" come only from an engine in a worker.
export type FailureKind = 'input' | 'limit' | 'memory' | 'crash' | 'cancelled';

export interface Failure {
  failed: FailureKind;
  error: string;
  line?: number;
  column?: number;
  is_foreign?: boolean;
}

export class PipescopeError extends Error {
  readonly kind: FailureKind;
  /** The place in the text that was being read, from 1. */
  readonly line?: number;
  readonly column?: number;
  /** The file is sound, but holds only the host's own code. */
  readonly isForeign: boolean;

  constructor({ failed, error, line, column, is_foreign: isForeign = false }: Failure) {
    super(error);
    this.name = 'PipescopeError';
    this.kind = failed;
    this.line = line;
    this.column = column;
    this.isForeign = isForeign;
  }
}

export function isCancelled(error: unknown): boolean {
  return error instanceof PipescopeError && error.kind === 'cancelled';
}

/** The engine would not take the input, and is as it was. */
export function isRefusal(error: unknown): boolean {
  return error instanceof PipescopeError && (error.kind === 'input' || error.kind === 'limit');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
