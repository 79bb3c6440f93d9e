// The answer to `core_state` (docs/teaching.md).
export type Mark = 'assumed' | 'data';

export interface Region {
  memory: string;
  writes: boolean;
  place: string;
  start: string;
  end: string;
  bytes: number;
  mark?: Mark;
}

export interface QueuedOp {
  address: string;
  text: string;
  name: string;
  state: 'running' | 'waiting' | 'stuck' | 'queued';
  event?: number;
  flag?: number;
  progress?: number;
  regions?: Region[];
}

export interface PipeState {
  name: string;
  length: number;
  ops: QueuedOp[];
}

export interface Register {
  value: string;
  mark?: Mark;
  place?: string;
  changed?: boolean;
}

export interface CoreState {
  core: number;
  name: string;
  start: number;
  end: number;
  time: number;
  step: number;
  steps: number;
  has_detail: boolean;
  detail_end?: number;
  is_leapt_over?: boolean;
  lacks_registers?: boolean;
  block: number;
  previous_event_time?: number;
  next_event_time?: number;
  next?: { address: string; text: string };
  pipes: PipeState[];
  flags: { from: string; to: string; number: number; sets: number }[];
  memories: { name: string; bytes: number }[];
  registers?: Register[];
}
