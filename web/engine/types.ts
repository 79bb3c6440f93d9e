// Requests and answers of the engine (docs/api.md). Addresses are hex strings, and times are cycles.

export interface Request {
  query: string;
  /** The slot of the analysis that it is about; "main" if absent. */
  analysis?: string;
  [member: string]: unknown;
}

export type Setup = Record<string, unknown>;
export type Basis = 'modelled' | 'measured' | 'assumed';
export type Severity = 'error' | 'warning' | 'advice';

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

export interface Subject {
  id: string;
  kind: string;
  title: string;
  detail?: string;
}

export interface FilesAnswer {
  files: FileEntry[];
  subjects: Subject[];
}

export interface Chip {
  name: string;
  family: string;
  /** Of each memory. */
  bytes: Record<string, number>;
}

export interface Finding {
  rule: string;
  severity: Severity;
  /** A warning only because it rests on assumed arguments. */
  is_suspected_error?: boolean;
  message: string;
  remedy?: string;
  address?: string;
  addresses: string[];
  events: number[];
  count: number;
  gain_cycles?: number;
  what_if?: string;
}

export interface PipeUse {
  name: string;
  pipe: string;
  lanes: number;
  busy_mean: number;
  busy_max: number;
}

export interface ScheduleSummary {
  id: string;
  title: string;
  basis: Basis;
  cycles: number;
  mhz?: number;
  events: number;
  note?: string;
  pipes: PipeUse[];
}

export interface Run {
  outcome: 'ends' | 'deadlock' | 'fault' | 'limit' | 'unsupported';
  stop_cause?: string;
  stop_address?: string;
  stop_rests_on?: 'assumed' | 'data';
  assumed: string[];
  basis?: Basis;
  cycles?: number;
  microseconds?: number;
  is_lower_bound?: boolean;
  error_band?: { low_cycles: number; high_cycles: number; reason: string };
  /** Why there is no error band. */
  unchecked?: string;
  bound?: { pipe: string; share?: number; sentence: string };
  kernel?: string;
  chip?: string;
  mhz?: number;
  blocks?: number;
  instructions?: number;
  gm_read_bytes?: number;
  gm_write_bytes?: number;
  gm_scalar_write_bytes?: number;
  macs?: number;
  data_branches?: { address: string; executions: number; taken: number }[];
}

export interface CodeSummary {
  instructions: number;
  unknown: number;
  family: string;
  /** `title` is the name in the source, where the symbol is mangled. */
  functions: { name: string; title?: string; address: string; bytes: number }[];
}

/** A view adds the members that it knows of by augmenting this interface. */
export interface Report {
  version: number;
  subject: { id: string; kind: string; title: string; file: string; launch_file?: string };
  findings: Finding[];
  /** Why it was not checked in full. */
  incomplete: string[];
  schedules: ScheduleSummary[];
  notes: string[];
  graphs?: { id: string; title: string }[];
  code?: CodeSummary;
  run?: Run;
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
