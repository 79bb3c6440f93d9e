import type { BreakdownPart, Finding, Report, Run } from '../../kit';

export type ComparedSide = Pick<Report['subject'], 'title' | 'file'> &
  Partial<Pick<Run, 'outcome' | 'stop_cause' | 'chip' | 'basis' | 'cycles' | 'microseconds'>> & {
    /** The id of the timeline whose time was compared. */
    schedule?: string;
  };

export interface Difference extends Pick<BreakdownPart, 'name' | 'words' | 'pipe'> {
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
