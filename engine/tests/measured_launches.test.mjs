// Tables with a row for each launch: msprof's op_summary, and PyTorch's kernel_details.csv.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze, printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';
import { busyOf, launchTable, launchText, MODEL_LAUNCHES } from './support/profiles.mjs';

const model = launchTable('op_summary.csv', MODEL_LAUNCHES);
const group = (number) => ['--launch-group', String(number)];
const measure = (...launches) => analyze([launchTable('launches.csv', launches)]).measured;

for (const writer of ['msprof', 'pytorch'])
  test(`${writer}'s table of a whole model is ranked by total time`, () => {
    const file = launchTable(`${writer}.csv`, MODEL_LAUNCHES, writer);
    const { operators, launches, total_microseconds, cycles } = analyze([file]).measured;
    assert.deepEqual(
      operators.map((entry) => [entry.name, entry.type, entry.launches, entry.total_microseconds]),
      [
        ['aclnnGate_Gate', 'Gate', 8, 135],
        ['Copy1', 'Copy', 1, 100],
        ['Copy2', 'Copy', 1, 60],
        ['hcom_allReduce_1', 'hcom_allReduce_', 1, 5],
      ],
    );
    assert.deepEqual([launches, total_microseconds, cycles], [11, 300, undefined]);
    assert.match(printed(['analyze', file]), /aclnnGate_Gate +135\.00 +45\.0% +8 +AI_VECTOR_CORE\n +Copy1 /);
  });

test("the rankings follow the file's own table, and each of their rows opens a subject", () => {
  const tables = [0, 1, 2].map((table) => ({ query: 'measured_table', table }));
  const [, own, names, types] = query([{ query: 'analyze' }, ...tables], { files: [model] });
  assert.deepEqual([own.total, own.rows[0].opens], [11, undefined]);
  assert.deepEqual(types.rows[0].cells, ['Copy', 160, 53.3, 2, 'AI_VECTOR_CORE']);
  const rows = [...names.rows, ...types.rows];
  const reports = query(
    rows.map(({ opens }) => ({ query: 'analyze', setup: opens })),
    { files: [model] },
  );
  assert.deepEqual(
    reports.map(({ subject, measured }) => [subject.title, measured.total_microseconds]),
    rows.map(({ cells }) => cells.slice(0, 2)),
  );
});

test('an operator is chosen by its name, its type or its subject, and shows its costliest shapes', () => {
  const { subjects } = printedJson(['analyze', model, '--list']);
  for (const choice of [
    ['--kernel', 'aclnnGate_Gate'],
    ['--kernel', 'Gate'],
    ['--subject', subjects[1].id],
  ]) {
    const { measured } = analyze([model, ...choice]);
    assert.deepEqual([measured.cycles, busyOf(measured.cores[0])], [40000, { MTE2: 20000, VECTOR: 10000 }]);
    assert.deepEqual(
      measured.launch_groups.map((entry) => [
        entry.inputs,
        entry.launches,
        entry.min_microseconds,
        entry.max_microseconds,
      ]),
      [
        ['FLOAT16[512,64]', 3, 30, 50],
        ['FLOAT16[8,64]', 5, 1, 5],
      ],
    );
  }
  assert.equal(analyze([model, '--kernel', 'Gate', ...group(2)]).measured.cycles, 3000);
  assert.match(refusal(['analyze', model, '--kernel', 'Gate', ...group(3)]), /at most 2 .*op_summary.csv/);
  assert.match(refusal(['analyze', model, '--kernel', 'Gat']), /nothing named "Gat"/);
});

test('an operator is found in whichever table has it, and a name wins over a type', () => {
  const other = launchTable('other.csv', [
    { name: 'Cast', time: 7 },
    { name: 'trans_Cast_5', type: 'Cast', time: 9 },
  ]);
  assert.equal(analyze([model, other, '--kernel', 'Cast']).measured.total_microseconds, 7);
});

test('launches that differ in type, format or blocks are not blended', () => {
  const changes = [{}, { dtype: 'FLOAT' }, { format: 'FRACTAL_NZ' }, { blocks: 8 }];
  const { launch_groups } = measure(...changes.map((change, index) => ({ name: 'Add', time: 9 - index, ...change })));
  assert.deepEqual(
    launch_groups.map(({ inputs, blocks }) => `${inputs} ${blocks}`),
    ['FLOAT16[8,64] 4', 'FLOAT[8,64] 4', 'FLOAT16[8,64]:FRACTAL_NZ 4', 'FLOAT16[8,64] 8'],
  );
});

