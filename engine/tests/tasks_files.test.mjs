// Reading PyPTO's files, and pairing them.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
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
import { dynTopo, GATE, PROJECT, SAMPLE, sampleProgram, SCALE, topoJson } from './support/pypto.mjs';

const add = (path, content) => ({
  query: 'add_file',
  path,
  text: typeof content === 'string' ? content : JSON.stringify(content),
});

// The report, then the answer to each further request.
function open(files, setup = {}, ...requests) {
  const added = Object.entries(files).map(([path, content]) => add(path, content));
  const answers = query([...added, { query: 'analyze', setup }, ...requests]);
  for (const answer of answers) assert.equal(answer.failed, undefined, answer.error);
  return answers.slice(added.length);
}

const sources = (report) =>
  Object.fromEntries(report.tasks.time_sources.filter(({ tasks }) => tasks).map(({ name, tasks }) => [name, tasks]));

const CHAIN = [
  { id: 1048576, hash: GATE },
  { id: 0, hash: SCALE, successors: [7] },
  { id: 7, hash: PROJECT, successors: [1048576] },
];

test('the sample is a static graph whose three leaves are each costed once', () => {
  const report = analyze([SAMPLE]);
  assert.deepEqual([report.graph.tasks, report.graph.edges, report.run.outcome], [22, 60, 'ends']);
  assert.deepEqual(report.tasks.cache, { leaves: 3, requests: 22, hits: 19, hit_rate: '19/22' });
  assert.deepEqual(sources(report), { 'tile-ops': 22 });
  assert.match(pipescope(['analyze', SAMPLE]).stdout, /1 pure and 0 mixed virtual nodes[^]*60 edges become 28/);
});

test('older schemas, and hashes written as bare numbers, read the same', () => {
  const text = readFileSync(SAMPLE, 'utf8');
  const older = text
    .replace(/"(\d{19,20})"/g, '$1')
    .replaceAll('mem_type', 'mem.type')
    .replaceAll('"graphtype": 3', '"functype": 5')
    .replaceAll('"graphtype": 2', '"functype": 4');
  const table = { query: 'leaf_table' };
  const [report, leaves] = open({ 'program.json': older }, {}, table);
  assert.deepEqual([report, leaves], open({ 'program.json': text }, {}, table));
  assert.deepEqual(leaves.rows.map(({ id }) => id).sort(), [SCALE, PROJECT, GATE].sort());
});

test('hashes that one double would hold alike stay apart', () => {
  const [report] = open({
    'dyn_topo.txt': dynTopo(['18446744073709551614', '18446744073709551615'].map((hash, id) => ({ id, hash }))),
  });
  assert.equal(report.tasks.cache.leaves, 2);
});

test('operands written inside their operations', () => {
  const operand = (magic, tobe) => ({
    magic,
    shape: [32, 64],
    rawtensor: { datatype: 'DT_FP32' },
    memorytype: { tobe },
  });
  const [gm, first, second, out] = ['MEM_UNKNOWN', 'MEM_UB', 'MEM_UB', 'MEM_UNKNOWN'].map((memory, magic) =>
    operand(magic, memory),
  );
  const op = (opcode, from, to) => ({ opcode, ioperands: [from], ooperands: [to] });
  const operations = [op('COPY_IN', gm, first), op('MULS', first, second), op('COPY_OUT', second, out)];
  assert.equal(
    open({ 'functions.json': { functions: [{ magicname: 'FUNC1', hash: 1, operations }] } })[0].run.cycles,
    1974,
  );
});

test('the three headers of dyn_topo.txt, however the file was saved', () => {
  const files = (text) => ({ 'dyn_topo.txt': text, 'program.json': sampleProgram() });
  const [report] = open(files(dynTopo(CHAIN)));
  assert.deepEqual([report.graph.tasks, report.graph.edges, report.graph.depth], [3, 2, 3]);
  assert.deepEqual(sources(report), { 'tile-ops': 3 });
  const resaved = `\uFEFF${dynTopo(CHAIN).replaceAll(',', ';').replaceAll('\n', '\r\n\r\n')}`;
  for (const text of [dynTopo(CHAIN, ['wrapId']), dynTopo(CHAIN, ['wrapId', 'staticSuccCount']), resaved])
    assert.deepEqual(open(files(text))[0], report);
});

