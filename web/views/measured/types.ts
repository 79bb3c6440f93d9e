// The answer to "measured_table" (docs/measured.md).
import type { Setup } from '../../kit';

export interface TableAnswer {
  title: string;
  note?: string;
  total: number;
  columns: string[];
  rows: { cells: (string | number | null)[]; address?: string; opens?: Setup }[];
}
