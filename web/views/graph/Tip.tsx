import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { formatCount, PipeLabel, t } from '../../kit';
import { edgeText } from './Legend';
import type { Box, Graph, GraphEdge, GraphNode } from './types';

const GAP = 10;

/** `anchor` is in the window's pixels. */
export interface TipSubject {
  node?: number;
  edge?: number;
  anchor: Box;
}

function NodeTip({ node }: { node: GraphNode }): JSX.Element {
  return (
    <>
      <strong>
        <PipeLabel pipe={node.pipe}>{node.label}</PipeLabel>
        {node.count > 1 && ` ×${formatCount(node.count)}`}
      </strong>
      {node.detail !== node.shape.detail && <div>{node.detail}</div>}
      {node.lines.map((line, index) => (
        <div key={index}>{line}</div>
      ))}
      {node.folded && <div class="muted">{t('Double-click or press Enter to open it.')}</div>}
    </>
  );
}

function EdgeTip({ graph, edge }: { graph: Graph; edge: GraphEdge }): JSX.Element {
  return (
    <>
      <strong>
        {t('From {source} to {target}', { source: graph.nodes[edge.from].label, target: graph.nodes[edge.to].label })}
      </strong>
      <div class="muted">{[edgeText(edge.kind), edge.label].filter(Boolean).join(' · ')}</div>
      <div>{edge.detail}</div>
    </>
  );
}

/** Above its anchor, where the window has most room, or else below. */
export function Tip({ graph, subject }: { graph: Graph; subject: TipSubject }): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { anchor } = subject;
    const { offsetWidth, offsetHeight, style } = ref.current;
    const above = anchor.y - GAP - offsetHeight;
    style.left = `${Math.max(GAP, Math.min(anchor.x, innerWidth - offsetWidth - GAP))}px`;
    style.top = `${above > 0 ? above : anchor.y + anchor.height + GAP}px`;
  }, [subject]);
  return (
    <div ref={ref} class="graph-tip" role="tooltip">
      {subject.node !== undefined && <NodeTip node={graph.nodes[subject.node]} />}
      {subject.edge !== undefined && <EdgeTip graph={graph} edge={graph.edges[subject.edge]} />}
    </div>
  );
}
