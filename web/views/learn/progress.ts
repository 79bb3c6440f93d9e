import { viewState } from '../../kit';

export interface Progress {
  /** The choice that was predicted, or SKIPPED. */
  prediction?: number;
  /** Absent while it is the starting program. */
  text?: string;
  isPassed?: boolean;
}

export const SKIPPED = -1;

const byLesson = viewState<Record<string, Progress | undefined>>('learn.progress', {});

export const progressOf = (id: string): Progress => byLesson.value[id] ?? {};

export function noteProgress(id: string, changes: Progress): void {
  byLesson.value = { ...byLesson.value, [id]: { ...progressOf(id), ...changes } };
}
