import type { Breakdown, BreakdownPart } from '../../kit';

/** Of the critical path, or of a lane in an `idle` answer. */
export interface Part extends Omit<BreakdownPart, 'kind'> {
  kind: BreakdownPart['kind'] | 'done';
  /** The event after the longest such gap. */
  event?: number;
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
