// Each document's time and worst finding, for the list. Those that have not been shown are analysed by an engine
// of their own, so that the user never waits for them.
import { effect, signal } from '@preact/signals';
import { EngineClient } from '../engine/client';
import { isCancelled, messageOf } from '../engine/error';
import type { Report } from '../engine/types';
import { language } from '../lib/language';
import { filesOf, recipeOf } from '../workspace/builds';
import type { Build } from '../workspace/types';
import { report } from './analysis';
import { active } from './workspace';

/** A second engine would hold larger files a second time. */
const MAX_BYTES_IN_BACKGROUND = 64 * 2 ** 20;

export type Summary = Pick<Report, 'run' | 'schedules' | 'findings' | 'incomplete'> | { failure: string };

const known = signal({ byBuild: new WeakMap<Build, Summary>(), language: language.peek() });
let wanted: readonly Build[] = [];
let background: EngineClient | undefined;
let isWorking = false;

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

export const isSummarised = (build: Build): boolean =>
  filesOf(build).reduce((sum, { bytes }) => sum + bytes.length, 0) <= MAX_BYTES_IN_BACKGROUND;

async function work(): Promise<void> {
  isWorking = true;
  for (let build; (build = wanted.find((candidate) => !summaryOf(candidate) && isSummarised(candidate)));) {
    try {
      background ??= new EngineClient();
      await background.configure({ query: 'language', language: language.peek() });
      keep(build, shortened((await background.analyse('summary', recipeOf(build))).report));
    } catch (error) {
      if (!isCancelled(error)) keep(build, { failure: messageOf(error) });
    }
  }
  isWorking = false;
}

/** The builds whose rows are in view. With none, the engine is ended and its memory given back. */
export function wantSummaries(builds: readonly Build[]): void {
  wanted = builds;
  if (builds.length === 0) {
    background?.cancel();
    background = undefined;
  } else if (!isWorking) void work();
}
