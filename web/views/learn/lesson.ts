// What a lesson is made of (docs/teaching.md).
import type { Language, Report } from '../../kit';

/** In each text, `code` and **bold** are marked so, and {start.cycles} names a figure (figures.ts). */
export interface Wording {
  title: string;
  summary: string;
  paragraphs: string[];
  question: string;
  choices: string[];
  explanation: string;
  exercise: string;
  hint: string;
  /** Speaks of the program that passed, as {attempt.cycles}, and so never of the solution. */
  conclusion: string;
}

export interface Runs {
  start: Report;
  solution: Report;
}

export interface Lesson extends Record<Language, Wording> {
  /** Kept in links. */
  id: string;
  /** A line that starts with "-" is only in the starting program, and one with "+" only in the solution. */
  program: string;
  fileName: string;
  /** The same idea as it is written for the vendor's tools. */
  vendor: { language: string; code: string };
  /** Members of the request `check_exercise`. The exercise must ask for all that they check, and no more. */
  goal?: {
    techniques?: ('overlap' | 'buffers' | 'signals')[];
    limit_time?: boolean;
    slack?: number;
    limit_reads?: boolean;
    scratch?: string[];
  };
  /** The findings that link here. */
  rules: string[];
  /** Which choice the engine's runs bear out. */
  rightChoice(runs: Runs): number;
}

export function programOf({ program }: Lesson, version: keyof Runs): string {
  const other = version === 'start' ? '+' : '-';
  const lines = program.split('\n').filter((line) => !line.startsWith(other));
  return lines.map((line) => line.slice(1)).join('\n');
}

/** With no version, that of the learner's own program. */
export const analysisIdOf = ({ id }: Lesson, version?: keyof Runs): string => ['lesson', id, version ?? ''].join('/');

export const cyclesOf = (report: Report): number => report.run?.cycles ?? 0;
export const speedUp = ({ start, solution }: Runs): number => cyclesOf(start) / cyclesOf(solution);

export function busyShare(report: Report, pipe: string): number {
  return (report.schedules[0].pipes.find(({ name }) => name === pipe)?.busy_max ?? 0) / cyclesOf(report);
}

/** The first of `limits` that the value is below, or one past the last. */
export const band = (value: number, limits: number[]): number => limits.filter((limit) => value >= limit).length;

export function busiest(report: Report, pipes: string[]): number {
  const shares = pipes.map((pipe) => busyShare(report, pipe));
  return shares.indexOf(Math.max(...shares));
}
