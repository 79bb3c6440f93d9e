// The report's "measured", and the answer to "measured_table" (docs/measured.md).
import type { Setup } from '../../kit';

/** In cycles. */
export interface Times {
  measured?: number;
  modelled?: number;
  difference_percent?: number;
}

export interface MeasuredCore {
  name: string;
  kind: 'cube' | 'vector';
  /** Absent for a single core. */
  extent?: 'mean' | 'sum';
  cycles: Times;
  pipes: (Times & { pipe: string })[];
}

export interface LaunchGroup {
  number: number;
  name: string;
  inputs?: string;
  outputs?: string;
  blocks?: number;
  launches: number;
  total_microseconds: number;
  min_microseconds: number;
  median_microseconds: number;
  max_microseconds: number;
}

export interface Measured {
  origin: 'board' | 'simulator' | 'trace';
  cycles?: number;
  microseconds?: number;
  is_lower_bound?: boolean;
  task_microseconds?: number;
  mhz?: number;
  is_clock_assumed?: boolean;
  kernel?: string;
  chip?: string;
  blocks?: number;
  launches?: number;
  total_microseconds?: number;
  operator_count?: number;
  launch_groups?: LaunchGroup[];
  launch_group_count?: number;
  /** The number of the group whose median launch gives the other figures. */
  launch_group?: number;
  cores: MeasuredCore[];
  slowest_core?: string;
  largest_difference?: Times & { core: string; pipe: string; sentence: string };
  replay?: { compared: number; mismatches: number; first_mismatch?: string };
  tables: { title: string; file?: string; rows: number; is_ranking?: boolean }[];
}

export interface TableAnswer {
  title: string;
  note?: string;
  total: number;
  columns: string[];
  rows: { cells: (string | number | null)[]; address?: string; opens?: Setup }[];
}

declare module '../../engine/types' {
  interface Report {
    measured?: Measured;
  }
}
