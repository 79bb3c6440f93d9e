// What leaves Pipescope for other programs: traces, CSV files and drawings.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { analyze, pipescope, printed, query, refusal, scratch } from './support/pipescope.mjs';
import { logPair } from './support/profiles.mjs';

const traceOf = (names) =>
  scratch('names.json', JSON.stringify(names.map((name, ts) => ({ ph: 'X', name, pid: name, tid: name, ts, dur: 1 }))));

// Controls, bidirectional controls, separators and non-characters.
const UNSHOWN = [
  0x1, 0x1b, 0x7f, 0x85, 0x9b, 0x61c, 0x200e, 0x200f, 0x2028, 0x2029, 0x202a, 0x202b, 0x202c, 0x202d, 0x202e, 0x2066,
  0x2067, 0x2068, 0x2069, 0xfdd0, 0xfdef, 0xfffe, 0xffff, 0x1fffe, 0x10ffff,
].map((code) => String.fromCodePoint(code));

test('no export holds a character that reorders text or that XML forbids, and Chinese stays', () => {
  for (const some of [UNSHOWN.slice(0, 9), UNSHOWN.slice(9, 17), UNSHOWN.slice(17)]) {
    const tasks = some.map((character, taskId) => ({
      taskId,
      execStart: taskId,
      execEnd: taskId + 1,
      subGraphId: taskId,
      semanticLabel: `左${character}右`,
    }));
    const profile = scratch('labels.json', JSON.stringify([{ blockIdx: 0, coreType: 'AIC', tasks }]));
    const trace = traceOf(tasks.map(({ semanticLabel }) => semanticLabel));
    const outputs = [
      ...['svg', 'dot'].map((format) => printed(['graph', profile, '--format', format])),
      ...[profile, trace].flatMap((file) => [
        printed(['export', file, '--format', 'csv']),
        JSON.parse(printed(['export', file]))
          .traceEvents.flatMap(({ name, args = {} }) => [name, ...Object.values(args)])
          .join(),
      ]),
    ];
    for (const output of outputs) {
      assert.match(output, /左\?+右/);
      assert.deepEqual(
        some.filter((character) => output.includes(character)),
        [],
      );
    }
  }
});

test('the full-width and small forms of the signs that start a formula get an apostrophe in CSV', () => {
  const signs = [...'＝＋－＠﹦﹢﹣﹫−'];
  const leads = ['', '\u3000', '\u00a0 ', '\ufeff', 'a;'];
  const names = leads.flatMap((lead) => signs.map((sign) => `${lead}${sign}1`));
  const csv = printed(['export', traceOf([...names, '甲＝乙']), '--format', 'csv']);
  for (const name of names) assert.ok(csv.includes(`"${name.slice(0, -2)}'${name.slice(-2)}"`), name);
  assert.ok(csv.includes('"甲＝乙"'));
});

const totalsOf = ({ schedules: [{ cycles, events, pipes }], breakdown }) => ({
  cycles,
  events,
  pipes,
  parts: breakdown.parts,
  overlap: breakdown.perfect_overlap,
});

function exported(args, name, options) {
  const file = scratch(name);
  const { status, stderr } = pipescope(['export', ...args, '-o', file], options);
  assert.equal(status, 0, stderr);
  return { file, stderr };
}

test('a whole timeline is exported without a word, and reopens with the same totals', () => {
  for (const sample of ['add-double.s', 'mixed.s', 'task-graph', 'fused.json']) {
    const { file, stderr } = exported([`samples/${sample}`], 'whole.json');
    const reopened = analyze([file]);
    assert.deepEqual([stderr, reopened.notes], ['', []]);
    assert.deepEqual(totalsOf(reopened), totalsOf(analyze([`samples/${sample}`])), sample);
  }
});

test('the file that is written in pieces is the text that the request answers', () => {
  for (const format of ['trace', 'csv']) {
    const requests = [
      { query: 'analyze', setup: { edits: { blocks: 20 } } },
      { query: 'export_timeline', format },
    ];
    const [, { text }] = query(requests, { files: ['samples/mixed.s'] });
    const { file } = exported(['samples/mixed.s', '--blocks', '20', '--format', format], 'pieces');
    assert.ok(text.length > 2 ** 19, `${text.length} bytes are too few for several pieces`);
    assert.equal(readFileSync(file, 'utf8'), text);
  }
});

