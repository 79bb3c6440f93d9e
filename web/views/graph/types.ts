// The answer to a `graph` request (docs/explaining.md). Lengths are the graph's own pixels.

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface GraphNode {
  id: string;
  label: string;
  detail?: string;
  lines: string[];
  pipe: string;
  group?: number;
  count: number;
  cycles: number;
  event?: number;
  address?: string;
  addresses: string[];
  folded?: boolean;
  critical?: boolean;
  faulty?: boolean;
  shape: Box & { label: string; detail?: string; badge?: string; weight: number };
}

export type EdgeKind = 'order' | 'data' | 'flag' | 'barrier' | 'cross-core' | 'control';

export interface GraphEdge {
  from: number;
  to: number;
  kind: EdgeKind;
  label?: string;
  detail?: string;
  carried?: boolean;
  critical?: boolean;
  faulty?: boolean;
  shape: { line: string; head: string; label?: Point & { text: string } };
}

export interface GraphGroup {
  id: string;
  label: string;
  parent?: number;
  foldable?: boolean;
  opens?: string;
  shape?: Box & { label: string };
}

export interface Graph {
  title: string;
  note?: string;
  width: number;
  height: number;
  nodes: GraphNode[];
  edges: GraphEdge[];
  groups: GraphGroup[];
  columns: { heading: string; shape: Box }[];
}
