// The search for the fastest sound launch (docs/sweeps.md). Each point is a request, so it can be stopped.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Badge, Button, engine, files, isCancelled, messageOf, Notice, Pool, setup, t } from '../../kit';
import { edit, tell } from './editing';

type Values = Record<string, number>;

interface Point {
  values: Values;
  cycles?: number;
  problem?: string;
}

interface Plan {
  baseline: Point;
  best: Point;
  gain_cycles: number;
  sentence: string;
  notes: string[];
  next: Values[];
}

interface Search {
  state: 'running' | 'done' | 'cancelled';
  tried: Point[];
  plan?: Plan;
  error?: string;
}

export interface Tuner {
  search?: Search;
  start(): void;
  cancel(): void;
}

export function useTuner(): Tuner {
  const [search, setSearch] = useState<Search>();
  const running = useRef<{ stop: AbortController; isStale: boolean }>();
  // A result holds only for the launch that it started from.
  useEffect(
    () => () => {
      if (running.current) running.current.isStale = true;
      running.current?.stop.abort();
      setSearch(undefined);
    },
    [setup.value, files.value],
  );
  const run = async (): Promise<void> => {
    const own = (running.current = { stop: new AbortController(), isStale: false });
    const tried: Point[] = [];
    const show = (change: Omit<Search, 'tried'>): void => {
      if (!own.isStale) setSearch({ ...change, tried: [...tried] });
    };
    const { signal } = own.stop;
    const tune = async (pool: Pool): Promise<Plan> => {
      let plan = await engine.request<Plan>({ query: 'tune' });
      while (plan.next.length > 0 && !signal.aborted) {
        show({ state: 'running', plan });
        for await (const point of pool.answers<Point>(plan.next.map((values) => ({ query: 'tune_point', values })))) {
          tried.push(point);
          show({ state: 'running', plan });
        }
        if (!own.isStale) plan = await engine.request<Plan>({ query: 'tune', tried });
      }
      return plan;
    };
    try {
      show({ state: 'running' });
      const plan = await Pool.use(engine, signal, tune);
      show({ state: signal.aborted ? 'cancelled' : 'done', plan });
    } catch (error) {
      show({ state: 'cancelled', error: isCancelled(error) ? undefined : messageOf(error) });
    }
  };
  return { search, start: () => void run(), cancel: () => running.current?.stop.abort() };
}

export function TuneButton({ tuner }: { tuner: Tuner }): JSX.Element {
  if (tuner.search?.state === 'running') return <Button onClick={() => tuner.cancel()}>{t('Cancel')}</Button>;
  return (
    <Button title={t('Search the tiling fields and the block count together')} onClick={() => tuner.start()}>
      {t('Tune')}
    </Button>
  );
}

function openBest({ best, baseline }: Plan): void {
  const changed = Object.entries(best.values).filter(([field, value]) => value !== baseline.values[field]);
  const { blocks, ...fields }: Partial<Record<string, string>> = Object.fromEntries(
    changed.map(([field, value]) => [field, String(value)]),
  );
  tell(edit((before) => ({ blocks: blocks ?? before.blocks, values: { ...before.values, ...fields } })));
}

export function TuneResult({ search: { state, tried, plan, error } }: { search: Search }): JSX.Element {
  if (error) return <Notice tone="error">{error}</Notice>;
  const counts = { count: tried.length, broken: tried.filter(({ problem }) => problem).length };
  const hasGain = Boolean(plan?.gain_cycles);
  return (
    <div class="sweep-tune" data-testid="tune">
      <p class="row wrap" role="status">
        {state === 'running' && <Badge tone="info">{t('tuning…')}</Badge>}
        {state === 'cancelled' && <Badge tone="warning">{t('stopped early')}</Badge>}
        {state === 'done' && <Badge tone="success">{t('tuned')}</Badge>}
        {(hasGain || state === 'done') && <strong>{plan?.sentence}</strong>}
        <span class="muted">{t('Points tried: {count}. Broken: {broken}.', counts)}</span>
        {plan && hasGain && state !== 'running' && (
          <Button kind="link" onClick={() => openBest(plan)}>
            {t('Use these values')}
          </Button>
        )}
      </p>
      {hasGain && state !== 'running' && <p class="muted small">{plan?.notes.join(' ')}</p>}
    </div>
  );
}