test('an export that is refused leaves its file alone, and one that cannot be written names the file', () => {
  const file = scratch('kept.csv', 'earlier');
  assert.match(refusal(['export', 'samples/mixed.s', '--timeline', 'none', '-o', file]), /no such timeline/);
  assert.equal(readFileSync(file, 'utf8'), 'earlier');
  assert.match(refusal(['export', 'samples/mixed.s', '-o', `${file}/under.csv`]), /kept\.csv\/under\.csv: /);
});

test('each arrow starts with "s" and ends with "t", as MindStudio Insight wants', () => {
  const text = printed(['export', 'samples/add-double.s']);
  const ids = (phase) => JSON.parse(text).traceEvents.flatMap(({ ph, id }) => (ph === phase ? [id] : []));
  assert.ok(ids('s').length > 0);
  assert.deepEqual([ids('t'), ids('f')], [ids('s'), []]);
  assert.equal(text.indexOf('['), text.indexOf('"traceEvents":[') + '"traceEvents":'.length);
});

test('an export that leaves out events says so, and the trace reopens with the true totals', () => {
  const launch = ['samples/add-double.s', '--blocks', '20000', '--setup', '{"folding": "default"}'];
  const native = { builds: ['optimised'] };
  const { file, stderr } = exported(launch, 'partial.json', native);
  assert.match(stderr, /The trace leaves out events[^]*kept for \d+ of 20000 blocks[^]*steady rate/);
  assert.match(exported(launch, 'partial.csv', native).stderr, /The CSV leaves out events/);
  const reopened = analyze([file], native);
  assert.deepEqual(totalsOf(reopened), totalsOf(analyze(launch, native)));
  assert.match(reopened.notes[0], /events of this trace are partial/);
});

// One block's events, and a summary of another's. `totals` is what the first version did not write.
function partialTrace(totals) {
  const event = (name, start_cycle, cycles, more) => ({
    ph: 'X',
    pid: 1,
    tid: 2,
    name,
    ts: start_cycle / 1000,
    dur: cycles / 1000,
    args: { start_cycle, cycles, ...more },
  });
  const traceEvents = [
    { ph: 'M', name: 'thread_name', pid: 1, tid: 2, args: { name: 'MTE2', ...totals } },
    event('copy', 0, 100),
    event('totals only', 100, 900, { kind: 'summary', reason: 'core-busy', cause: 0 }),
  ];
  return scratch('small.json', JSON.stringify({ pipescope: { basis: 'modelled', mhz: 1000 }, traceEvents }));
}

test('events that were not kept count for no pipe on the critical path, and for no name', () => {
  const files = [partialTrace({ busy_cycles: 800 })];
  const [report, table] = query([{ query: 'analyze' }, { query: 'measured_table' }], { files });
  assert.deepEqual([report.schedules[0].pipes[0].busy_max, report.breakdown.perfect_overlap.cycles], [800, 800]);
  assert.deepEqual(
    report.breakdown.parts.map(({ name, pipe, cycles }) => [name, pipe, cycles]),
    [
      ['summary', undefined, 900],
      ['MTE2', 'MTE2', 100],
    ],
  );
  assert.deepEqual(table.rows, [{ cells: ['copy', 1, 0.1] }]);
});

test('a partial trace with no totals opens, and gives no busy times, also when it is exported again', () => {
  const first = partialTrace();
  for (const file of [first, exported([first], 'again.json').file]) {
    const { schedules, breakdown, notes } = analyze([file]);
    assert.deepEqual([schedules[0].cycles, schedules[0].pipes, breakdown.perfect_overlap], [1000, [], undefined]);
    assert.match(notes[0], /partial, and it has no totals/);
  }
});

test('the export of a run that stopped says so, and reopens as a lower bound', () => {
  const { file, stderr } = exported(['samples/add-double.s', '--instruction-limit', '100'], 'stopped.json');
  assert.match(stderr, /ends early/);
  const { measured, notes } = analyze([file]);
  assert.equal(measured.is_lower_bound, true);
  assert.match(notes[0], /ends early/);
});

test('a clock that was assumed is still marked so when the trace reopens', () => {
  const isAssumed = (...options) =>
    analyze([exported([...logPair('clock'), ...options], 'clock.json').file]).measured.is_clock_assumed;
  assert.deepEqual([isAssumed(), isAssumed('--chip', 'Ascend910B3')], [true, undefined]);
});
