// The requests "launch", "sweep" and "constants", and the setup's "edits" (docs/launch.md).
import type { Run } from '../../kit';

export interface BusyCores {
  cube?: number;
  vector?: number;
}

export interface Edits {
  blocks?: string;
  /** By place, such as "tiling+4". */
  values?: Record<string, string | undefined>;
  struct?: string;
  struct_name?: string;
  struct_type?: string;
  tiling?: string;
  tiling_name?: string;
  matmul?: string;
  branches?: Record<string, string | undefined>;
  l2?: string;
  mhz?: number;
  busy_cores?: BusyCores;
}

export interface LaunchFile {
  kernel: string;
  chip?: string;
  partial?: boolean;
  blocks: number;
  blocks_assumed?: boolean;
  l2?: string;
  mhz?: number;
  busy_cores?: BusyCores;
  branches?: { address: string; taken: boolean }[];
}

export interface LaunchField {
  place: string;
  name: string;
  type: string;
  value: string;
  decides: string;
  assumed: boolean;
  used: boolean;
  matters: boolean;
}

export interface LaunchAnswer {
  kernels: { subject: string; title: string; tiling_key?: string }[];
  fields: LaunchField[];
  buffers: { name: string; read: boolean; written: boolean }[];
  takes_tiling: boolean;
  /** M, N and K. */
  matmul?: { value: string; assumed: boolean }[];
  launch: LaunchFile;
  found?: LaunchFile;
}

export interface SweepPoint extends Partial<Run> {
  value: string;
  problem?: string;
  assumptions?: number;
}

export interface Constant {
  name: string;
  value: number;
  default: number;
  meaning: string;
  source: string;
}
