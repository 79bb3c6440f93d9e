// The report's "measured", and the answer to "measured_table" (docs/measured.md).

/** In cycles. */
export interface Times {
  measured?: number;
  modelled?: number;
  difference_percent?: number;
}

export interface MeasuredCore {
  name: string;
  kind: 'cube' | 'vector';
  cycles: Times;
  pipes: (Times & { pipe: string })[];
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
  cores: MeasuredCore[];
  slowest_core?: string;
  largest_difference?: Times & { core: string; pipe: string; sentence: string };
  replay?: { compared: number; mismatches: number; first_mismatch?: string };
  tables: { title: string; file?: string; rows: number }[];
}

export interface TableAnswer {
  title: string;
  note?: string;
  total: number;
  columns: string[];
  rows: { cells: (string | number | null)[]; address?: string }[];
}

declare module '../../engine/types' {
  interface Report {
    measured?: Measured;
  }
}
