// The report's `fusion`, and the answer to "fusion_explain" (docs/superkernel.md).

export interface OptionRow {
  name: string;
  kind: 'choice' | 'number' | 'names' | 'text' | 'dict' | 'ignored' | 'chip';
  /** As it is written: in Python on the captured path, and as plain text on the compiled one. */
  value: string;
  default: string;
  given: boolean;
  meaning: string;
  range?: string;
  choices?: string[];
  entries?: { entry: string; matches: string[]; count: number }[];
}

export interface Explanation {
  path: 'captured' | 'compiled';
  release: string;
  /** How many names the lists were tried on. */
  kernels: number;
  options: OptionRow[];
  warnings: { message: string; logged: boolean }[];
  text: string;
  vendor_json?: object;
}

/** Options as the user wrote them. */
export interface Written {
  options?: string;
  path?: string;
  release?: string;
}

export interface KernelEntry {
  kernel?: string;
  stream?: number;
  microseconds?: number;
}

export interface FusionSetup extends Written {
  kernels?: (KernelEntry | string | null)[];
  costs?: Record<string, number | undefined>;
}

export interface SubKernel {
  title: string;
  subject?: string;
  cube_cores: number;
  vector_cores: number;
  stream: number;
  microseconds: number;
  basis: 'assumed' | 'given' | 'modelled';
  event?: number;
}

export interface Fusion {
  origin: 'kernels' | 'compiled' | 'queues';
  verdict: string;
  bounds: string[];
  counts: Record<
    'cube_cores' | 'vector_cores' | 'flushes' | 'barriers' | 'full_barriers' | 'signals' | 'copies',
    number
  > & {
    preloaded_bytes?: number;
    code_bytes?: number;
  };
  kernels: SubKernel[];
  costs: { id: string; label: string; microseconds: number; default: number; source: string }[];
  options: Explanation;
}

declare module '../../engine/types' {
  interface Report {
    fusion?: Fusion;
  }
}