test('the last pass gives a leaf, and a missing one is asked for while the rest opens', () => {
  const [, scale, project] = sampleProgram().functions;
  const early = { ...scale, operations: scale.operations.slice(0, 1) };
  const [report, { rows }] = open(
    {
      'dyn_topo.txt': dynTopo(CHAIN),
      'Pass_36/After_036_Codegen_LEAF.json': { functions: [scale] },
      'Pass_09/After_009_Split_LEAF.json': { functions: [early] },
      'Pass_36/Before_036_Codegen_LEAF.json': { functions: [early, project] },
    },
    {},
    { query: 'leaf_table' },
  );
  assert.equal(rows.find(({ id }) => id === SCALE).ops, scale.operations.length);
  assert.deepEqual(sources(report), { 'tile-ops': 2, unknown: 1 });
  assert.equal(report.run.is_lower_bound, true);
  assert.match(report.notes[0], new RegExp(`hash ${GATE}. Add the run's program.json`));
});

const run = (taskId, execStart, execEnd) => ({ taskId, execStart, execEnd });

test('a profile wins over the model, and its ticks become cycles', () => {
  const profile = [
    { blockIdx: 24, coreType: 'AIV', tasks: [run(0, 1000, 1100), run(1048576, 1400, 1500)] },
    { blockIdx: 0, coreType: 'AIC', tasks: [run(7, 1150, 1350)] },
  ];
  const files = {
    'dyn_topo.txt': dynTopo(CHAIN),
    'program.json': sampleProgram(),
    'tilefwk_L1_prof_data.json': profile,
  };
  const [report] = open(files);
  assert.deepEqual([report.measured.microseconds, report.measured.cycles], [10, 18000]);
  assert.deepEqual(
    report.schedules.map(({ id }) => id),
    ['measured', 'modelled'],
  );
  assert.deepEqual(sources(report), { measured: 3 });
  assert.deepEqual(report.tasks.use.critical_path, { tasks: 3, running_cycles: 14400, waiting_cycles: 3600 });
  assert.deepEqual(sources(open(files, { time_source: 'tile-ops' })[0]), { 'tile-ops': 3 });
  assert.equal(open(files, { chip: 'Ascend950PR_9579' })[0].measured.microseconds, 0.5);
});

test("the simulator's swimlane is in cycles and is not measured, however its cores are numbered", () => {
  for (const suffix of ['_CoreMachine0', '_0']) {
    const [report] = open({
      '_swim.json': [
        { blockIdx: 0, coreType: `AIC${suffix}`, tasks: [run(0, 1000, 8300)] },
        { blockIdx: 1, coreType: `AIV${suffix}`, tasks: [run(1, 8500, 10400)] },
      ],
    });
    assert.deepEqual([report.measured, sources(report)], [undefined, { simulated: 2 }]);
    assert.deepEqual(
      report.schedules[0].pipes.map(({ busy_max }) => busy_max),
      [7300, 1900],
    );
  }
});

