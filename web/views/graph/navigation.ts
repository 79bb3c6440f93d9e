// Finding one's way in a graph. Nodes are named by their index.
import type { Box, Graph, GraphGroup, GraphNode, Point } from './types';

function reachable(start: number, next: number[][]): Set<number> {
  const found = new Set([start]);
  for (const node of found) for (const other of next[node]) found.add(other);
  return found;
}

/** All that leads to a node and all that it leads to, within one trip of a loop. */
export function chainThrough({ nodes, edges }: Graph, node: number): Set<number> {
  const [before, after] = [nodes.map((): number[] => []), nodes.map((): number[] => [])];
  for (const { from, to } of edges.filter(({ carried }) => !carried)) {
    after[from].push(to);
    before[to].push(from);
  }
  return new Set([...reachable(node, before), ...reachable(node, after)]);
}

const indexesWhere = (nodes: GraphNode[], test: (node: GraphNode) => boolean): number[] =>
  nodes.flatMap((node, index) => (test(node) ? [index] : []));

/** Nodes that hold every term, in any case: in what they show, or else anywhere. */
export function search({ nodes }: Graph, query: string): number[] {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (...texts: (string | undefined)[]): boolean => {
    const text = texts.join(' ').toLowerCase();
    return terms.length > 0 && terms.every((term) => text.includes(term));
  };
  const shown = indexesWhere(nodes, ({ label, detail, pipe }) => holdsAll(label, detail, pipe));
  if (shown.length > 0 || terms.length === 0) return shown;
  return indexesWhere(nodes, (node) =>
    holdsAll(node.label, node.detail, node.address, node.lines.join(' '), node.addresses.join(' ')),
  );
}

const centre = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

/** The nearest node in a direction, with a step sideways counting double. */
export function neighbour({ nodes }: Graph, from: number, direction: Point): number {
  const origin = centre(nodes[from].shape);
  let [best, least] = [from, Infinity];
  nodes.forEach(({ shape }, index) => {
    const [dx, dy] = [centre(shape).x - origin.x, centre(shape).y - origin.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 2 * Math.abs(dx * direction.y - dy * direction.x);
    if (ahead > 1 && cost < least) [best, least] = [index, cost];
  });
  return best;
}

/** Innermost first. */
export function framesAround({ groups }: Graph, node: GraphNode): GraphGroup[] {
  const frames: GraphGroup[] = [];
  for (let index = node.group; index !== undefined; index = groups[index].parent) frames.push(groups[index]);
  return frames;
}

/** The nodes that stand for a selected event, or else for its instruction. */
export function nodesSelected({ nodes }: Graph, { event, address }: { event?: number; address?: string }): number[] {
  const byEvent = event === undefined ? [] : indexesWhere(nodes, (node) => node.event === event);
  if (byEvent.length > 0 || address === undefined) return byEvent;
  return indexesWhere(nodes, (node) => node.address === address || node.addresses.includes(address));
}
