// Address against time.
import type { JSX } from 'preact';
import { useCallback, useRef, useState } from 'preact/hooks';
import { Canvas, formatBytes, formatCount, type Size, type Span, t, ticks, token, useSize } from '../../kit';

export interface Patch {
  /** Bytes. */
  low: number;
  high: number;
  start: number;
  end: number;
  colour: string;
  /** 'held' is pale and 'read' is lighter than 'write'. */
  look: 'held' | 'read' | 'write';
}

interface Props<Item extends Patch> {
  label: string;
  /** Later ones are drawn on top. */
  patches: readonly Item[];
  /** The bytes from 0 to here are shown. */
  top: number;
  capacity: number;
  window: Span;
  /** For what is under the pointer. */
  describe(patch: Item): string;
  isPicked(patch: Item): boolean;
  onPick(patch: Item): void;
}

const MARGIN = { left: 62, right: 12, top: 8, bottom: 18 };
export const OPACITY = { held: 0.16, read: 0.6, write: 1 };

interface Scales {
  x(time: number): number;
  y(address: number): number;
}

function scalesFor({ width, height }: Size, [from, to]: Span, top: number): Scales {
  return {
    x: (time) => MARGIN.left + ((time - from) / (to - from || 1)) * (width - MARGIN.left - MARGIN.right),
    y: (address) => height - MARGIN.bottom - (address / (top || 1)) * (height - MARGIN.top - MARGIN.bottom),
  };
}

function rectangle({ x, y }: Scales, { start, end, low, high }: Patch): [number, number, number, number] {
  const thinned = (length: number): number => Math.max(1, length > 4 ? length - 1 : length);
  return [x(start), y(high), thinned(x(end) - x(start)), thinned(y(low) - y(high))];
}

function drawAxes(context: CanvasRenderingContext2D, { x, y }: Scales, size: Size, props: Props<Patch>): void {
  const [from, to] = props.window;
  const byteStep = 2 ** Math.ceil(Math.log2(Math.max(1, (props.top * 26) / size.height)));
  context.textAlign = 'right';
  for (let address = 0; address <= props.top; address += byteStep) {
    context.fillStyle = token('--line');
    context.fillRect(MARGIN.left, y(address), x(to) - MARGIN.left, 1);
    context.fillStyle = token('--muted');
    context.fillText(formatBytes(address), MARGIN.left - 6, y(address) + 4);
  }
  if (to <= from) return;
  context.textAlign = 'center';
  for (const time of ticks(props.window, size.width / 90).values)
    if (x(time) < size.width - 30) context.fillText(formatCount(time, 1), x(time), size.height - 4);
}

function drawPatches<Item extends Patch>(context: CanvasRenderingContext2D, scales: Scales, props: Props<Item>): void {
  const shown = props.patches.filter(({ start, end }) => end >= props.window[0] && start <= props.window[1]);
  for (const patch of shown) {
    context.globalAlpha = OPACITY[patch.look];
    context.fillStyle = patch.colour;
    context.fillRect(...rectangle(scales, patch));
  }
  context.globalAlpha = 1;
  context.strokeStyle = token('--text');
  context.lineWidth = 1.5;
  for (const patch of shown) if (props.isPicked(patch)) context.strokeRect(...rectangle(scales, patch));
}

function drawCapacity(context: CanvasRenderingContext2D, y: number, width: number): void {
  context.fillStyle = token('--error');
  context.fillRect(MARGIN.left, y - 1, width, 1.5);
  context.textAlign = 'right';
  context.fillText(t('capacity'), width - MARGIN.right - 4, y + 12);
}

export function MemoryMap<Item extends Patch>(props: Props<Item>): JSX.Element {
  const { patches, top, capacity, window, isPicked, onPick } = props;
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  const [hovered, setHovered] = useState<Item>();
  const scales = scalesFor(size, window, top);
  const draw = useCallback(
    (context: CanvasRenderingContext2D): void => {
      context.font = `11px ${token('--sans')}`;
      drawAxes(context, scales, size, props);
      context.beginPath();
      context.rect(MARGIN.left, 0, size.width - MARGIN.left - MARGIN.right, size.height);
      context.clip();
      drawPatches(context, scales, props);
      if (capacity <= top) drawCapacity(context, scales.y(capacity), size.width);
    },
    [patches, top, capacity, window[0], window[1], isPicked, size],
  );
  const patchAt = ({ offsetX, offsetY }: MouseEvent): Item | undefined =>
    patches.findLast((patch) => {
      const [x, y, width, height] = rectangle(scales, patch);
      return offsetX >= x - 1 && offsetX <= x + width + 1 && offsetY >= y - 1 && offsetY <= y + height + 1;
    });
  const pick = (patch: Item | undefined): void => {
    setHovered(patch);
    if (patch) onPick(patch);
  };
  const step = (event: KeyboardEvent): void => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    event.stopPropagation();
    const inOrder = patches.filter(({ look }) => look !== 'held').sort((a, b) => a.start - b.start);
    pick(inOrder[hovered ? inOrder.indexOf(hovered) + direction : 0] ?? hovered);
  };
  return (
    <div
      ref={ref}
      class="memory-map"
      role="application"
      tabIndex={0}
      aria-label={props.label}
      onPointerMove={(event) => setHovered(patchAt(event))}
      onPointerLeave={() => setHovered(undefined)}
      onClick={(event) => pick(patchAt(event))}
      onKeyDown={step}
    >
      <Canvas width={size.width} height={size.height} draw={draw} />
      <span class="memory-map-readout" role="status">
        {hovered && props.describe(hovered)}
      </span>
    </div>
  );
}
