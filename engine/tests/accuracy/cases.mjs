// The launches that were timed on 910B boards, held open in one engine so that they can be timed again quickly.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { corpus, needsCorpus, readTable, root, shared } from '../support/pipescope.mjs';

function timedRows() {
  const rowsOf = (folder) => readTable(shared(`${folder}/cases.tsv`)).map((row) => ({ ...row, folder }));
  return ['cases', 'timed'].flatMap(rowsOf).filter((row) => row.measured_us_median && !/950/.test(row.measured_chip));
}

function caseOf(row, report) {
  const { run } = report;
  if (run.outcome !== 'ends') throw new Error(`${row.name}: ${run.stop_cause}`);
  const busy = report.schedules[0].pipes.map((use) => [use.pipe, use.busy_mean / run.mhz]);
  return {
    name: row.name,
    group: row.timing_group,
    measured: Number(row.measured_us_median),
    shipped: run.microseconds,
    class: run.error_band.class,
    band: run.error_band.high_cycles / run.cycles - 1,
    busy: { ...Object.fromEntries(busy), TASK: run.task_microseconds },
  };
}

export async function openTimedCases() {
  if (needsCorpus.skip) throw new Error(`Accuracy cannot be measured: ${needsCorpus.skip}.`);
  const rows = timedRows();
  const paths = rows.flatMap((row) => [corpus(row.elf), shared(`${row.folder}/${row.name}.launch.json`)]);
  const engine = spawn(join(root, 'build/pipescope'), ['query', ...paths], { stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = createInterface({ input: engine.stdout })[Symbol.asyncIterator]();

  async function askAll(requests) {
    engine.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(''));
    const received = [];
    while (received.length < requests.length) {
      const answer = JSON.parse((await answers.next()).value);
      if (answer.failed) throw new Error(answer.error);
      received.push(answer);
    }
    return received;
  }

  const reports = await askAll(
    rows.map(({ name }, index) => ({
      query: 'analyze',
      analysis: name,
      files: [2 * index, 2 * index + 1],
      setup: { checks: 'off' },
    })),
  );
  const [{ constants }] = await askAll([{ query: 'constants' }]);
  return {
    cases: rows.map((row, index) => caseOf(row, reports[index])),
    constants,
    // `overridesOf` gives each case its constants.
    async predict(cases, overridesOf) {
      const timed = await askAll(
        cases.map((entry) => ({ query: 'retime', analysis: entry.name, constants: overridesOf(entry) })),
      );
      return timed.map((answer) => answer.microseconds);
    },
    close: () => engine.stdin.end(),
  };
}

// The board's figures of over 1 us beside the model's, for each pipe or else for Task Duration.
export function busyTimes(cases, ofTasks = false) {
  return readTable(shared('timed/pipes.tsv'))
    .map((row) => ({
      name: `${row.case} ${row.pipe}`,
      isTask: row.pipe === 'TASK',
      measured: Number(row.busy_us),
      predicted: cases.find(({ name }) => name === row.case)?.busy[row.pipe],
    }))
    .filter(({ isTask, measured, predicted }) => isTask === ofTasks && measured > 1 && predicted !== undefined);
}
