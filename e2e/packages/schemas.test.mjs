// The published schemas, against real reports and launches.
import Ajv from 'ajv';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inputSets, LAUNCH, sample, writeSet } from '../../engine/tests/support/input_sets.mjs';
import {
  analyze,
  corpus,
  needsCorpus,
  needsShared,
  query,
  readTable,
  root,
  scratch,
  shared,
} from '../../engine/tests/support/pipescope.mjs';

const NATIVE = { builds: ['optimised'] };
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const ajv = new Ajv({ strict: true, allErrors: true });
const [isReport, isLaunch] = ['report', 'launch'].map((name) =>
  ajv.compile(readJson(join(root, `docs/schemas/${name}.schema.json`))),
);

function check(isValid, value, title) {
  assert.ok(isValid(value), `${title}: ${ajv.errorsText(isValid.errors)}`);
  return value;
}

const checkReport = (...args) => check(isReport, analyze(args, NATIVE), args[0]);

function withAdditions(value) {
  if (Array.isArray(value)) return value.map(withAdditions);
  if (typeof value !== 'object' || value === null) return value;
  return {
    ...Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withAdditions(member)])),
    added_later: 1,
  };
}

test('the report of every kind of source fits, also with members added', () => {
  const reports = Object.entries(inputSets()).map(([name, files]) => checkReport(...writeSet(name, files)));
  const kinds = new Set(reports.map(({ subject }) => subject.kind));
  assert.deepEqual([...kinds].sort(), ['fusion', 'kernel', 'measured', 'tasks']);
  check(isReport, withAdditions(reports[0]), 'additions');
  for (const report of reports) if (report.launch?.args) check(isLaunch, report.launch, report.subject.id);
});

test('so does that of a run that does not end, and of a what-if', () => {
  const source = sample('add-single.s');
  assert.equal(checkReport(scratch('hangs.s', source.replace('set_flag VECTOR, MTE2', ''))).run.outcome, 'deadlock');
  assert.equal(checkReport(scratch('add.s', source), '--instruction-limit', '20').run.outcome, 'limit');
  const { id } = checkReport(scratch('add.s')).checks.what_ifs[0];
  assert.ok(checkReport(scratch('add.s'), '--setup', JSON.stringify({ what_if: id })).what_if);
});

test('the launches of the samples fit, also with members added', () => {
  const names = readdirSync(join(root, 'samples')).filter((name) => name.endsWith('.s'));
  const answers = query(
    names.map((name) => ({ query: 'assemble', text: sample(name), listing: false })),
    NATIVE,
  );
  answers.forEach(({ launch }, index) => check(isLaunch, launch, names[index]));
  check(isLaunch, withAdditions(LAUNCH), 'additions');
});

test('what is wrong does not fit', () => {
  const report = checkReport('samples/add-single.s');
  const runWith = (members) => ({ run: { ...report.run, ...members } });
  for (const change of [
    { version: 2 },
    { findings: undefined },
    runWith({ cycles: '5' }),
    runWith({ outcome: 'done' }),
    runWith({ stop_address: 16 }),
  ])
    assert.ok(!isReport({ ...report, ...change }), JSON.stringify(change));
  for (const launch of [
    { version: 2 },
    { blocks: 0 },
    { args: [{ u32: 1.5 }] },
    { args: [{ buffer: 'x', fields: [{ hex: 'abc' }] }] },
  ])
    assert.ok(!isLaunch(launch), JSON.stringify(launch));
});

test('real launches and the reports of real profiles fit', needsShared, () => {
  for (const { name } of readTable(shared('cases/cases.tsv')))
    check(isLaunch, readJson(shared(`cases/${name}.launch.json`)), name);
  for (const name of ['board-wendy-add', 'sim-msopprof-test']) assert.ok(checkReport(shared('real', name)).measured);
});

test('the reports of real kernels fit', needsCorpus, () => {
  const quick = readTable(shared('cases/cases.tsv')).filter(({ instructions }) => Number(instructions) < 100_000);
  for (const { elf, name } of quick) checkReport(corpus(elf), '--launch', shared(`cases/${name}.launch.json`));
});
