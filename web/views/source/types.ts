// The engine's answers about source lines (docs/source-lines.md).
import type { HotLine } from '../../kit';

export interface SourceFile {
  path: string;
  is_library: boolean;
  has_text: boolean;
  cycles?: number;
}

/** A kernel that was not timed has no figures. */
export type LineCost = Pick<HotLine, 'line' | 'function' | 'address' | 'pipe'> &
  Partial<Pick<HotLine, 'cycles' | 'inclusive_cycles' | 'executions'>>;

export interface FileLines {
  path: string;
  lines: LineCost[];
  text?: string;
  warning?: string;
}

export interface Frame {
  path: string;
  line: number;
  function?: string;
  is_charged?: boolean;
}

export interface Places {
  places: { address: string; frames: Frame[] }[];
}

export interface LoggedError {
  kernel?: string;
  place: string;
  /** These three are all there only if a kernel file was looked in. */
  address?: string;
  function?: string;
  offset?: string;
  is_exact: boolean;
  method: string;
  cause?: string;
  reported_by?: string;
  doubts: string[];
}

export interface LocatedError extends LoggedError {
  frames: Frame[];
  others: LoggedError[];
  unlisted?: string;
}

export const baseName = (path: string): string => path.replace(/^.*[/\\]/, '');
