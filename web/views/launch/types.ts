// The answers to "launch" and "constants" (docs/launch.md).
import type { Launch } from '../../kit';

/** That of an analysis, which always states these two. */
export type LaunchFile = Launch & Required<Pick<Launch, 'kernel' | 'blocks'>>;

export interface LaunchField {
  place: string;
  name: string;
  type: string;
  /** Only its width is known. */
  type_guessed: boolean;
  value: string;
  decides: string;
  assumed: boolean;
  used: boolean;
  matters: boolean;
}

export interface LaunchBuffer {
  name: string;
  dtype?: string;
  shape?: number[];
  role?: string;
  is_tiling: boolean;
  read: boolean;
  written: boolean;
}

export interface LaunchAnswer {
  kernels: { subject: string; title: string; tiling_key?: string }[];
  fields: LaunchField[];
  buffers: LaunchBuffer[];
  dtypes: string[];
  takes_tiling: boolean;
  /** M, N and K. */
  matmul?: { value: string; assumed: boolean }[];
  launch: LaunchFile;
  found?: LaunchFile;
}

export interface Constant {
  name: string;
  value: number;
  default: number;
  min: number;
  max: number;
  meaning: string;
  source: string;
}
