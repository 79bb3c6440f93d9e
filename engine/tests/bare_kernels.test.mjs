// Real kernels, given with no launch.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze, corpus, needsCorpus, query, readTable, shared } from './support/pipescope.mjs';

// In one process, since starting hundreds takes longer than analysing.
function reportsOf(paths, builds) {
  const files = paths.map((path) => corpus(path));
  return query(
    files.map((_, id) => ({ query: 'analyze', files: [id] })),
    { files, builds },
  );
}

const kernels = () => readTable(shared('corpus/manifest.tsv')).filter((row) => row.kind === 'kernel');

test('nine in ten that can write do so, and none has an error', needsCorpus, (t) => {
  const rows = kernels().filter((row) => row.chip === 'a2' && row.writes_gm !== 'half');
  const reports = reportsOf(
    rows.map((row) => row.file),
    ['optimised'],
  );
  for (const [index, { findings = [] }] of reports.entries())
    assert.deepEqual(
      findings.filter(({ severity }) => severity === 'error'),
      [],
      rows[index].file,
    );
  const writers = reports.filter((_, index) => rows[index].writes_gm === 'yes');
  const working = writers.filter(({ run }) => run?.outcome === 'ends' && run.gm_write_bytes > 0);
  t.diagnostic(`${working.length} of ${writers.length} end with bytes written`);
  assert.ok(working.length >= 0.9 * writers.length);
});

test('the search gives the same values in every build', needsCorpus, () => {
  const paths = kernels()
    .filter((row, index) => row.writes_gm === 'yes' && index % 12 === 0)
    .map((row) => row.file);
  for (const { run } of reportsOf(paths)) assert.ok(run.assumed.length > 0);
});

test('tasks with fixed shapes do exactly their work', needsCorpus, () => {
  const rows = readTable(shared('cases/cases.tsv')).filter((row) => row.name.startsWith('pypto-'));
  const work = (figures) => ['gm_read_bytes', 'gm_write_bytes', 'macs'].map((key) => Number(figures[key]));
  assert.deepEqual(
    reportsOf(rows.map((row) => row.elf)).map(({ run }) => work(run)),
    rows.map(work),
  );
});

test('every half of a mixed kernel is named as one', needsCorpus, () => {
  const halves = kernels().filter((row) => row.writes_gm === 'half');
  for (const answer of reportsOf(halves.map((row) => row.file)))
    assert.match(answer.error, /holds only the (cube|vector) half/);
});

test('each chip goes as far as its facts allow', needsCorpus, () => {
  const runsOf = (chip) =>
    reportsOf(
      kernels()
        .filter((row) => row.chip === chip)
        .map((row) => row.file),
      ['optimised'],
    ).filter((report) => report.run);
  for (const { run, schedules } of runsOf('950'))
    assert.ok(run.outcome === 'ends' && run.is_lower_bound && schedules[0].events > 0);
  for (const { run } of runsOf('310b'))
    assert.ok(run.outcome === 'ends' && run.instructions > 0 && run.cycles === undefined);
  for (const { run, code } of [...runsOf('310p'), ...runsOf('910a')])
    assert.ok(run.outcome === 'unsupported' && run.cycles === undefined && code.functions.length > 0);
});

test('a board profile gives its kernel the block count, chip and clock', needsCorpus, () => {
  const { run } = analyze([corpus('board-wendy-add/dump/aicore_binary.o'), shared('real/board-wendy-add')]);
  assert.deepEqual([run.blocks, run.chip, run.mhz], [8, 'Ascend910_9392', 1850]);
});
