import type { Basis } from '../../kit';

export interface Part {
  kind: 'work' | 'sync' | 'wait' | 'done';
  name: string;
  words: string;
  pipe?: string;
  cycles: number;
  /** In an `idle` answer: the event after the longest such gap. */
  event?: number;
}

export interface Breakdown {
  schedule: string;
  basis: Basis;
  cycles: number;
  events: number;
  parts: Part[];
  perfect_overlap?: { cycles: number; group: string; lane: string };
}

export interface Roofline {
  pipe: string;
  unit: string;
  cores: number;
  operations: number;
  per_byte: number;
  per_cycle: number;
  peak_per_cycle: number;
  memory_bytes_per_cycle: number;
  l2_bytes_per_cycle: number;
  roof: 'memory' | 'compute';
  sentence: string;
}

declare module '../../engine/types' {
  interface Report {
    breakdown?: Breakdown;
    rooflines?: Roofline[];
  }
}

export interface CriticalPathAnswer {
  breakdown: Breakdown;
  addresses: { address: string; label: string; pipe: string; event: number; count: number; cycles: number }[];
  columns: { event: Uint32Array; start: Float64Array; end: Float64Array };
}

export interface IdleAnswer {
  cycles: number;
  lanes: { name: string; pipe: string; lanes: number; parts: Part[] }[];
}
