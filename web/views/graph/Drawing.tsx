// The shapes of a graph, where the engine put them. Clicks are heard by the pane, through the data attributes.
import type { JSX } from 'preact';
import { pipeColour, t } from '../../kit';
import type { Box, Graph, GraphEdge, GraphGroup, GraphNode } from './types';

export interface Emphasis {
  selected: ReadonlySet<number>;
  found: ReadonlySet<number>;
  /** Every other node is faded. */
  chain?: ReadonlySet<number>;
  critical: boolean;
}

const classes = (all: Record<string, boolean | undefined>): string =>
  Object.keys(all)
    .filter((name) => all[name])
    .join(' ');

export const nodeElementId = (index: number): string => `graph-node-${index}`;

function Frame({ group, box }: { group: GraphGroup; box: Box & { label: string } }): JSX.Element {
  const buttons = [
    ...(group.foldable ? [{ id: group.id, title: t('Fold'), path: 'M4 8h8' }] : []),
    ...(group.opens ? [{ id: group.opens, title: t('Show trips one by one'), path: 'M4 8h8M8 4v8' }] : []),
  ];
  return (
    <g transform={`translate(${box.x} ${box.y})`}>
      <text class="graph-caption" x={9} y={16}>
        <title>{group.label}</title>
        {box.label}
      </text>
      {buttons.map(({ id, title, path }, index) => (
        <g key={id} class="graph-button" data-toggle={id} transform={`translate(${box.width - 22 * (index + 1)} 4)`}>
          <title>{title}</title>
          <rect width={16} height={16} rx={4} />
          <path d={path} />
        </g>
      ))}
    </g>
  );
}

function Edge({ edge, index, emphasis }: { edge: GraphEdge; index: number; emphasis: Emphasis }): JSX.Element {
  const { chain, selected } = emphasis;
  const faded = chain && !(chain.has(edge.from) && chain.has(edge.to));
  const near = selected.has(edge.from) || selected.has(edge.to);
  const look = classes({
    carried: edge.carried,
    faulty: edge.faulty,
    critical: edge.critical && emphasis.critical,
    faded,
    near,
  });
  return (
    <g class={`graph-edge ${edge.kind} ${look}`} data-edge={index}>
      <path class="glow" d={edge.shape.line} />
      <path class="line" d={edge.shape.line} />
      <path class="head" d={edge.shape.head} />
    </g>
  );
}

function Node({ node, index, emphasis }: { node: GraphNode; index: number; emphasis: Emphasis }): JSX.Element {
  const { x, y, width, height, label, detail, badge, weight } = node.shape;
  const selected = emphasis.selected.has(index);
  const faded = emphasis.chain && !emphasis.chain.has(index);
  const critical = node.critical && emphasis.critical;
  return (
    <g
      id={nodeElementId(index)}
      class={`graph-node ${classes({ faulty: node.faulty, found: emphasis.found.has(index), critical, faded })}`}
      style={{ '--pipe': pipeColour(node.pipe) }}
      transform={`translate(${x} ${y})`}
      role="option"
      aria-selected={selected}
      aria-label={[node.label, badge, node.detail].filter(Boolean).join(', ')}
      data-node={index}
    >
      {critical && <rect class="glow" width={width} height={height} rx={5} />}
      {node.folded && <rect class="face" x={4} y={3} width={width - 8} height={height} rx={5} />}
      <rect class="face front" width={width} height={height} rx={5} />
      <rect class="weight" x={4} y={height - 4} width={(width - 8) * weight} height={2.5} rx={1} />
      <text class="label" x={11} y={16}>
        {label}
      </text>
      <text x={11} y={31}>
        {detail}
      </text>
      <text x={width - 7} y={16} text-anchor="end">
        {badge}
      </text>
      {node.folded && <rect class="opener" data-toggle={node.id} x={width - 20} width={20} height={22} />}
    </g>
  );
}

export function Drawing({ graph, emphasis }: { graph: Graph; emphasis: Emphasis }): JSX.Element {
  return (
    <>
      <g aria-hidden="true">
        {graph.columns.map(({ heading, shape }, index) => (
          <text key={index} class="graph-caption" x={shape.x + shape.width / 2} y={shape.y + 11} text-anchor="middle">
            {heading}
          </text>
        ))}
        {graph.groups.map(
          ({ id, shape }) =>
            shape && (
              <rect
                key={id}
                class="graph-frame"
                x={shape.x}
                y={shape.y}
                width={shape.width}
                height={shape.height}
                rx={8}
              />
            ),
        )}
        {graph.edges.map((edge, index) => (
          <Edge key={index} edge={edge} index={index} emphasis={emphasis} />
        ))}
        {graph.groups.map((group) => group.shape && <Frame key={group.id} group={group} box={group.shape} />)}
        {graph.edges.map(
          ({ shape: { label } }, index) =>
            label && (
              <text key={index} class="graph-edge-label" x={label.x} y={label.y + 4}>
                {label.text}
              </text>
            ),
        )}
      </g>
      {graph.nodes.map((node, index) => (
        <Node key={node.id} node={node} index={index} emphasis={emphasis} />
      ))}
    </>
  );
}
