// The critical path on the timeline and in the code.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { Canvas, Checkbox, type CodeLine, firstAbove, formatPercent, type Report } from '../../kit';
import { shownSchedules, t, token, type TrackView, useRequest, viewState, ZOOM } from '../../kit';
import type { CriticalPathAnswer } from './types';

const showsPath = viewState('time.path', false);
/** A view that is restored with the path on stays where it was saved. */
let wasJustTicked = false;
/** By address, its share of the path. The code's toolbar asks once, for all of its lines. */
const shares = signal<ReadonlyMap<string, number>>(new Map());

/** The first on the timeline that covers the whole launch. Undefined is the report's first. */
export const shownSchedule = (report: Report): string | undefined =>
  report.schedules.find(({ id }) => id !== ZOOM && shownSchedules.value.includes(id))?.id;

export function PathSwitch(): JSX.Element {
  const change = (checked: boolean): void => {
    showsPath.value = checked;
    wasJustTicked = checked;
  };
  return <Checkbox label={t('Critical path')} checked={showsPath.value} onChange={change} />;
}

// The path often runs on a core that is out of view, so the timeline goes to the step that fills most of the window.
function revealPath(view: TrackView, { event, start, end }: CriticalPathAnswer['columns']): void {
  const [from, to] = view.window;
  const shownLength = (step: number): number => Math.min(to, end[step]) - Math.max(from, start[step]);
  const longest = end.reduce((best, _, step) => (shownLength(step) > shownLength(best) ? step : best), 0);
  if (event.length > 0) view.showLaneOf(event[longest]);
}

// Everything else is veiled, and a line joins the steps. Of those within one pixel, only the first is drawn.
function drawPath(
  context: CanvasRenderingContext2D,
  view: TrackView,
  { event, start, end }: CriticalPathAnswer['columns'],
): void {
  context.fillStyle = token('--surface');
  context.globalAlpha = 0.6;
  context.fillRect(0, 0, view.width, view.height);
  context.globalAlpha = 1;
  context.strokeStyle = token('--critical');
  context.lineWidth = 1.5;
  context.lineJoin = 'round';
  const clamped = (cycles: number): number => Math.max(-10, Math.min(view.width + 10, view.x(cycles)));
  const first = Math.max(0, firstAbove((step) => end[step], 0, end.length, view.window[0]) - 1);
  let drawnTo = -Infinity;
  context.beginPath();
  for (let step = first; step < event.length && drawnTo <= view.width; step++) {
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
  const path = loading || error ? undefined : data?.columns;
  useEffect(() => {
    if (!path || !wasJustTicked) return;
    wasJustTicked = false;
    revealPath(view, path);
  }, [path]);
  if (!path) return null;
  return (
    <Canvas
      class="time-path"
      width={view.width}
      height={view.height}
      draw={(context) => drawPath(context, view, path)}
    />
  );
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
  return <span class="time-mark">{t('{share} of the path', { share: formatPercent(share) })}</span>;
}
