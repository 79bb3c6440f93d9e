// The area where a track's events are drawn and pointed at.
import type { JSX } from 'preact';
import { useCallback, useMemo, useState } from 'preact/hooks';
import { Outlet } from '../shell/Outlet';
import { partsOf } from '../shell/plugins';
import { MAIN, select } from '../state/analysis';
import { selection, preference } from '../state/view';
import { Canvas } from '../ui/Canvas';
import { panned, timeAt } from './axis';
import type { Controller } from './controller';
import { drawEvents } from './draw-events';
import { drawCursor, drawHovered, drawRange, drawSelected, drawSignalArrows } from './draw-marks';
import { followPress, onWheel, type Point, pointIn } from './pointer';
import { type Scene, targetAt, viewOf } from './scene';
import { Tooltip } from './Tooltip';
import { type LoadedTrack, scaled, selectedEvent, selectIn } from './tracks';
import { UnissuedWaits } from './UnissuedWaits';

export const showsArrows = preference('timeline.arrows', true);

interface Props {
  controller: Controller;
  track: LoadedTrack;
  scene: Scene;
  /** In the axis's cycles. */
  gridTimes: readonly number[];
  wheelZooms: boolean;
  onScroll(top: number): void;
  showLaneOf(event: number): void;
}

// What the search found; else, where an instruction alone is selected, its events.
function useMatches(controller: Controller, track: LoadedTrack): readonly number[] {
  const { analysis = MAIN, address, event } = selection.value;
  const wanted = analysis === track.analysisId && event === undefined ? Number(address) : NaN;
  const addresses = track.events.data.columns.address;
  const executions = useMemo(
    () => (isNaN(wanted) ? [] : track.events.filter((other) => addresses[other] === wanted)),
    [track, wanted],
  );
  return (controller.query.value.trim() && controller.found.value.get(track)) || executions;
}

export function Plot({ controller, track, scene, gridTimes, wheelZooms, onScroll, showLaneOf }: Props): JSX.Element {
  const [pointer, setPointer] = useState<{ inPlot: Point; inWindow: Point }>();
  const { events } = track;
  const ratio = controller.ratio(track);
  const matches = useMatches(controller, track);
  const selected = selectedEvent(track);
  const causes = events.data.columns.cause;
  const effects = useMemo(
    () => (selected === undefined ? [] : events.filter((event) => causes[event] === selected)),
    [events, selected],
  );
  const hovered = pointer && targetAt(scene, pointer.inPlot.x, pointer.inPlot.y);
  const [range, cursor, hasArrows] = [controller.selectedRange, controller.cursor.value, showsArrows.value];

  const drawBelow = useCallback(
    (context: CanvasRenderingContext2D) => {
      drawEvents(
        context,
        scene,
        gridTimes.map((time) => time / ratio),
        matches,
      );
      if (hasArrows && matches.length === 0) drawSignalArrows(context, scene);
    },
    [scene, gridTimes.join(), matches, hasArrows],
  );
  const drawAbove = (context: CanvasRenderingContext2D): void => {
    if (range) drawRange(context, scene, scaled(range, 1 / ratio));
    if (hovered) drawHovered(context, scene, hovered);
    if (selected !== undefined) drawSelected(context, scene, selected, effects);
    if (cursor !== undefined) drawCursor(context, scene, cursor / ratio);
  };
  const view = useMemo(() => viewOf(scene, track.analysisId, showLaneOf), [scene]);
  const overlays = useMemo(() => <Outlet parts={partsOf('overlays')} props={{ view }} />, [view]);

  const click = ({ x, y }: Point): void => {
    const target = targetAt(scene, x, y);
    if (target?.event === undefined) select({});
    else selectIn(track, { event: target.event, ...(target.gap && { range: target.gap }) });
  };
  const press = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    // Overlays' own elements take their own clicks.
    if (!(event.target instanceof HTMLCanvasElement)) return;
    const { window } = controller;
    const mark = (to: Point, from: Point): void =>
      controller.selectRange(track, timeAt(scene, from.x) * ratio, timeAt(scene, to.x) * ratio);
    const move = (to: Point, from: Point): void => {
      controller.show(panned(window, (from.x - to.x) / scene.width));
      onScroll(scene.scrollTop + from.y - to.y);
    };
    followPress(event, { click, drag: event.shiftKey ? mark : move });
  };
  const hover = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const inPlot = pointIn(event.currentTarget, event);
    const isOnEvents = event.buttons === 0 && event.target instanceof HTMLCanvasElement;
    controller.pointer = inPlot.x / scene.width;
    setPointer(isOnEvents ? { inPlot, inWindow: { x: event.clientX, y: event.clientY } } : undefined);
  };
  const enter = (event: JSX.TargetedMouseEvent<HTMLElement>): void => {
    if (event.target instanceof HTMLCanvasElement)
      void controller.enterSelection(timeAt(scene, pointIn(event.currentTarget, event).x));
  };
  const leave = (): void => {
    controller.pointer = undefined;
    setPointer(undefined);
  };
  return (
    <div
      class="timeline-plot"
      style={{ cursor: hovered && !hovered.gap ? 'pointer' : undefined }}
      onPointerDown={press}
      onPointerMove={hover}
      onPointerLeave={leave}
      onDblClick={enter}
      onWheel={(wheel) => onWheel(wheel, controller, wheelZooms)}
    >
      <Canvas width={scene.width} height={scene.height} draw={drawBelow} />
      {overlays}
      <Canvas class="timeline-marks" width={scene.width} height={scene.height} draw={drawAbove} />
      <UnissuedWaits track={track} scene={scene} />
      {pointer && hovered && <Tooltip events={events} target={hovered} at={pointer.inWindow} />}
    </div>
  );
}
