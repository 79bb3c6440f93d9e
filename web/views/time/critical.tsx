// The critical path on the timeline and in the code.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Canvas, Checkbox, type CodeLine, formatPercent, t, token, type TrackView, useRequest, viewState } from '../../kit';
import type { CriticalPathAnswer } from './types';

export const showsPath = viewState('time.path', false);
/** By address, its share of the path. The code's toolbar asks once, for all of its lines. */
const shares = signal<ReadonlyMap<string, number>>(new Map());

export function PathSwitch(): JSX.Element {
  return <Checkbox label={t('Critical path')} checked={showsPath.value} onChange={(checked) => (showsPath.value = checked)} />;
}

function firstEndingAfter(ends: Float64Array, time: number): number {
  let [low, high] = [0, ends.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ends[middle] < time) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Everything else is veiled, and a line joins the steps. Of those within one pixel, only the first is drawn.
function drawPath(context: CanvasRenderingContext2D, view: TrackView, { event, start, end }: CriticalPathAnswer['columns']): void {
  context.fillStyle = token('--surface');
  context.globalAlpha = 0.6;
  context.fillRect(0, 0, view.width, view.height);
  context.globalAlpha = 1;
  context.strokeStyle = token('--critical');
  context.lineWidth = 1.5;
  context.lineJoin = 'round';
  const clamped = (cycles: number): number => Math.max(-10, Math.min(view.width + 10, view.x(cycles)));
  let drawnTo = -Infinity;
  context.beginPath();
  for (let step = Math.max(0, firstEndingAfter(end, view.window[0]) - 1); step < event.length && drawnTo <= view.width; step++) {
    const [left, right] = [clamped(start[step]), clamped(end[step])];
    if (right < drawnTo + 1) continue;
    const { y, height } = view.box(event[step]);
    context.clearRect(left, y, Math.max(1, right - left), height);
    context.lineTo(left, y + height);
    context.lineTo(right, y + height);
    drawnTo = right;
  }
  context.stroke();
}

export function PathOverlay({ view }: { view: TrackView }): JSX.Element | null {
  const request = { query: 'critical_path', analysis: view.analysis, schedule: view.data.id };
  const { data, loading, error } = useRequest<CriticalPathAnswer>(showsPath.value ? request : undefined, [view.data]);
  if (!data || loading || error) return null;
  return <Canvas class="time-path" width={view.width} height={view.height} draw={(context) => drawPath(context, view, data.columns)} />;
}

export function CodeSwitch(): JSX.Element {
  const { data } = useRequest<CriticalPathAnswer>(showsPath.value ? { query: 'critical_path' } : undefined);
  useEffect(() => {
    shares.value = new Map(data?.addresses.map(({ address, cycles }) => [address, cycles / data.breakdown.cycles]));
    return () => void (shares.value = new Map());
  }, [data]);
  return <PathSwitch />;
}

export function CodeMark({ line }: { line: CodeLine }): JSX.Element | null {
  const share = shares.value.get(line.address);
  if (!share) return null;
  return <span class="time-mark">{t('{share} of the path', { share: share < 0.001 ? `<${formatPercent(0.001)}` : formatPercent(share) })}</span>;
}
