import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  analyze,
  corpus,
  needsCorpus,
  needsShared,
  pipescope,
  query,
  refusal,
  scratch,
  shared,
} from './support/pipescope.mjs';
import { boardFiles, busyOf, PIPE_TABLE, viewerBlock } from './support/profiles.mjs';

const withTable = (file, window = {}) =>
  query([{ query: 'analyze' }, { query: 'measured_table', ...window }], { files: [file] });

test("a board's tables give each block's busy cycles, and the launch", () => {
  const files = boardFiles('board', 'add_custom_0');
  files.push(
    scratch('board/dump/op_basic_info.txt', 'Op Name=add_custom_0\nBlock Dim=2\nRun Soc Version=Ascend910B3\n'),
  );
  const { measured, schedules } = analyze(files);
  assert.deepEqual(
    [measured.kernel, measured.chip, measured.blocks, measured.mhz, measured.cycles, measured.slowest_core],
    ['add_custom_0', 'Ascend910B3', 2, 1800, 20000, 'block 1 vector 0'],
  );
  assert.deepEqual(busyOf(measured.cores[1]), { SCALAR: 2000, MTE2: 15000, VECTOR: 2500, MTE3: 1000 });
  assert.deepEqual(schedules, []);
  assert.match(pipescope(['analyze', ...files]).stdout, /MTE2 +15,000 +75%/);
});

const RESAVED = {
  'a BOM and CRLF, without the last commas': (text) => `\ufeff${text.replaceAll(',\n', '\r\n')}`,
  'semicolons and decimal commas': (text) => text.replaceAll(',', ';').replaceAll('.', ','),
  'tabs, in UTF-16': (text) => Buffer.from(`\ufeff${text.replaceAll(',', '\t')}`, 'utf16le'),
  'quotes and thousands separators': (text) =>
    text.replace(/[^,\n]+/g, (cell) => `"${cell.replace(/^(\d\d)(000)$/, '$1,$2')}"`),
  'a title, empty rows and capitals': (text) =>
    `sep=,\nMy profile,,,\n,,,\n${text.replace('block_id', 'BLOCK_ID')},,,\n`,
  'percentages and exponents': (text) =>
    text.replace('0.750000', '75%').replace('0.050000', '5.00E-02').replaceAll('NA', ''),
};

for (const [change, resave] of Object.entries(RESAVED))
  test(`a table saved with ${change} reads the same`, () => {
    const [clean, resaved] = [PIPE_TABLE, resave(PIPE_TABLE)].map((text) => withTable(scratch('resaved.csv', text)));
    assert.deepEqual(resaved[0].measured, clean[0].measured);
    assert.deepEqual(resaved[1].rows, clean[1].rows);
  });

test('a row that is cut off is left out, and one with too many values is refused', () => {
  const { measured, notes } = analyze([scratch('cut.csv', PIPE_TABLE.slice(0, PIPE_TABLE.indexOf('20000') + 2))]);
  assert.equal(measured.cycles, 10000);
  assert.match(notes[0], /cut.csv is cut off/);
  assert.match(
    refusal(['analyze', scratch('shifted.csv', PIPE_TABLE.replace('11.111111', '11,111111'))]),
    /shifted.csv: row 2/,
  );
});

test('tables are sorted, filtered and paged, and lose their empty columns', () => {
  const file = scratch(
    'x_instr_exe.csv',
    'instr,addr,pipe,cycles,detail\nVADD,0x10,VECTOR,5,\nVMUL,20,VECTOR,30,\nADD,0x18,SCALAR,9,\n',
  );
  const [, table] = withTable(file, { sort: 'cycles', descending: true, filter: 'vector', first: 1 });
  assert.deepEqual([table.columns, table.total], [['instr', 'addr', 'pipe', 'cycles'], 2]);
  assert.deepEqual(table.rows, [{ cells: ['VADD', '0x10', 'VECTOR', 5] }]);
});

test('an op_summary gives the mean block of the median launch, and no cycles for several operators', () => {
  const header = 'Op Name,Task Type,Task Duration(us),Block Dim,Input Shapes,aicore_time(us),total_cycles,mac_ratio\n';
  const rows = [9, 30, 10].map((time) => `mm,AI_CORE,${time},4,"8,128",${time - 1},${time * 4000},0.5\n`).join('');
  const [{ measured }, table] = withTable(scratch('op_summary.csv', header + rows));
  assert.deepEqual([measured.cycles, measured.microseconds, busyOf(measured.cores[0])], [10000, 9, { CUBE: 5000 }]);
  assert.equal(table.rows[0].cells[4], '8,128');
  const several = analyze([scratch('several.csv', `${header}${rows}other,AI_CORE,1,1,,1,1,1\n`)]).measured;
  assert.deepEqual([several.launches, several.cycles], [4, undefined]);
});

test('visualize_data.bin gives its tables, also when it is cut off', () => {
  const info = {
    name: 'k',
    cur_freq: '1800',
    block_dim: '1',
    block_detail: { row: [{ value: ['0', 'vector', '10'] }] },
  };
  const pipes = { table_name: 'Pipe', header_name: ['', 'cycle'], row: [{ name: 'MTE2', value: ['7000'] }] };
  const bytes = Buffer.concat([
    viewerBlock(5, info),
    viewerBlock(9, { table_per_block: [{ block_id: '0', table_op_type: 'vector', table_detail: [pipes] }] }),
  ]);
  const { measured } = analyze([scratch('whole.bin', bytes)]);
  assert.deepEqual([measured.kernel, measured.cycles, busyOf(measured.cores[0])], ['k', 18000, { MTE2: 7000 }]);
  const cut = analyze([scratch('cut.bin', bytes.subarray(0, -20))]);
  assert.deepEqual([cut.measured.cycles, cut.measured.cores[0].pipes], [18000, []]);
  assert.match(cut.notes[0], /cut off/);
});