test('a table with no shapes or counters gives the spread of the times, and says what it lacks', () => {
  const rows = [3, 900, 4].map((time) => `Mm,N/A,N/A,${time},0\n`).join('');
  const file = scratch('level0.csv', `Name,Type,Accelerator Core,Duration(us),Block Dim\n${rows}N/A,N/A,N/A,1,0\n`);
  const { measured, notes } = analyze([file]);
  assert.deepEqual(
    [measured.task_microseconds, measured.launch_groups[0].max_microseconds, measured.cores],
    [4, 900, []],
  );
  assert.match(notes.join(), /count for no operator: 1.*no cycles.*may have done different work/);
});

test("a mixed kernel's cycles are shared among the blocks of each kind of core", () => {
  const mixed = { name: 'Fa', core: 'MIX_AIC', time: 9, blocks: 2, cube: 8000, vector: 12000 };
  const cyclesOf = ({ cores }) => cores.map(({ extent, cycles }) => `${extent} ${cycles.measured}`);
  assert.deepEqual(cyclesOf(measure({ ...mixed, partners: 4 })), ['mean 4000', 'mean 3000']);
  assert.deepEqual(cyclesOf(measure({ ...mixed, partners: 'N/A' })), ['sum 8000', 'sum 12000']);
});

test('with no block count the shares of the pipes hold, and no cycles are given for a block', () => {
  const file = launchTable('zero.csv', [{ name: 'Clear', time: 11, blocks: 0, vector: 72000 }]);
  const { cycles, blocks } = analyze([file]).measured;
  assert.deepEqual([cycles, blocks], [undefined, undefined]);
  assert.match(
    printed(['analyze', file]),
    /all vector blocks together\n.*\n +MTE2 +36,000 +50%\n +VECTOR +18,000 +25%/,
  );
});

const ONE_KIND_OF_CORE = 'Op Name,Task Type,Task Duration(us),Block Dim,total_cycles,';

test('exe ratios are shares of the cycles, also among plain ratios', () => {
  const text = `${ONE_KIND_OF_CORE}vec_exe_ratio,mac_exe_ratio,mte2_ratio,fixpipe_exe_ratio\nEdge,AI_CORE,42,1,50000,N/A,0.44,0.83,0.09\n`;
  const [core] = analyze([scratch('exe.csv', text)]).measured.cores;
  assert.deepEqual([core.name, busyOf(core)], ['the mean block', { MTE2: 41500, CUBE: 22000, FIXP: 4500 }]);
});

test('a table that a spreadsheet saved with semicolons and decimal commas has the same groups', () => {
  const text = launchText([2.5, 1.5, 3.5].map((time) => ({ name: 'Add', time })));
  const resaved = text.replace(/"""[^"]*"""|[,.]/g, (part) => ({ ',': ';', '.': ',' })[part] ?? part);
  const [clean, other] = [text, resaved].map((content) => analyze([scratch('saved.csv', content)]).measured);
  assert.equal(clean.cycles, 2500);
  assert.deepEqual(other, clean);
});

const kernel = scratch(
  'gate.s',
  '.blocks 2\n.arg x\n.kernel Gate, vector\n.buffer a, UB, 1KiB\ncopy a, x, 1KiB\nEND\n',
);
const beside = (launches, ...options) => analyze([kernel, launchTable('beside.csv', launches), ...options]);
const gate = (time, more) => ({ name: 'aclnnGate_Gate', type: 'Gate', time, blocks: 2, ...more });

test("beside a kernel, the one group with the model's blocks is compared, and --kernel still means the kernel", () => {
  const { run, measured } = beside([gate(50, { blocks: 8 }), gate(3), { name: 'Copy', time: 99 }], '--kernel', 'Gate');
  assert.deepEqual([run.blocks, measured.launch_group, measured.cycles], [2, 2, 3000]);
  assert.equal(measured.largest_difference.pipe, 'MTE2');
});

test("beside a kernel, no group is compared while several could be the model's", () => {
  const launches = [gate(50, { shape: '512,64' }), gate(3)];
  const { measured, notes } = beside(launches);
  assert.deepEqual([measured.cores, measured.launch_group, measured.launch_group_count], [[], undefined, 2]);
  assert.match(notes.join(), /Choose a group/);
  assert.equal(beside(launches, ...group(2)).measured.cycles, 3000);
  const stranger = beside([{ name: 'Copy', time: 1 }]);
  assert.equal(stranger.measured, undefined);
  assert.match(stranger.notes.join(), /has no launch of Gate/);
});

test('sums over blocks, and the counters of a chip with one kind of core, meet the like of the model', () => {
  const modelled = ({ measured }) => busyOf(measured.cores[0], 'modelled').MTE2;
  const mean = modelled(beside([gate(3)]));
  assert.ok(Math.abs(modelled(beside([gate(3, { blocks: 0, vector: 6000 })])) - 2 * mean) <= 1);
  const table = scratch('one-kind.csv', `${ONE_KIND_OF_CORE}mte2_ratio\nGate,AI_CORE,3,2,6000,0.5\n`);
  assert.equal(modelled(analyze([kernel, table])), mean);
});
