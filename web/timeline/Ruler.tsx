// The scale. A drag selects a range, and a click places the cursor.
import type { JSX } from 'preact';
import { formatCount } from '../lib/format';
import { token } from '../lib/theme';
import { Canvas } from '../ui/Canvas';
import { type Axis, ticks, timeAt, xOf } from './axis';
import type { Controller } from './controller';
import { followPress, onWheel } from './pointer';
import { scaled } from './tracks';

const HEIGHT = 20;
const PIXELS_PER_TICK = 90;

export interface Tick {
  time: number;
  label: string;
}

/** In microseconds if a clock is given, else in cycles. */
export function ticksOf({ window, width }: Axis, mhz: number | undefined): Tick[] {
  const unit = mhz ?? 1;
  const most = Math.min(width / PIXELS_PER_TICK, window[1] - window[0]);
  const { step, values } = ticks(scaled(window, 1 / unit), most);
  const decimals = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  return values.map((value) => ({
    time: value * unit,
    label: decimals > 0 ? value.toFixed(decimals) : formatCount(value),
  }));
}

export function Ruler({ controller, axis, marks }: { controller: Controller; axis: Axis; marks: Tick[] }): JSX.Element {
  const [range, cursor] = [controller.selectedRange, controller.cursor.value];
  const draw = (context: CanvasRenderingContext2D): void => {
    context.font = `10.5px ${token('--sans')}`;
    for (const { time, label } of marks) {
      const x = Math.round(xOf(axis, time));
      context.fillStyle = token('--line-strong');
      context.fillRect(x, 6, 1, HEIGHT);
      context.fillStyle = token('--muted');
      if (x + 4 + context.measureText(label).width < axis.width) context.fillText(label, x + 4, 14);
    }
    context.fillStyle = token('--accent');
    if (range) context.fillRect(xOf(axis, range[0]), HEIGHT - 3, xOf(axis, range[1]) - xOf(axis, range[0]), 3);
    context.fillStyle = token('--error');
    if (cursor !== undefined) context.fill(new Path2D(`M${xOf(axis, cursor)} ${HEIGHT}l-5 -7h10z`));
  };
  const press = (event: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const track = controller.tracks.value[0];
    if (!track) return;
    followPress(event, {
      drag: (to, from) => controller.selectRange(track, timeAt(axis, from.x), timeAt(axis, to.x)),
      click: ({ x }) => (controller.cursor.value = Math.round(timeAt(axis, x))),
    });
  };
  return (
    <div class="timeline-ruler" onPointerDown={press} onWheel={(wheel) => onWheel(wheel, controller, true)}>
      <Canvas width={axis.width} height={HEIGHT} draw={draw} />
    </div>
  );
}
