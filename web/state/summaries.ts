// Each document's time and worst finding, for the list. Those that have not been shown are analysed by engines
// of their own, so that the user never waits for them.
import { effect, signal } from '@preact/signals';
import { EngineClient } from '../engine/client';
import { isCancelled, messageOf } from '../engine/error';
import { areSmallEnoughToCopy, workerCount } from '../engine/pool';
import type { Report } from '../engine/types';
import { language } from '../lib/language';
import { filesOf, recipeOf } from '../workspace/builds';
import type { Build } from '../workspace/types';
import { report } from './analysis';
import { active } from './workspace';

export type Summary = Pick<Report, 'run' | 'schedules' | 'findings' | 'incomplete'> | { failure: string };

const known = signal({ byBuild: new WeakMap<Build, Summary>(), language: language.peek() });
let wanted: readonly Build[] = [];
const idle: EngineClient[] = [];
const working = new Map<Build, EngineClient>();

export function summaryOf(build: Build): Summary | undefined {
  return known.value.language === language.value ? known.value.byBuild.get(build) : undefined;
}

function keep(build: Build, summary: Summary): void {
  const byBuild = known.peek().language === language.peek() ? known.peek().byBuild : new WeakMap<Build, Summary>();
  known.value = { byBuild: byBuild.set(build, summary), language: language.peek() };
}

const shortened = ({ run, schedules, findings, incomplete }: Report): Summary => ({
  run,
  schedules,
  findings: findings.slice(0, 1),
  incomplete,
});

export function keepSummaries(): void {
  effect(() => report.value && keep(active.peek()!.build, shortened(report.value)));
}

export const isSummarised = (build: Build): boolean => areSmallEnoughToCopy(filesOf(build));

async function summarise(build: Build, client: EngineClient): Promise<void> {
  working.set(build, client);
  try {
    await client.configure({ query: 'language', language: language.peek() });
    keep(build, shortened((await client.analyse('summary', recipeOf(build))).report));
  } catch (error) {
    if (!isCancelled(error)) keep(build, { failure: messageOf(error) });
  }
  working.delete(build);
  idle.push(client);
  dealOut();
}

function dealOut(): void {
  for (const build of wanted)
    if (working.size < workerCount() && !working.has(build) && !summaryOf(build) && isSummarised(build))
      void summarise(build, idle.pop() ?? new EngineClient());
  if (wanted.length === 0) for (const client of [...idle.splice(0), ...working.values()]) client.cancel();
}

/** The builds whose rows are in view. With none, the engines are ended and their memory given back. */
export function wantSummaries(builds: readonly Build[]): void {
  wanted = builds;
  dealOut();
}
