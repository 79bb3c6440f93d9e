// The launches that were timed on boards, held open in one engine so that they can be timed again quickly.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { corpus, needsCorpus, readTable, root, shared } from '../support/pipescope.mjs';

export async function openTimedCases() {
  if (needsCorpus.skip) throw new Error(`Accuracy cannot be measured: ${needsCorpus.skip}.`);
  const rows = readTable(shared('cases/cases.tsv')).filter((row) => row.measured_us_median);
  const paths = rows.flatMap((row) => [corpus(row.elf), shared(`cases/${row.name}.launch.json`)]);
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

  await askAll(rows.map((row, index) => ({ query: 'analyze', analysis: row.name, files: [2 * index, 2 * index + 1] })));
  const [{ constants }] = await askAll([{ query: 'constants' }]);
  return {
    cases: rows.map((row) => ({ name: row.name, group: row.timing_group, measured: Number(row.measured_us_median) })),
    constants,
    async predict(cases, overrides) {
      const timed = await askAll(cases.map(({ name }) => ({ query: 'retime', analysis: name, constants: overrides })));
      return timed.map((answer) => answer.microseconds);
    },
    close: () => engine.stdin.end(),
  };
}