const MIXED_ROWS = [
  ['0', '40.0', '31.0', '33.0'],
  ['1', '41.0', '32.0', '57.5'],
];

function mixedViewer(info, ...more) {
  const mix_block_detail = { row: MIXED_ROWS.map((value) => ({ value })) };
  const subblock_detail = [
    { block_id: '1', block_type: 'cube0', name: 'Cube All Active', origin_value: 9000 },
    { block_id: '1', block_type: 'vector1', name: 'Vector All Active1', origin_value: 4000 },
  ];
  const blocks = [viewerBlock(5, { name: 'k', mix_block_detail, ...info }), viewerBlock(6, { subblock_detail })];
  return analyze([scratch('mixed.bin', Buffer.concat([...blocks, ...more]))]).measured;
}

test("a mixed kernel's visualize_data.bin gives each of its cores a time and its pipes", () => {
  const { slowest_core, cycles, cores } = mixedViewer({ cur_freq: '1800' });
  assert.deepEqual([slowest_core, cycles], ['block 1 vector 1', 103500]);
  assert.deepEqual(
    cores.map((core) => core.cycles.measured),
    [72000, 55800, 59400, 73800, 57600, 103500],
  );
  assert.deepEqual([busyOf(cores[3]), busyOf(cores[5])], [{ CUBE: 9000 }, { VECTOR: 4000 }]);
});

test('with no clock, the slowest core is still found, and cycles come from the memory map or not at all', () => {
  const bare = mixedViewer({});
  assert.deepEqual(
    [bare.slowest_core, bare.microseconds, bare.cycles, bare.mhz],
    ['block 1 vector 1', 57.5, undefined, undefined],
  );
  const total = (time) => ({ total_cycles: time * 1600 });
  const core_memory_map = MIXED_ROWS.map(([core_no, cube, vector, vector1]) => ({
    core_no,
    Cube: total(cube),
    Vector: total(vector),
    Vector1: total(vector1),
  }));
  const mapped = mixedViewer({}, viewerBlock(8, { core_memory_map }));
  assert.deepEqual([mapped.slowest_core, mapped.cycles, mapped.mhz], ['block 1 vector 1', 92000, 1600]);
});

test("a 310P's visualize_data.bin has one kind of core, and sums over its blocks", () => {
  const activity = (name, origin_value) => ({ block_id: 'NA', block_type: 'AiCore', name, origin_value });
  const bytes = Buffer.concat([
    viewerBlock(5, {
      name: 'k',
      block_dim: '8',
      cur_freq: '1000',
      block_detail: { row: [{ value: ['AiCore', '10'] }] },
    }),
    viewerBlock(6, { subblock_detail: [activity('Cube All Active', 100), activity('Vector All Active', 20000)] }),
    viewerBlock(8, {
      core_memory_map: [{ core_no: 'NA', Cube: { total_cycles: 80000 }, Vector: { total_cycles: 80000 } }],
    }),
  ]);
  const { cores, microseconds } = analyze([scratch('310p.bin', bytes)]).measured;
  assert.deepEqual(
    [microseconds, cores.length, cores[0].extent, cores[0].cycles.measured, busyOf(cores[0])],
    [10, 1, 'sum', 80000, { CUBE: 100, VECTOR: 20000 }],
  );
});

test('the terminal cuts cells between characters, and lines up columns of Chinese', () => {
  const names = [`a${'加法'.repeat(30)}`, '乘', 'mul'];
  const events = names.map((name, ts) => ({ ph: 'X', name, ts: 10 * ts, dur: 3 - ts, pid: 1, tid: 1 }));
  const { stdout } = pipescope(['analyze', scratch('chinese.json', JSON.stringify(events))]);
  const rows = stdout.slice(stdout.indexOf('Events by name')).split('\n').slice(1, 5);
  assert.match(rows[1], /^ {2}a(加法){10}加… +1 +3$/);
  assert.equal(new Set(rows.map((row) => row.replace(/\p{Script=Han}/gu, '..').length)).size, 1);
});

test("a real visualize_data.bin agrees with its board's CSV files", needsCorpus, () => {
  const { cores } = analyze([corpus('board-hamming-topk/visualize_data.bin')]).measured;
  assert.deepEqual(cores, analyze([shared('real/board-hamming-topk')]).measured.cores);
  assert.deepEqual(busyOf(cores[0]), { SCALAR: 70733, MTE2: 147388, VECTOR: 91314, MTE3: 2 });
});

test('every real log, trace and table opens by itself', needsShared, () => {
  const files = readdirSync(shared('real'), { recursive: true })
    .filter((path) => /^(sim|board)-.*(\.csv|\.json|instr\w*\.dump|op_basic_info\.txt)$/.test(path))
    .map((path) => join(shared('real'), path));
  const requests = files.flatMap((_, index) => [
    { query: 'analyze', files: [index] },
    { query: 'measured_table', count: 1 },
  ]);
  const answers = query(requests, { files });
  assert.ok(files.length > 40);
  files.forEach((file, index) => {
    const [report, table] = answers.slice(2 * index);
    assert.ok(report.subject?.file === file && table.columns.length > 0, `${file}: ${JSON.stringify(report.error)}`);
    if (/\.(dump|json)$/.test(file)) assert.ok(report.schedules[0].events > 0, file);
  });
});
