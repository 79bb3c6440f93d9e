// A change that needs an analysis takes effect only once that has succeeded, together with its result. So what is
// shown is always the active document, and a refusal changes nothing. Such changes take turns.
import { batch } from '@preact/signals';
import type { Analysis } from '../engine/client';
import { isCancelled } from '../engine/error';
import { recipeOf, sameRecipe } from '../workspace/builds';
import { activeOf, changeDocument, withoutTimes } from '../workspace/documents';
import { type Change, type History, record } from '../workspace/history';
import type { Action, Build, Workspace } from '../workspace/types';
import { analyses, BASELINE, closeAnalysis, engine, MAIN, publish } from './analysis';
import { notice, showError } from './notices';
import { active, undoHistory } from './workspace';

export type Update = (history: History) => History;

type Made = Record<string, Analysis | undefined>;

const WATCH_MS = 200;
const SIDES = [
  [MAIN, 'build'],
  [BASELINE, 'baseline'],
] as const;

let queue: Promise<unknown> = Promise.resolve();
let waiting = 0;
/** Changes whose slow analysis gave way to a later change. They take effect with that one. */
let carried: Update[] = [];

export const updateOf =
  (change: Change): Update =>
  (history) =>
    record(history, change);

const after = (updates: Update[]): History => updates.reduce((history, update) => update(history), undoHistory.peek());

/** The workspace that the next change will apply to. */
export const intended = (): Workspace => after(carried).present;

export function inTurn<Result>(job: () => Promise<Result>): Promise<Result> {
  waiting++;
  const result = queue.then(() => {
    waiting--;
    return job();
  });
  queue = result.catch(() => undefined).then(() => (waiting === 0 && carried.length > 0 ? commitCarried() : undefined));
  return result;
}

// What they gave way to came to nothing.
async function commitCarried(): Promise<void> {
  const said = notice.peek();
  try {
    await commit((history) => history);
    notice.value = said;
  } catch (error) {
    if (!isCancelled(error)) carried = [];
    showError(error);
  }
}

function missingFrom(made: Made, workspace: Workspace): [string, Build][] {
  const document = activeOf(workspace);
  return SIDES.flatMap(([id, member]) => {
    const build = document?.[member];
    return !build || (made[id] && sameRecipe(made[id], recipeOf(build))) ? [] : [[id, build]];
  });
}

// Events keep their numbers, and times their meaning, only while the timeline is the same.
function settled(made: Made, shownId: number | undefined): Action {
  const timelineOf = (analysis?: Analysis): string => JSON.stringify(analysis?.report.schedules[0]);
  const isRetimed = timelineOf(made[MAIN]) !== timelineOf(analyses.peek()[MAIN]);
  const named = (build: Build, analysis: Analysis | undefined): Build => {
    const { id, kind, title, file } = analysis?.report.subject ?? build.subject;
    const isSame = id === build.subject.id && title === build.subject.title;
    return isSame
      ? build
      : { ...build, subject: { id, kind, title, file, is_operator: analysis?.report.host && true } };
  };
  return (workspace) =>
    changeDocument(workspace.activeId, ({ id, build, baseline, view }) => ({
      build: named(build, made[MAIN]),
      baseline: baseline && named(baseline, made[BASELINE]),
      view: id === shownId && isRetimed ? withoutTimes(view) : view,
    }))(workspace);
}

/** Fills `made`. Resolves to why the baseline failed, where that is not the fault of this change. */
async function analyseFor(updates: Update[], made: Made): Promise<unknown> {
  // Comments may be written meanwhile, so the outcome is worked out anew.
  for (let missing; (missing = missingFrom(made, after(updates).present)).length > 0;) {
    const results = await Promise.allSettled(
      missing.map(async ([id, build]) => (made[id] = await engine.analyse(id, recipeOf(build)))),
    );
    const failed = results.findIndex(({ status }) => status === 'rejected');
    if (failed < 0) continue;
    const { reason } = results[failed] as PromiseRejectedResult;
    const [wanted, shown] = [activeOf(after(updates).present), active.peek()];
    const isAskedFor =
      wanted?.id === shown?.id && wanted?.baseline !== shown?.baseline && wanted?.build === shown?.build;
    if (missing[failed][0] === MAIN || isAskedFor || isCancelled(reason)) throw reason;
    made[BASELINE] = undefined;
    return reason;
  }
  return undefined;
}

/** Call it in a turn. Rejects on failure. `afresh` analyses even what has not changed. */
export async function commit(update: Update, afresh = false): Promise<void> {
  const updates = [...carried.splice(0), update];
  const made: Made = afresh ? {} : { ...analyses.peek() };
  const cancellations = engine.cancellations;
  const watch = setInterval(() => waiting > 0 && SIDES.forEach(([id]) => engine.overtake(id)), WATCH_MS);
  try {
    const baselineFailure = await analyseFor(updates, made);
    batch(() => {
      undoHistory.value = record(after(updates), { action: settled(made, active.peek()?.id) });
      for (const [id, member] of SIDES) {
        const result = active.peek()?.[member] && made[id];
        if (!result) closeAnalysis(id);
        else if (result !== analyses.peek()[id]) publish(result);
      }
      notice.value = undefined;
      if (baselineFailure) showError(baselineFailure);
    });
  } catch (error) {
    for (const [id] of SIDES) if (made[id] && made[id] !== analyses.peek()[id]) engine.revert(id, analyses.peek()[id]);
    if (cancellations === engine.cancellations) carried = isCancelled(error) ? updates : updates.slice(0, -1);
    throw error;
  } finally {
    clearInterval(watch);
  }
}

/** Runs a job in its turn. False if it failed, which is shown. */
export async function attempt(job: () => Promise<boolean | void>): Promise<boolean> {
  try {
    return (await inTurn(job)) ?? true;
  } catch (error) {
    showError(error);
    return false;
  }
}

export const perform = (change: Change): Promise<boolean> => attempt(() => commit(updateOf(change)));

/** For Undo and closing, which must work even where the document that they lead to cannot be analysed. */
export async function commitAnyway(update: Update): Promise<void> {
  try {
    await commit(update);
  } catch (error) {
    if (isCancelled(error)) throw error;
    await commit((history) => record(update(history), { action: (all) => ({ ...all, activeId: undefined }) }));
    showError(error);
  }
}
