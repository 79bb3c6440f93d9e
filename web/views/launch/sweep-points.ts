// The points of a sweep (docs/sweeps.md). Each is a request of its own, so the page stays alive and all cores work.
import { useEffect, useRef, useState } from 'preact/hooks';
import { catalogue, engine, files, isCancelled, messageOf, Pool, type Run, setup, type Setup, t } from '../../kit';
import { editsOf, type Refusal, tryChange } from './editing';

export interface SweepPoint extends Partial<Run> {
  value: string;
  /** One for each axis. */
  values: string[];
  /** The setup's member for this point, if the sweep changes it. */
  shapes?: Setup['shapes'];
  tiling_key?: string;
  gb_per_second?: { achieved: number; memory_limit: number; l2_limit: number };
  problem?: string;
  /** Its problem is only that, so its figures still hold. */
  writes_other_bytes?: boolean;
  assumptions?: number;
}

export interface WantedAxis {
  field: string;
  values?: string;
}

export interface SweepAxis {
  field: string;
  kind: 'blocks' | 'field' | 'dimension' | 'attribute';
  values: string[];
}

interface Plan {
  axes: SweepAxis[];
  grid: string[][];
  notes: string[];
}

export interface Sweep extends Plan {
  points: SweepPoint[];
  error?: string;
}

const NO_SWEEP: Sweep = { axes: [], grid: [], notes: [], points: [] };

export const problemOf = (point: SweepPoint): string | undefined => point.problem ?? point.stop_cause;

export const hasFigures = (point: SweepPoint): boolean => !problemOf(point) || Boolean(point.writes_other_bytes);

// Picking a point sets the swept fields, which changes no point.
function allElse(axes: WantedAxis[]): string {
  const { values, blocks, ...edits } = editsOf(setup.value);
  const others = Object.entries({ blocks, ...values }).filter(
    ([name, value]) => value !== undefined && axes.every(({ field }) => field !== name),
  );
  return JSON.stringify([{ ...setup.value, launch: undefined, shapes: undefined, edits }, others]);
}

// Nor does picking its shapes, once all points are in.
function useSweptShapes({ points, grid }: Sweep): string {
  const shapes = JSON.stringify(setup.value.shapes ?? {});
  const swept = useRef(shapes);
  const wasPicked = points.length === grid.length && points.some((point) => JSON.stringify(point.shapes) === shapes);
  if (!wasPicked) swept.current = shapes;
  return swept.current;
}

/** With no axes, it asks nothing. */
export function useSweep(subject: string, wantedAxes: WantedAxis[]): Sweep {
  const [sweep, setSweep] = useState(NO_SWEEP);
  const shapes = useSweptShapes(sweep);
  useEffect(() => {
    const wanted = new AbortController();
    const run = async (): Promise<void> => {
      const plan = await engine.request<Plan>({ query: 'sweep_values', vary: wantedAxes }, { signal: wanted.signal });
      wanted.signal.throwIfAborted();
      setSweep({ ...plan, points: [] });
      const requests = plan.grid.map((values) => ({
        query: 'sweep',
        vary: plan.axes.map(({ field }, index) => ({ field, values: values[index] })),
      }));
      await Pool.use(engine, wanted.signal, async (pool) => {
        for await (const { points } of pool.answers<Sweep>(requests))
          setSweep((last) => ({ ...last, points: [...last.points, ...points] }));
      });
    };
    setSweep(NO_SWEEP);
    if (wantedAxes.length === 0) return;
    run().catch((error: unknown) => {
      if (wanted.signal.aborted) return;
      setSweep((last) => ({ ...last, error: isCancelled(error) ? t('The sweep was cancelled.') : messageOf(error) }));
    });
    return () => wanted.abort();
  }, [subject, JSON.stringify(wantedAxes), allElse(wantedAxes), shapes, catalogue.value, ...files.value]);
  return sweep;
}

/** Makes the point's launch the open one, in one step of Undo. */
export function openPoint(axes: SweepAxis[], point: SweepPoint): Refusal {
  return tryChange((before) => {
    const edits = { ...editsOf(before) };
    axes.forEach(({ kind, field }, index) => {
      if (kind === 'blocks') edits.blocks = point.values[index];
      if (kind === 'field') edits.values = { ...edits.values, [field]: point.values[index] };
    });
    return { shapes: point.shapes ?? before.shapes, edits: Object.keys(edits).length > 0 ? edits : undefined };
  });
}

export function sweepAsCsv({ axes, points }: Sweep): string {
  const keys = ['value', 'cycles', 'microseconds', 'gm_read_bytes', 'gm_write_bytes', 'macs', 'outcome'] as const;
  const laterKeys = ['gm_scalar_write_bytes', 'blocks', 'tiling_key'] as const;
  const laterAxes = axes.slice(1).map((_, index) => `value_${index + 2}`);
  const heading = [...keys, 'has_problem', ...laterKeys, 'gb_per_second', 'memory_limit_gb_per_second', ...laterAxes];
  const rows = points.map((point) => [
    ...keys.map((key) => point[key]),
    Boolean(problemOf(point)),
    ...laterKeys.map((key) => point[key]),
    point.gb_per_second?.achieved,
    point.gb_per_second?.memory_limit,
    ...point.values.slice(1),
  ]);
  return [heading, ...rows].map((row) => `${row.join(',')}\n`).join('');
}
