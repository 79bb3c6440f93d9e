// The answers about a task graph (docs/pypto.md).
import type { Quirk, Setup, TimeSource } from '../../kit';

export interface Page<Row> {
  total: number;
  rows: Row[];
}

export interface TaskRow {
  id: string;
  leaf: string;
  label?: string;
  core: string;
  source: TimeSource['name'];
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
  /** Each shape as it was read. */
  operands: string[];
  cycles?: number;
  formula?: 'fitted' | 'generic';
  pipe?: string;
  quirks?: Quirk[];
  warnings?: string[];
  message?: string;
}
