import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { analyze, needsShared, pipescope, query, refusal, scratch, shared } from './support/pipescope.mjs';
import { busyOf, CORE_START, CORE_TICK, EXECUTIONS, logPair, logText, viewerBlock } from './support/profiles.mjs';

const NONE = 0xffffffff;

function open(files, ...requests) {
  const [report, timeline, ...answers] = query([{ query: 'analyze' }, { query: 'timeline' }, ...requests], { files });
  const { columns, lanes, labels, kinds, reasons } = timeline;
  const events = lanes.flatMap(({ group, name, first, count }) =>
    Array.from({ length: count }, (_, offset) => first + offset).map((index) => ({
      group,
      lane: name,
      label: labels[columns.label[index]],
      start: columns.start[index],
      end: columns.end[index],
      kind: kinds[columns.kind[index]],
      reason: reasons[columns.reason[index]].name,
      cause: columns.cause[index] === NONE ? undefined : labels[columns.label[columns.cause[index]]],
    })),
  );
  return { report, events, answers, named: (label) => events.find((event) => event.label === label) };
}

test('a pair of logs gives the time of the core, its pipes, and who waited for whom', () => {
  const { report, named } = open(logPair('pair'));
  assert.equal(report.measured.cycles, CORE_TICK - CORE_START);
  assert.deepEqual(busyOf(report.measured.cores[0]), { SCALAR: 1, MTE2: 400, VECTOR: 30 });
  assert.deepEqual([named('MOV_OUT_TO_UB').start, named('MOV_OUT_TO_UB').end], [102, 502]);
  assert.deepEqual([named('WAIT_FLAG').cause, named('WAIT_FLAG').reason], ['SET_FLAG', 'flag']);
  assert.deepEqual([named('SET_FLAG').cause, named('VADD').cause], ['MOV_OUT_TO_UB', 'WAIT_FLAG']);
});

test('renamed logs are told apart by their times, in either order and encoding', () => {
  const starts = scratch('renamed/b.txt', `\ufeff${logText(EXECUTIONS, 0).replaceAll('\n', '\r\n\r\n')}`);
  const finishes = scratch('renamed/a.txt', logText(EXECUTIONS, 1).replaceAll('[info] ', ''));
  for (const files of [
    [starts, finishes],
    [finishes, starts],
  ])
    assert.deepEqual(busyOf(analyze(files).measured.cores[0]), { SCALAR: 1, MTE2: 400, VECTOR: 30 });
});

test('a line that is printed twice counts once', () => {
  const [starts] = logPair('twice');
  const finishes = scratch(
    'twice/dump/core0.veccore0.instr_log.dump',
    logText([...EXECUTIONS, EXECUTIONS[4].with(1, 1538)], 1),
  );
  assert.equal(open([starts, finishes]).events.filter(({ label }) => label === 'VADD').length, 1);
});

test('a log that is cut off opens as far as it goes, and says so', () => {
  const files = logPair('cut').map((path) => {
    const text = readFileSync(path, 'utf8');
    return scratch(`cut/${path.split('/').at(-1)}`, text.slice(0, text.indexOf('VADD') + 2));
  });
  const { report, named } = open(files);
  assert.equal(report.measured.is_lower_bound, true);
  assert.match(report.notes.join('\n'), /instr_log.dump is cut off after 5 instructions/);
  assert.ok(named('WAIT_FLAG') && !named('VA'));
});

test('one log alone has times but no lengths', () => {
  for (const file of logPair('alone')) {
    const { report, named } = open([file]);
    assert.equal(report.measured.cycles, CORE_TICK - CORE_START);
    assert.equal(named('VADD').kind, 'unknown');
    assert.match(report.notes.join('\n'), /one log of a pair/);
  }
});

