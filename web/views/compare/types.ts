import type { Basis, Finding } from '../../kit';

export interface ComparedSide {
  title: string;
  file: string;
  outcome?: string;
  stop_cause?: string;
  chip?: string;
  basis?: Basis;
  cycles?: number;
  microseconds?: number;
}

export interface Difference {
  name: string;
  words: string;
  pipe?: string;
  old: number;
  new: number;
}

export interface Instruction {
  address: string;
  text: string;
  executions: number;
}

export interface CodeRow {
  change: 'same' | 'changed' | 'removed' | 'added';
  /** Unchanged instructions that were left out before this row. */
  skipped?: number;
  old?: Instruction;
  new?: Instruction;
}

export interface CodeDiff extends Record<CodeRow['change'], number> {
  rows: CodeRow[];
  is_complete: boolean;
}

export interface Comparison {
  old: ComparedSide;
  new: ComparedSide;
  verdict: string;
  change_percent?: number;
  /** How the new one is broken where the old one was not. */
  regressions: string[];
  /** Why it cannot be told whether the new one is broken or slower. */
  doubts: string[];
  reasons: string[];
  cautions: string[];
  pipes: Difference[];
  causes: Difference[];
  findings: { appeared: Finding[]; gone: Finding[] };
  code?: CodeDiff;
  text: string;
}
