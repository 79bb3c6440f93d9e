import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { Await, Button, Checkbox, MAIN, type Report, SearchInput, Select, select, selection, t } from '../../kit';
import { useRequest } from '../../kit';
import type { Emphasis } from './Drawing';
import { Legend } from './Legend';
import { ExportMenu, KeysMenu } from './menus';
import { chainThrough, framesAround, nodesSelected, search } from './navigation';
import { Pane } from './Pane';
import { chosenGraph, followsChain, openIds, pickedId, showsCritical } from './state';
import type { Graph } from './types';

function selectedNodes(graph: Graph, report: Report): number[] {
  const { analysis = MAIN, schedule, event, address } = selection.value;
  const isOurs = analysis === MAIN && (schedule === undefined || schedule === report.schedules[0]?.id);
  const picked = graph.nodes.findIndex(({ id }) => id === pickedId.value);
  const node = graph.nodes[picked] as Graph['nodes'][number] | undefined;
  if (node && node.event === event && (event !== undefined || node.address === address)) return [picked];
  return nodesSelected(graph, { event: isOurs ? event : undefined, address });
}

function pick(graph: Graph, index: number | undefined): void {
  const node = index === undefined ? undefined : graph.nodes[index];
  pickedId.value = node?.id ?? '';
  select({ event: node?.event, ...(node?.address && { address: node.address }) });
}

/** The first node that an id stands for, whether it is open or folded. */
function firstNodeOf(graph: Graph, id: string): number {
  return graph.nodes.findIndex(
    (node) => node.id === id || framesAround(graph, node).some((frame) => frame.id === id || frame.opens === id),
  );
}

function Search({
  query,
  found,
  current,
  onQuery,
  onPick,
}: {
  query: string;
  found: number[];
  current?: number;
  onQuery(query: string): void;
  onPick(node: number): void;
}): JSX.Element {
  const at = current === undefined ? -1 : found.indexOf(current);
  const step = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Enter' && found.length > 0)
      onPick(found[(shiftKey ? Math.max(at, 0) + found.length - 1 : at + 1) % found.length]);
  };
  return (
    <>
      <SearchInput
        class="graph-search"
        label={t('Search the graph')}
        placeholder={t('Search')}
        value={query}
        onChange={onQuery}
        onKeyDown={step}
      />
      <span class="muted graph-found" role="status">
        {query.trim() &&
          (at < 0
            ? t('{count} found', { count: found.length })
            : t('{place} of {count}', { place: at + 1, count: found.length }))}
      </span>
    </>
  );
}

export function GraphTab({ report }: { report: Report }): JSX.Element {
  const offered = report.graphs ?? [];
  const { id } = offered.find((graph) => graph.id === chosenGraph.value) ?? offered[0];
  const open = openIds.value[id] ?? [];
  const request = { query: 'graph', graph: id, open };
  const loaded = useRequest<Graph>(request);
  const graph = loaded.data;
  const [query, setQuery] = useState('');
  const [isEnlarged, setEnlarged] = useState(false);
  const lastToggled = useRef('');

  const found = useMemo(() => (graph ? search(graph, query) : []), [graph, query]);
  const selected = useMemo(() => (graph ? selectedNodes(graph, report) : []), [graph, selection.value, pickedId.value]);
  const current = selected.at(0);
  const emphasis = useMemo(
    (): Emphasis => ({
      selected: new Set(selected),
      found: new Set(found),
      chain: graph && followsChain.value && current !== undefined ? chainThrough(graph, current) : undefined,
      critical: showsCritical.value,
    }),
    [selected, found, followsChain.value, showsCritical.value],
  );
  const focus = useMemo(
    () => graph?.nodes[Math.max(firstNodeOf(graph, lastToggled.current), 0) || (current ?? 0)]?.shape,
    [graph, current],
  );

  const setOpen = (ids: string[]): void => void (openIds.value = { ...openIds.value, [id]: ids });
  const toggle = (toggled: string): void => {
    lastToggled.current = toggled;
    setOpen(open.includes(toggled) ? open.filter((other) => other !== toggled) : [...open, toggled]);
  };
  const leave = ({ key, target }: KeyboardEvent): void => {
    if (key === 'Escape' && !(target as Element).closest('.popover-anchor')) setEnlarged(false);
  };
  return (
    <div class={isEnlarged ? 'fill graph-enlarged' : 'fill'} onKeyDown={leave}>
      <div class="toolbar graph-toolbar">
        <Select
          label={t('Which graph')}
          value={id}
          options={offered.map(({ id: value, title: label }) => ({ value, label }))}
          onChange={(next) => (chosenGraph.value = next)}
        />
        <Search
          query={query}
          found={found}
          current={current}
          onQuery={setQuery}
          onPick={(node) => graph && pick(graph, node)}
        />
        <span class="grow" />
        {open.length > 0 && (
          <Button kind="quiet" onClick={() => setOpen([])}>
            {t('Fold all')}
          </Button>
        )}
        <Checkbox
          label={t('Follow the selected chain')}
          checked={followsChain.value}
          onChange={(checked) => (followsChain.value = checked)}
        />
        <Checkbox
          label={t('Mark critical nodes')}
          checked={showsCritical.value}
          onChange={(checked) => (showsCritical.value = checked)}
        />
        <KeysMenu />
        <ExportMenu request={request} name={`${report.subject.title}-${id}`} />
        <Button onClick={() => setEnlarged(!isEnlarged)}>{isEnlarged ? t('Shrink') : t('Enlarge')}</Button>
      </div>
      <Await loaded={loaded}>
        {(shown) => (
          <>
            <Pane
              graph={shown}
              emphasis={emphasis}
              current={current}
              focus={focus}
              onPick={(node) => pick(shown, node)}
              onToggle={toggle}
            />
            <Legend graph={shown} critical={showsCritical.value} />
          </>
        )}
      </Await>
    </div>
  );
}
