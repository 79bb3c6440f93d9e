import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, formatCount, select, t, type Topo, useRequest } from '../../kit';
import { Pane } from '../graph/Pane';
import type { Graph } from '../graph/types';

const NOTHING = new Set<number>();

// Virtual nodes stand out as the results of a search do.
function virtualNodes({ nodes }: Graph): Set<number> {
  return new Set(nodes.flatMap(({ id }, index) => (id.startsWith('virtual:') ? [index] : [])));
}

function Side({ id, title }: { id: string; title: string }): JSX.Element {
  const [open, setOpen] = useState<string[]>([]);
  const [pickedId, setPickedId] = useState('');
  const loaded = useRequest<Graph>({ query: 'graph', graph: id, open });
  const index = loaded.data?.nodes.findIndex((node) => node.id === pickedId) ?? -1;
  const picked = index < 0 ? undefined : index;
  const toggle = (toggled: string): void => {
    setOpen(open.includes(toggled) ? open.filter((other) => other !== toggled) : [...open, toggled]);
  };
  const pick = (graph: Graph, node: number | undefined): void => {
    const chosen = node === undefined ? undefined : graph.nodes[node];
    setPickedId(chosen?.id ?? '');
    select({ event: chosen?.event });
  };
  return (
    <section class="fill tasks-side" aria-label={title}>
      <h3>{title}</h3>
      <Await loaded={loaded}>
        {(graph) => (
          <Pane
            graph={graph}
            emphasis={{
              selected: picked === undefined ? NOTHING : new Set([picked]),
              found: virtualNodes(graph),
              critical: false,
            }}
            current={picked}
            onPick={(node) => pick(graph, node)}
            onToggle={toggle}
          />
        )}
      </Await>
    </section>
  );
}

export function BeforeAndAfter({ topo }: { topo: Topo }): JSX.Element {
  return (
    <div class="tasks-sides">
      <Side id="tasks" title={t('Before: {count} edges', { count: formatCount(topo.edges_before) })} />
      <Side
        key={topo.threshold}
        id="merged"
        title={t('After: {count} edges', { count: formatCount(topo.edges_after) })}
      />
    </div>
  );
}
