// Asking the engine from a component.
import { useEffect, useState } from 'preact/hooks';
import type { Analysis, Recipe } from '../engine/client';
import type { PipescopeError } from '../engine/error';
import type { Chip, Request } from '../engine/types';
import { catalogue } from '../lib/i18n';
import { analyseIn, analyses, closeAnalysis, engine, MAIN } from './analysis';

export interface Loaded<Data> {
  /** The last good answer. It stays while the next is on its way, and if that fails. */
  data?: Data;
  error?: PipescopeError;
  loading: boolean;
  /** Asks again, after a failure. */
  retry(): void;
}

export function useLoaded<Data>(
  load: ((signal: AbortSignal) => Promise<Data>) | undefined,
  on: unknown[],
): Loaded<Data> {
  const [attempt, setAttempt] = useState(0);
  const retry = (): void => setAttempt(attempt + 1);
  const keys = [...on, attempt];
  const [settled, setSettled] = useState<{ data?: Data; error?: PipescopeError; keys?: unknown[] }>({});
  useEffect(() => {
    if (!load) return setSettled({});
    const wanted = new AbortController();
    load(wanted.signal).then(
      (data) => wanted.signal.aborted || setSettled({ data, keys }),
      (error: PipescopeError) => wanted.signal.aborted || setSettled(({ data }) => ({ data, error, keys })),
    );
    return () => wanted.abort();
  }, keys);
  if (!load) return { loading: false, retry };
  const isCurrent = keys.every((key, index) => key === settled.keys?.[index]);
  return { data: settled.data, error: isCurrent ? settled.error : undefined, loading: !isCurrent, retry };
}

/**
 * Asks again when the request's JSON, its analysis, the language or one of `alsoOn` changes.
 * Give undefined to ask nothing.
 */
export function useRequest<Answer>(request: Request | undefined, alsoOn: unknown[] = []): Loaded<Answer> {
  const about = analyses.value[request?.analysis ?? MAIN] ?? analyses.value[MAIN];
  const keys = [JSON.stringify(request), about, catalogue.value, ...alsoOn];
  return useLoaded(request && ((signal) => engine.request<Answer>(request, { signal })), keys);
}

export const useChips = (): Chip[] | undefined => useRequest<{ chips: Chip[] }>({ query: 'chips' }).data?.chips;

/** An analysis of the component's own, closed with it. `recipe.files` must keep its identity until it changes. */
export function useAnalysis(analysisId: string, recipe: Recipe | undefined): Loaded<Analysis> {
  useEffect(() => () => closeAnalysis(analysisId), [analysisId]);
  const keys = [analysisId, recipe?.files, JSON.stringify(recipe?.setup), catalogue.value];
  return useLoaded(recipe && (() => analyseIn(analysisId, recipe)), keys);
}