test("the 950's logs pair by ID, and a flag goes to its own pipe", () => {
  const executions = [
    [1100, 1300, 0, 'RVECEX', 1, 'RV_VADD', 'Vd[8],'],
    [1101, 1150, 0, 'RVECEX', 1, 'RV_VADD', 'Vd[8],'],
    [1102, 1301, 4, 'FLOWCTRL', 2, 'SET_FLAG', 'PIPE:VEC, TRIGGER PIPE:MTE3, FLAG ID:0,'],
  ];
  const { report, events, named } = open(logPair('a5', 'core0.veccore0', executions, { ids: true }));
  assert.deepEqual(
    events.filter(({ label }) => label === 'RV_VADD').map(({ start, end }) => end - start),
    [200, 49],
  );
  assert.equal(named('SET_FLAG').lane, 'VECTOR');
  assert.equal(report.measured.blocks, 2);
  assert.equal(report.run, undefined);
});

test('a folder of cores is one timeline, and each core is a subject too', () => {
  const [file] = logPair('folder', 'core10.veccore0', EXECUTIONS, { tick: 2500 });
  logPair('folder', 'core2.veccore1');
  const folder = dirname(dirname(file));
  const { report, events, answers } = open([folder], { query: 'files' });
  assert.equal(report.measured.cycles, 1500);
  assert.deepEqual([...new Set(events.map(({ group }) => group))], ['core2.veccore1', 'core10.veccore0']);
  const { id } = answers[0].subjects.find(({ title }) => title === 'core2.veccore1');
  assert.equal(analyze([folder, '--subject', id]).measured.cycles, 900);
});

const SIMULATED = {
  profilingType: 'op',
  traceEvents: [
    {
      ph: 'X',
      name: 'MOV_OUT_TO_UB',
      pid: 60,
      tid: 1,
      ts: 1,
      dur: 0.5,
      args: { pc_addr: '0x10400004', detail: 'Src:OUT' },
    },
    {
      ph: 'X',
      name: 'SET_FLAG',
      pid: 60,
      tid: 2,
      ts: 1.5,
      dur: 1 / 1800,
      args: { detail: 'PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,' },
    },
    { ph: 'M', name: 'process_name', pid: 60, args: { name: 'MTE2' } },
  ],
};

test("the simulator's trace gives its clock away, alone and inside visualize_data.bin", () => {
  const text = JSON.stringify(SIMULATED);
  for (const file of [
    scratch('core3.veccore1/trace.json', text),
    scratch('bin/visualize_data.bin', viewerBlock(2, text)),
  ]) {
    const { measured } = analyze([file]);
    assert.deepEqual([measured.mhz, measured.cycles, busyOf(measured.cores[0])], [1800, 901, { MTE2: 900 }]);
  }
});

test('any Chrome trace opens, with nesting, flows and times since 1970', () => {
  const at = (offset) => `17795031636558${offset}`;
  const trace = [
    { ph: 'M', name: 'thread_name', pid: 1, tid: 2, args: { name: 'main "1"' } },
    { ph: 'B', name: 'outer', pid: 1, tid: 2, ts: at('00.001') },
    { ph: 'X', name: 'inner \u00e9', pid: 1, tid: 2, ts: at('01.001'), dur: 2, args: { size: [1, { a: '}' }] } },
    { ph: 's', id: 7, pid: 1, tid: 2, ts: at('02.000') },
    { ph: 'E', pid: 1, tid: 2, ts: at('10.002') },
    { ph: 'f', bp: 'e', id: 7, pid: 1, tid: 3, ts: at('05.500') },
    { ph: 'X', name: 'other', pid: 1, tid: 3, ts: at('05.001'), dur: 1 },
    { ph: 'C', name: 'counter', pid: 1, ts: at('05.001') },
  ];
  const file = scratch('any.json', JSON.stringify(trace, null, 1).replace('\u00e9', '\\u00e9').slice(0, -1));
  const { report, named, answers } = open([file], { query: 'event', event: 1 });
  assert.deepEqual([report.measured.microseconds, report.measured.cycles], [10.001, undefined]);
  assert.deepEqual([named('outer').lane, named('inner é').lane], ['main "1"', 'main "1", depth 1']);
  assert.deepEqual([named('other').start, named('other').cause], [5000, 'inner é']);
  assert.equal(answers[0].details[0].name, 'size');
  assert.match(report.notes[0], /not shown: 1/);
});

