import type { JSX } from 'preact';
import { t } from '../../kit';
import type { EdgeKind, Graph } from './types';

export function edgeText(kind: EdgeKind): string {
  const texts = {
    order: t('order'),
    data: t('data'),
    flag: t('flag'),
    barrier: t('barrier'),
    'cross-core': t('between cores'),
    control: t('control flow'),
  };
  return texts[kind];
}

export function Legend({ graph, critical }: { graph: Graph; critical: boolean }): JSX.Element {
  const kinds = new Set(graph.edges.filter(({ faulty }) => !faulty).map(({ kind }) => kind));
  const entries = [...kinds].sort().map((kind): [string, string] => [kind, edgeText(kind)]);
  if (graph.edges.some(({ faulty }) => faulty)) entries.push(['faulty', t('error')]);
  if (graph.edges.some(({ carried }) => carried)) entries.push(['order carried', t('to a later trip')]);
  if (critical && graph.nodes.some((node) => node.critical)) entries.push(['critical', t('critical path')]);
  return (
    <div class="graph-legend">
      {entries.map(([look, text]) => (
        <span key={look}>
          <svg class={`graph-edge ${look}`} width={20} height={8} aria-hidden="true">
            <path class={look === 'critical' ? 'glow' : 'line'} d="M0 4h20" />
          </svg>
          {text}
        </span>
      ))}
      {graph.note && (
        <span class="clip" title={graph.note}>
          {graph.note}
        </span>
      )}
    </div>
  );
}
