// Requests and answers of the engine (docs/api.md). Addresses are hex strings, and times are cycles.
// The report, the setup and the launch are defined in docs/schemas, from which `make types` generates theirs.
import type { Basis, Report, ScheduleSummary } from '../../build/types/report';
import type { Setup } from '../../build/types/setup';

export type * from '../../build/types/report';
export type * from '../../build/types/setup';

export interface Request {
  query: string;
  /** The id of the analysis that it is about; "main" if absent. */
  analysis?: string;
  [member: string]: unknown;
}

export interface Progress {
  stage: string;
  done: number;
  /** 0 when it is not known. */
  total: number;
}

export interface FileEntry {
  id: number;
  path: string;
  kind: string;
  bytes: number;
  problem?: string;
  encoding_advice?: string;
  container?: number;
}

export interface Subject extends Pick<Report['subject'], 'id' | 'kind' | 'title'> {
  detail?: string;
}

export interface FilesAnswer {
  files: FileEntry[];
  subjects: Subject[];
}

export interface DocumentsAnswer {
  subjects: (Subject & { file: string; is_operator?: boolean; files: number[]; needs: 'nothing' | 'shared' | 'all' })[];
  chosen: number;
  attachments: { files: number[]; is_launch: boolean; kernel?: string; subjects: number[] }[];
  shared: number[];
}

export interface Chip {
  name: string;
  family: string;
  /** Of each memory. */
  bytes: Record<string, number>;
}

export interface Lane {
  group: string;
  name: string;
  pipe: string;
  busy: number;
  first: number;
  count: number;
}

/** In a `cause` or `address` column: there is none. */
export const NONE = 0xffffffff;

/** Events are ordered by lane, then by start. */
export interface TimelineAnswer extends ScheduleSummary {
  lanes: Lane[];
  labels: string[];
  kinds: string[];
  reasons: { name: string; words: string }[];
  columns: {
    start: Float64Array;
    end: Float64Array;
    label: Uint32Array;
    cause: Uint32Array;
    address: Uint32Array;
    kind: Uint8Array;
    reason: Uint8Array;
  };
}

export interface EventPlace {
  event: number;
  label: string;
  group: string;
  lane: string;
  pipe: string;
  kind: string;
  start: number;
  end: number;
  address?: string;
}

export interface EventAnswer extends EventPlace {
  title: string;
  basis: Basis;
  reason: string;
  waited_for?: string;
  cause?: EventPlace;
  details: { name: string; value: string }[];
  /** Members to add to the setup to look inside this event. */
  opens?: Setup;
  /** Of a summary: the setup's `zoom` that makes its events. */
  zoom?: Setup['zoom'];
}

export interface CodeLine {
  slot: number;
  address: string;
  word: string;
  text: string;
  pipe?: string;
  executions?: number;
  cycles?: number;
  function?: string;
  target?: string;
}

export interface CodeAnswer {
  slots: number;
  base: string;
  most_cycles: number;
  lines: CodeLine[];
}
