// The graph in its window: dragging, zooming, picking and the keys.
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Button, t, useSize } from '../../kit';
import { type Camera, firstLook, fitted, onScreen, revealing, zoomed } from './camera';
import { Drawing, type Emphasis, nodeElementId } from './Drawing';
import { framesAround, neighbour } from './navigation';
import { Tip, type TipSubject } from './Tip';
import type { Box, Graph, Point } from './types';

const ZOOM_STEP = 1.3;
const WHEEL_PIXELS_TO_DOUBLE = 400;
const DRAG_LEAST = 4;
const PAN_STEP = 80;
const DIRECTIONS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface Props {
  graph: Graph;
  emphasis: Emphasis;
  /** The node that keys start from. It is kept in view. */
  current?: number;
  /** What to look at in a new graph that is too large to show whole. */
  focus?: Box;
  onPick(node: number | undefined): void;
  onToggle(id: string): void;
}

function dataOf(event: Event, name: string): string | undefined {
  return (event.target as Element).closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? undefined;
}

function indexOf(event: Event, name: string): number | undefined {
  const text = dataOf(event, name);
  return text === undefined ? undefined : Number(text);
}

export function Pane({ graph, emphasis, current, focus, onPick, onToggle }: Props): JSX.Element {
  const ref = useRef<HTMLDivElement>(null);
  const view = useSize(ref);
  const [camera, setCamera] = useState<Camera>({ x: 0, y: 0, scale: 1 });
  const [tip, setTip] = useState<TipSubject & { graph: Graph }>();
  const drag = useRef<{ from: Point; camera: Camera; moved: boolean }>();
  const drawing = useMemo(() => <Drawing graph={graph} emphasis={emphasis} />, [graph, emphasis, t('Fold')]);

  const revealed = (seen: Camera): Camera =>
    current === undefined ? seen : revealing(seen, graph.nodes[current].shape, view);
  useLayoutEffect(() => setCamera(revealed), [current]);
  useLayoutEffect(() => setCamera(firstLook(graph, view, focus)), [graph, view]);

  const zoom = (factor: number, about = { x: view.width / 2, y: view.height / 2 }): void =>
    setCamera((last) => zoomed(last, factor, about));
  const fit = (): void => setCamera(fitted(graph, view));
  const corner = (): Point => ref.current?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const showTip = (node: number, seen: Camera): void => {
    const box = onScreen(seen, graph.nodes[node].shape);
    setTip({ graph, node, anchor: { ...box, x: box.x + corner().x, y: box.y + corner().y } });
  };

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    setTip(undefined);
    zoom(2 ** (-event.deltaY / WHEEL_PIXELS_TO_DOUBLE), {
      x: event.clientX - corner().x,
      y: event.clientY - corner().y,
    });
  };
  const hover = (event: PointerEvent): void => {
    const [node, edge] = [indexOf(event, 'node'), indexOf(event, 'edge')];
    if (node === tip?.node && edge === tip?.edge) return;
    if (node !== undefined) showTip(node, camera);
    else
      setTip(
        edge === undefined
          ? undefined
          : { graph, edge, anchor: { x: event.clientX, y: event.clientY, width: 0, height: 0 } },
      );
  };
  const onPointerMove = (event: JSX.TargetedPointerEvent<SVGSVGElement>): void => {
    const held = event.buttons ? drag.current : undefined;
    if (!held) return hover(event);
    const [dx, dy] = [event.clientX - held.from.x, event.clientY - held.from.y];
    held.moved ||= Math.hypot(dx, dy) > DRAG_LEAST;
    if (!held.moved) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setTip(undefined);
    setCamera({ ...held.camera, x: held.camera.x + dx, y: held.camera.y + dy });
  };
  const onClick = (event: MouseEvent): void => {
    if (drag.current?.moved || event.detail > 1) return;
    const toggled = dataOf(event, 'toggle');
    if (toggled) onToggle(toggled);
    else onPick(indexOf(event, 'node'));
  };
  const open = (index: number | undefined): void => {
    if (index === undefined) return;
    const node = graph.nodes[index];
    const id = node.folded ? node.id : framesAround(graph, node).find(({ opens }) => opens)?.opens;
    if (id) onToggle(id);
  };
  const fold = (): void => {
    const frame =
      current === undefined ? undefined : framesAround(graph, graph.nodes[current]).find(({ foldable }) => foldable);
    if (frame) onToggle(frame.id);
  };
  const move = (direction: Point, pans: boolean): void => {
    if (pans)
      return setCamera({ ...camera, x: camera.x - direction.x * PAN_STEP, y: camera.y - direction.y * PAN_STEP });
    if (graph.nodes.length === 0) return;
    const next = current === undefined ? 0 : neighbour(graph, current, direction);
    onPick(next);
    showTip(next, revealing(camera, graph.nodes[next].shape, view));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const direction = DIRECTIONS[event.key];
    const actions: Record<string, (() => void) | undefined> = {
      '+': () => zoom(ZOOM_STEP),
      '=': () => zoom(ZOOM_STEP),
      '-': () => zoom(1 / ZOOM_STEP),
      '0': fit,
      Enter: () => open(current),
      Backspace: fold,
    };
    const action = direction ? () => move(direction, event.shiftKey) : actions[event.key];
    setTip(undefined);
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };

  return (
    <div class="graph-pane" ref={ref}>
      <svg
        role="listbox"
        tabindex={0}
        aria-label={graph.title}
        aria-multiselectable="true"
        aria-activedescendant={current === undefined ? undefined : nodeElementId(current)}
        onWheel={onWheel}
        onPointerDown={({ clientX: x, clientY: y }) => (drag.current = { from: { x, y }, camera, moved: false })}
        onPointerMove={onPointerMove}
        onPointerLeave={() => setTip(undefined)}
        onBlur={() => setTip(undefined)}
        onClick={onClick}
        onDblClick={(event) => dataOf(event, 'toggle') || open(indexOf(event, 'node'))}
        onKeyDown={onKeyDown}
      >
        <g class="graph-camera" transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>
          {drawing}
        </g>
      </svg>
      <div class="graph-zoom">
        <Button kind="quiet" icon="plus" label={t('Zoom in on the graph')} onClick={() => zoom(ZOOM_STEP)} />
        <Button kind="quiet" icon="minus" label={t('Zoom out of the graph')} onClick={() => zoom(1 / ZOOM_STEP)} />
        <Button kind="quiet" icon="fit" label={t('Fit the whole graph')} onClick={fit} />
      </div>
      {tip?.graph === graph && <Tip graph={graph} subject={tip} />}
    </div>
  );
}
