// The whole run, a band for each pipe, with a frame around what is in view.
import type { JSX } from 'preact';
import { useCallback } from 'preact/hooks';
import type { Lane } from '../engine/types';
import { Canvas } from '../ui/Canvas';
import { panned } from './axis';
import type { Controller } from './controller';
import { drawBands } from './density';
import type { EventIndex } from './events';
import { followPress, onWheel, type Point, pointIn } from './pointer';

const HEIGHT = 22;
const MAX_LANES_AVERAGED = 64;

function lanesByPipe(events: EventIndex): Lane[][] {
  const pipes = new Map<string, Lane[]>();
  for (const lane of events.data.lanes.filter((each) => each.busy > 0 && events.hasDetail(each))) {
    const alike = pipes.get(lane.pipe) ?? [];
    if (alike.length < MAX_LANES_AVERAGED) alike.push(lane);
    pipes.set(lane.pipe, alike);
  }
  return [...pipes.values()];
}

export function Minimap({ controller, width }: { controller: Controller; width: number }): JSX.Element {
  const [tracks, total] = [controller.tracks.value, controller.total.value];
  const [from, to] = controller.window;
  const isZoomed = to - from < total;
  const draw = useCallback(
    (context: CanvasRenderingContext2D) => {
      const bands = tracks.flatMap((track) => {
        const window = [0, total / controller.ratio(track)] as const;
        return lanesByPipe(track.events).map((lanes) => ({ events: track.events, lanes, window }));
      });
      const height = (HEIGHT - 4) / bands.length;
      drawBands(
        context,
        bands.map((band, line) => ({ ...band, y: 2 + line * height, height })),
        width,
      );
    },
    [tracks, total, width],
  );
  const timeAt = ({ x }: Point): number => (x / width) * total;
  const press = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const time = timeAt(pointIn(event.currentTarget, event));
    const shifted = (cycles: number): void => controller.show(panned([from, to], cycles / (to - from)));
    const move = (point: Point): void => shifted(timeAt(point) - time);
    const frame = (point: Point): void =>
      controller.show([Math.min(time, timeAt(point)), Math.max(time, timeAt(point))]);
    const isOnFrame = isZoomed && time >= from - timeAt({ x: 4, y: 0 }) && time <= to + timeAt({ x: 4, y: 0 });
    followPress(event, { drag: isOnFrame ? move : frame, click: () => shifted(time - (from + to) / 2) });
  };
  return (
    <div class="timeline-minimap" onPointerDown={press} onWheel={(wheel) => onWheel(wheel, controller, true)}>
      <Canvas width={width} height={HEIGHT} draw={draw} />
      {isZoomed && (
        <div class="timeline-frame" style={{ left: (from / total) * width, width: ((to - from) / total) * width }} />
      )}
    </div>
  );
}