test('ticks past 2^53 keep their last digit', () => {
  const text =
    '[{"blockIdx": 0, "coreType": "AIC", "tasks": [{"taskId": 0, "execStart": 9007199254740993, "execEnd": 9007199254740994}]}]';
  const [report] = open({ 'profile.json': text });
  assert.equal(report.measured.cycles, 36);
  assert.match(report.notes[0], /Add the run's dyn_topo.txt/);
});

test('ticks written as strings may start at 0', () => {
  const [report] = open({ 'profile.json': [{ blockIdx: 0, coreType: 'AIC', tasks: [run(0, '0', '100')] }] });
  assert.equal(report.measured.cycles, 3600);
});

test('among several runs, each graph takes the profile in its own folder', () => {
  const files = [1, 2, 10].flatMap((ticks) => [
    [`runs/${ticks}/topo.json`, topoJson([5])],
    [`runs/${ticks}/out/profile.json`, [{ blockIdx: 0, coreType: 'AIC', tasks: [run(0, 0, ticks)] }]],
  ]);
  const [, { subjects }] = open(Object.fromEntries(files), {}, { query: 'files' });
  const asked = subjects.map(({ id }) => ({ query: 'analyze', setup: { subject: id } }));
  const [, ...reports] = open(Object.fromEntries(files), {}, ...asked);
  assert.deepEqual(
    reports.map(({ measured }) => measured.cycles).sort((a, b) => a - b),
    [36, 72, 360],
  );
});

test('a leaf keeps a long name', () => {
  const name = 'TENSOR_"\u4e2d"_'.repeat(10);
  const [report] = open({ 'leaves.json': { [name]: { tiles: [{ shape: [8, 8], mem: 'UB' }], ops: [] } } });
  assert.equal(report.tasks.leaf.name, name);
});

test('a profile of another run is not paired', () => {
  const [report] = open({
    'program.json': sampleProgram(),
    'profile.json': [{ blockIdx: 0, coreType: 'AIC', tasks: [run(0, 0, 5)] }],
  });
  assert.deepEqual([report.measured, report.tasks.files], [undefined, ['program.json']]);
});

test('a swimlane alone gives times and edges, and its fake core is left out', () => {
  const origin = 1e12;
  const lane = (tid, name) => ({ ph: 'M', name: 'thread_name', pid: 1, tid, args: { name } });
  const task = (tid, taskId, start, dur, color) => ({
    ph: 'X',
    pid: 1,
    tid,
    ts: origin + start,
    dur,
    args: { taskId, color, 'event-hint': `leafHash:${taskId + 5}` },
  });
  const flow = (id, from, end, to, start) => [
    { ph: 's', id, pid: 1, tid: from, ts: origin + end - 0.0001 },
    { ph: 'f', id, pid: 1, tid: to, ts: origin + start },
  ];
  const traceEvents = [
    ...[lane(1000, 'Fake Core_0'), lane(1002, 'AIC_1'), lane(1050, 'AIV_25')],
    ...[task(1002, 0, 0, 4, 'matmul'), task(1000, 1, 50, 1, 'fake'), task(1051, 2, 5, 3, 'softmax')],
    ...flow(1, 1002, 4, 1000, 50),
    ...flow(2, 1000, 51, 1051, 5),
  ];
  const [report, timeline] = open({ 'merged_swimlane.json': { traceEvents } }, {}, { query: 'timeline' });
  assert.deepEqual([report.graph.tasks, report.graph.edges, report.measured.microseconds], [3, 2, 8]);
  assert.deepEqual(
    timeline.lanes.map(({ group }) => group),
    ['AIC 0', 'AIV 24'],
  );
  assert.deepEqual([timeline.labels, timeline.columns.cause[1]], [['matmul', 'softmax'], 0]);
  const [simulated] = open({ 'CostModelSimulationOutput/merged_swimlane.json': { traceEvents } });
  assert.equal(simulated.measured, undefined);
});

function assembled() {
  const path = scratch('leaf.o');
  assert.equal(pipescope(['asm', 'samples/add-single.s', '-o', path]).status, 0);
  return readFileSync(path);
}

test("PyPTO 3's tasks span cores, take their names from the map, and open their kernels", () => {
  const deps = {
    tasks: [
      { task_id: '8589934592', kernel_ids: [-1, 0, -1] },
      { task_id: '8589934593', kernel_ids: [1, 2, 2] },
    ],
    edges: [
      ['4294967296', '8589934592'],
      ['8589934592', '8589934593'],
      ['8589934592', '8589934593'],
    ].map(([pred, succ]) => ({ pred, succ })),
  };
  const records = {
    metadata: { clock_freq_hz: 1e8, core_types: ['aic', 'aiv', 'aiv'] },
    aicore_tasks: [
      [1, 8589934592, 1, 100, 200, 0],
      ...[0, 1, 2].map((core) => [core, 8589934593, 2, 300, 400 + core, 0]),
    ],
  };
  scratch('three/deps.json', JSON.stringify(deps));
  scratch('three/name_map.json', JSON.stringify({ callable_id_to_name: { 0: 'add', 1: 'fused_aic', 2: 'fused_aiv' } }));
  scratch('three/kernels/add.o', assembled());
  assert.deepEqual(sources(analyze([scratch('three')])), { kernel: 1, unknown: 1 });
  scratch('three/records.json', JSON.stringify(records));
  const [report, { rows }, timeline] = query([{ query: 'analyze' }, { query: 'task_table' }, { query: 'timeline' }], {
    files: [scratch('three')],
  });
  assert.deepEqual([report.graph.edges, report.graph.outside_edges, report.measured.microseconds], [1, 1, 3.02]);
  assert.deepEqual(
    rows.map(({ core }) => core),
    ['AIV', 'MIX'],
  );
  assert.deepEqual(timeline.labels.toSorted(), ['add', 'fused_aic', 'fused_aiv']);
  assert.equal(analyze([scratch('three'), '--subject', rows[0].opens.subject]).subject.kind, 'kernel');
});

test("an object file is paired by its source's hash or by its name, and gives the bin image its code", () => {
  const program = sampleProgram();
  program.functions.push({
    func_magicname: 'gated_layer_2',
    funcmagic: 2,
    graphtype: 1,
    hash: '777000777000777',
    root_func_magic: 3,
  });
  scratch('static/program.json', JSON.stringify(program));
  scratch('static/kernel_aicore/gated_layer_2_777000777000777_2_aiv.o', assembled());
  scratch('static/kernel_aicore/other_1_0_aiv.o', assembled());
  scratch('static/kernel_aicore/other_1_0_aiv.cpp', `#include "TileOpImpl.h"\n\n// funcHash: ${SCALE}\n`);
  const [report, { fields }] = query([{ query: 'analyze' }, { query: 'topo_image', image: 'bin', bytes: 100000 }], {
    files: [scratch('static')],
  });
  assert.deepEqual(sources(report), { kernel: 10, 'tile-ops': 12 });
  assert.deepEqual(
    fields.filter(({ name }) => name === 'Code').map(({ part }) => part),
    ['Program 0', 'Program 2'],
  );
  assert.equal(report.tasks.topo.programs_without_file, 1);
});

test('bad files are refused with their name and the cause', () => {
  const text = readFileSync(SAMPLE, 'utf8');
  const cases = [
    ['program.json', text.slice(0, 3000), /program.json: line \d+: the JSON is cut short/],
    [
      'program.json',
      text.replace('"opmagic": 10003', '"opmagic": oops'),
      /program.json: line 16, column \d+: this is not valid JSON/,
    ],
    ['program.json', 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 21600000\n', /Git LFS pointer/],
    ['dyn_topo.txt', dynTopo([{ id: 'x', hash: GATE }]), /dyn_topo.txt: line 2: "taskId" must be a whole number/],
    ['dyn_topo.txt', dynTopo([...CHAIN, CHAIN[1]]), /task 0 is listed twice/],
    ['dyn_topo.txt', dynTopo([]), /dyn_topo.txt holds no task/],
    ['program.json', `// saved by hand\n${text}`, /program.json: line 1, column 1: .* Take out the comment/],
    [
      'profile.json',
      JSON.stringify([{ blockIdx: 0, coreType: 'AIC', tasks: [run(3, 0, 1e11)] }]),
      /task 3 lasts longer than the limit of 10\^12 cycles/,
    ],
    ['topo.json', topoJson([-5]), /task 0: "execTime" must be from 0/],
    [
      'profile.json',
      JSON.stringify([{ blockIdx: 0, coreType: 'AIC', tasks: [run(3, 9, 2)] }]),
      /task 3 ends before it starts/,
    ],
  ];
  for (const [name, content, message] of cases)
    assert.match(refusal(['analyze', scratch(`bad/${name}`, content)]), message);
  assert.match(refusal(['analyze', SAMPLE, '--setup', '{"leaf": "5"}']), /no leaf "5": add the program.json/);
  assert.match(
    refusal(['analyze', SAMPLE, '--setup', '{"cube_cores": 0}']),
    /"cube_cores" must be a whole number from 1/,
  );
});

test('every real file opens by itself', needsShared, () => {
  const folder = shared('real/pypto');
  const paths = readdirSync(folder, { recursive: true }).filter((path) => /\/.*\.(json|txt|tsv)$/.test(path));
  assert.ok(paths.length >= 20);
  const requests = paths.flatMap((path) => [
    add(path, readFileSync(`${folder}/${path}`, 'utf8')),
    { query: 'analyze' },
    { query: 'leaf_table' },
    { query: 'remove_files' },
  ]);
  const answers = query(requests);
  paths.forEach((path, index) => {
    const [, report, leaves] = answers.slice(4 * index);
    assert.equal(report.subject?.kind, 'tasks', `${path}: ${report.error}`);
    assert.ok(leaves.total > 0, path);
    assert.deepEqual(
      report.findings.filter(({ severity }) => severity === 'error'),
      [],
      path,
    );
  });
});

test("real graphs give PyPTO's own images, and real leaves its times", needsShared, () => {
  const lines = (name) =>
    readFileSync(shared('vectors', name), 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const ask = (path, ...requests) =>
    query([{ query: 'analyze' }, ...requests], { files: [shared('real/pypto', path)] }).slice(1);
  const images = ['topo', 'ready'].map((image) => ({ query: 'topo_image', image, whole: true }));
  for (const [name, path] of [
    ['attention-post'],
    ['paged-attention'],
    ['llama', 'fixed-latency/llama.json'],
    ['large', 'fixed-latency/large.json'],
  ]) {
    const vector = lines('topo.jsonl').find((line) => line.name === `real-${name}`);
    assert.deepEqual(
      ask(path ?? name, ...images).map(({ hex }) => hex),
      [vector.topo_hex, vector.ready_hex],
      name,
    );
  }
  const real = lines('leaf.jsonl').filter(({ name, arch }) => name.includes('.json:') && arch === 'A2A3');
  const tables = new Map(
    [...new Set(real.map(({ name }) => name.split(':')[0]))].map((path) => [
      path,
      ask(path, { query: 'leaf_table' })[0].rows,
    ]),
  );
  assert.ok(real.length >= 10);
  for (const { name, total } of real) {
    const [path, leaf] = name.split(':');
    assert.equal(tables.get(path).find((row) => row.name === leaf).tile_op_cycles, total, name);
  }
});

test('a real PyPTO 3 run is measured, and q_proj opens its kernel', needsCorpus, () => {
  const files = [shared('real/pypto/pypto3-decode'), corpus('seetasu_PyPTO3')];
  const [report, leaves] = query([{ query: 'analyze' }, { query: 'leaf_table' }], { files });
  assert.deepEqual([report.graph.tasks, report.schedules[0].events, report.schedules[0].basis], [426, 579, 'measured']);
  assert.equal(leaves.rows.filter((leaf) => leaf.opens_kernel).length, 39);
  const kernel = analyze([
    ...files,
    '--subject',
    leaves.rows.find(({ name }) => name === 'q_proj').opens_kernel.subject,
  ]);
  const pipes = kernel.schedules[0].pipes.map(({ name }) => name);
  for (const pipe of ['MTE2', 'MTE1', 'CUBE', 'FIXP']) assert.ok(pipes.includes(pipe), `${pipe} among ${pipes}`);
});