test('a trace that is cut off opens, and one that is broken or empty is refused', () => {
  const text = JSON.stringify(SIMULATED);
  assert.match(
    analyze([scratch('cut.json', text.slice(0, text.indexOf('TRIGGER')))]).notes[0],
    /cut off after 1 events/,
  );
  assert.match(
    refusal(['analyze', scratch('broken.json', text.replace('"tid":2', '\ntid:2'))]),
    /broken.json: line 2, column 1/,
  );
  assert.match(refusal(['analyze', scratch('empty.json', '{"traceEvents":[]}')]), /no events/);
});

test('an exported trace reads back the same, and other viewers get nested threads and arrows', () => {
  const files = logPair('export');
  const { stdout } = pipescope(['export', ...files]);
  assert.deepEqual(open([scratch('exported.json', stdout)]).events, open(files).events);
  assert.ok(stdout.indexOf('"profilingType":"op"') < stdout.indexOf('['));
  const foreign = open([scratch('foreign.json', JSON.stringify(JSON.parse(stdout).traceEvents))]);
  assert.equal(foreign.named('WAIT_FLAG').cause, 'SET_FLAG');
  assert.ok(foreign.events.every(({ lane }) => !lane.includes('depth')));
});

test('no cell of an exported CSV can become a formula', () => {
  const names = ['=1+1', ' +1', '-1', '@SUM(A1)', '\t=1', 'a;=1', 'a","=1', 'a\n=1'];
  const file = scratch(
    'formulas.json',
    JSON.stringify(names.map((name, ts) => ({ ph: 'X', name, pid: '=p', tid: '-t', ts, dur: 1 }))),
  );
  const lines = pipescope(['export', file, '--format', 'csv']).stdout.trimEnd().split('\n');
  assert.equal(lines.length, names.length + 1);
  for (const line of lines) {
    const cells = [...line.matchAll(/"((?:[^"]|"")*)"|[^,]+/g)].map(([plain, quoted]) => quoted ?? plain);
    for (const cell of [...cells, ...line.split(';')]) assert.doesNotMatch(cell, /^[\s"]*[=+@-]/);
  }
});

const real = (...path) => shared('real/sim-catlass-gemv1', ...path);

test("totals from real logs are the simulator's own", needsShared, () => {
  const logs = ['instr_log', 'instr_popped_log'].map((name) => real(`dump/core0.veccore0.${name}.dump`));
  const table = real('simulator/core0.veccore0/core0.veccore0_instr_exe.csv');
  const request = (index) => ({ query: 'measured_table', table: index, count: 10000 });
  const { report, answers } = open([...logs, table], request(0), request(1));
  const totals = ({ columns, rows }) =>
    rows.map(({ cells }) => ['addr', 'call_count', 'cycles'].map((name) => cells[columns.indexOf(name)]).join()).sort();
  assert.equal(report.measured.cycles, 84666 - 11650);
  const ours = new Set(totals(answers[0]));
  assert.ok(answers[1].total > 900);
  assert.deepEqual(
    totals(answers[1]).filter((row) => !ours.has(row)),
    [],
  );
});

test('real traces agree with the logs of the same core', needsShared, () => {
  const fromTrace = analyze([real('simulator/core5.veccore0/trace.json')]).measured;
  const fromLogs = analyze(
    ['instr_log', 'instr_popped_log'].map((name) => real(`dump/core5.veccore0.${name}.dump`)),
  ).measured;
  assert.equal(fromTrace.mhz, 1850);
  assert.ok(Math.abs(busyOf(fromTrace.cores[0]).SCALAR / busyOf(fromLogs.cores[0]).SCALAR - 1) < 0.05);
  const [cube] = analyze([shared('real/sim-haclv2-hgemv/dump2trace_core0.json')]).measured.cores;
  assert.deepEqual([cube.name, busyOf(cube).CUBE], ['core0.cubecore0', 16 * 85]);
});
