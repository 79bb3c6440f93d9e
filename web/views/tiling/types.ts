// The answers of the tiling requests (docs/tiling.md).

export interface Parameter {
  name: string;
  kind: 'shape' | 'count' | 'size' | 'type' | 'choice' | 'switch';
  label: string;
  example: string;
  /** The parameter whose value it takes when it is left out. */
  follows?: string;
  choices?: string[];
}

export interface Calculator {
  name: string;
  group: string;
  parameters: Parameter[];
}

export interface Catalogue {
  calculators: Calculator[];
  types: string[];
}

export interface Sizes {
  status: 'ok' | 'flagged' | 'rejected' | 'unset' | 'trap';
  min: number | null;
  max: number | null;
  /** What to allocate, where that is known. */
  least?: number;
}

export interface Call extends Sizes {
  api: string;
  call: string;
  args: Record<string, string>;
}

export interface Remark {
  kind: 'refusal' | 'error' | 'warning' | 'trap' | 'note';
  message: string;
}

export interface Step {
  name: string;
  value: number;
  meaning: string;
  formula?: string;
  numbers?: string;
}

/** In a plan, it also has the changes that lead to it. */
export interface NearestCall extends Call {
  words?: string;
  variables?: { name: string; value: number }[];
}

export interface Scratch extends Call {
  working: Step[];
  remarks: Remark[];
  nearest?: NearestCall;
}

export interface ExplainedScratch extends Scratch {
  arch: number;
  families: (Sizes & { family: string; arch: number })[];
}

export interface Variable {
  name: string;
  value: string | number;
  step?: string | number;
}

export interface Buffer {
  name: string;
  shape: string;
  type?: string;
  depth?: string | number;
  memory?: string;
  shares?: string;
  pad_rows?: boolean;
}

export interface PlannedCall {
  call: string;
  scratch?: string;
  shares?: string;
}

export interface Plan {
  variables: Variable[];
  buffers: Buffer[];
  calls: PlannedCall[];
  api_reserve?: boolean;
}

export interface Part {
  kind: 'buffer' | 'scratch' | 'reserved';
  name: string;
  detail: string;
  offset: number;
  bytes: number;
  copies: number;
  shares?: string;
}

export interface Memory {
  name: string;
  capacity: number;
  used: number;
  over: number;
  verdict: string;
  parts: Part[];
}

export interface Solution {
  variable: string;
  step: number;
  largest?: number;
  limit: string;
}

export interface Budget {
  chip: string;
  fits: boolean;
  /** Whether every call's scratch can be relied on. */
  certain: boolean;
  verdict: string;
  memories: Memory[];
  calls: Scratch[];
  solutions: Solution[];
  notes: string[];
  message?: { explanation: string[] };
}
