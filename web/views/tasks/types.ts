// The report's "graph" and "tasks", and the answers about them (docs/pypto.md).
import type { Basis, Setup } from '../../kit';

export interface Scheduler {
  count: number;
  setup_cycles: number;
  poll_cycles: number;
  edge_cycles: number;
  dispatch_cycles: number;
}

export interface TimeSource {
  name: string;
  words: string;
  tasks: number;
  selectable: boolean;
}

export interface Use {
  basis: Basis;
  cycles: number;
  running_cycles: number;
  waiting_cycles?: number;
  critical_path: { tasks: number; running_cycles: number; waiting_cycles: number };
  cores: { kind: string; count: number; used: number; busy_share: number }[];
}

export interface SpeedUp {
  leaf: string;
  task?: string;
  tasks: number;
  critical_cycles: number;
  gain_cycles: number;
  event: number;
}

export interface Topo {
  threshold: number;
  pure: number;
  mixed: number;
  lone: number;
  edges_before: number;
  edges_after: number;
  edges_saved: number;
  edges_if_sorted: number;
  programs: number;
  programs_without_file: number;
  is_static: boolean;
  refusal_words?: string;
}

export interface Tasks {
  architecture: string;
  files: string[];
  settings: { chip: string; cube_cores: number; vector_cores: number; time_source: string; scheduler: Scheduler };
  cache: { leaves: number; requests: number; hits: number; hit_rate: string };
  leaf?: { id: string; name: string; ops: number; tiles: number };
  time_sources?: TimeSource[];
  cycles_without_overhead?: number;
  use?: Use;
  speed_ups?: SpeedUp[];
  topo?: Topo;
}

export interface Page<Row> {
  total: number;
  rows: Row[];
}

export interface TaskRow {
  id: string;
  leaf: string;
  label?: string;
  core: string;
  source: string;
  cycles?: number;
  start?: number;
  waited?: number;
  successors: number;
  critical: boolean;
  event?: number;
  opens?: Setup;
}

export interface LeafRow {
  id: string;
  name: string;
  core?: string;
  tasks?: number;
  ops?: number;
  event?: number;
  total_cycles?: number;
  critical_cycles?: number;
  measured_cycles?: number;
  kernel_cycles?: number;
  tile_op_cycles?: number;
  opens_operations?: Setup;
  opens_kernel?: Setup;
}

export interface ImageField {
  offset: number;
  size: number;
  hex: string;
  part: string;
  name: string;
  value: string;
  is_virtual?: boolean;
}

export interface ImageAnswer {
  size: number;
  first_virtual_offset?: number;
  fields: ImageField[];
  hex?: string;
}

export interface TileCost {
  cycles?: number;
  formula?: 'fitted' | 'generic';
  pipe?: string;
  quirks?: { name: string; message: string }[];
  message?: string;
}

declare module '../../engine/types' {
  interface Report {
    graph?: { tasks: number; edges: number; batches: number; depth: number };
    tasks?: Tasks;
  }
}
