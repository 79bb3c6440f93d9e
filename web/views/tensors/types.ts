// The answers to `tensor_map` and `tensor_accesses` (docs/tensors.md).
export type CellState =
  | 'none'
  | 'untouched'
  | 'read'
  | 'written'
  | 'added'
  | 'rewritten'
  | 'read-outside'
  | 'gap'
  | 'written-outside'
  | 'partly-wrong'
  | 'wrong';

export interface Cell {
  state: CellState;
  /** Of its first element in that state. */
  offset?: number;
  place?: string;
  bytes?: number;
  /** Elements that are not as expected. */
  wrong?: number;
  read_bytes?: number;
  written_bytes?: number;
  rewritten_bytes?: number;
  read_outside_bytes?: number;
  written_outside_bytes?: number;
  /** A block, or -1 for several. */
  reader?: number;
  writer?: number;
}

export interface Grid {
  from: number;
  to: number;
  pitch: number;
  cell_bytes: number;
  cell_lines: number;
  rows: number;
  columns: number;
}

export interface MapAnswer extends Grid {
  element_bytes: number;
  whole_bytes: number;
  first: string;
  last: string;
  cells: Cell[];
  before: Cell;
  after: Cell;
}

export interface Access {
  kind: 'read' | 'write' | 'atomic';
  block: number;
  core: string;
  place: string;
  instruction: string;
  address: string;
  event?: number;
  source?: { file: string; line: number };
}

export interface AccessesAnswer {
  place: string;
  accesses: Access[];
  count: number;
  write_before?: Access;
}
