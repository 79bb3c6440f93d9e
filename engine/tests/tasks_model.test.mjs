// Tile-op costs, caches, schedules and findings of task graphs, on inputs small enough to work out by hand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query, scratch } from './support/pipescope.mjs';
import { dynTopo, layeredTasks, PROJECT, SAMPLE, sampleProgram, SCALE, topoJson } from './support/pypto.mjs';

const ask = (files, setup, ...requests) => query([{ query: 'analyze', setup }, ...requests], { files });
const topo = (...tasks) => [scratch('topo.json', topoJson(...tasks))];
const rules = (report) => report.findings.filter(({ severity }) => severity !== 'advice').map(({ rule }) => rule);
const NO_OVERHEAD = { scheduler: 'none' };

function changedSample(change) {
  const program = sampleProgram();
  change(...program.functions);
  return [scratch('program.json', JSON.stringify(program))];
}

test('each entry point, with the quirks that distort its result', () => {
  const cases = [
    [{ op: 'ADD' }, 353],
    [{ op: 'ADD', arch: 'A5' }, 236],
    [{ op: 'ABS', entry: 'PostSimulateForPass' }, 265],
    [{ op: 'ADD', entry: 'Simulate' }, 265],
    [{ op: 'UB_ADD', entry: 'SimulateForPass', dtype: 'FP16' }, 137, 'missing-latency'],
    [{ op: 'ADD', entry: 'GetCyclesForPass' }, 236],
    [{ op: 'ADD', entry: 'GetCyclesForPass', platform: 'ASCEND_950DT_9572' }, 353, 'wrong-architecture'],
    [{ op: 'ADD', shapes: [[8192]] }, 38, 'flat-operand'],
    [{ op: 'MAXIMUM' }, 40466, 'maximum-slope'],
    [{ op: 'SUB', arch: 'A5' }, 1111, 'sub-slope'],
    [{ op: 'COPY_IN', dtype: 'FP16' }, 1577],
    [{ op: 'UB_COPY_IN', dtype: 'FP16' }, 177, 'no-load-latency'],
    [
      {
        op: 'ROWSUM_SINGLE',
        shapes: [
          [64, 128],
          [64, 1],
        ],
      },
      11,
      'smallest-operand',
    ],
    [{ op: 'ABS', dtype: 'INT8', shapes: [[1, 511]] }, 11, 'rounds-down'],
    [{ op: 'ABS', shapes: [[32768, 24576]] }, -8388599, 'wraps'],
  ];
  const answers = query(
    cases.map(([request]) => ({ query: 'tile_op_cycles', dtype: 'FP32', shapes: [[64, 128]], ...request })),
  );
  cases.forEach(([request, ...expected], index) => {
    const { cycles, quirks } = answers[index];
    assert.deepEqual([cycles, ...quirks.map(({ name }) => name)], expected, JSON.stringify(request));
  });
});

const tileOps = (requests) =>
  query(
    requests.map((request) => ({ query: 'tile_op_cycles', op: 'ADD', dtype: 'FP32', shapes: '64x128', ...request })),
  );

test("an operation's shapes read the same however they are typed, or are refused", () => {
  const typed = (...texts) => tileOps(texts.map((shapes) => ({ shapes })));
  const pairs = typed(
    '64x128; 64x128',
    '64x128, 64x128',
    '64 X 128 64 * 128',
    '64×128，64×128',
    '64,128 64,128',
    '64 128\r\n64, 128',
    '[[64, 128], [64, 128]]',
    '(64, 128) -> (64, 128,)',
  );
  for (const { cycles, operands } of pairs) assert.deepEqual([cycles, ...operands], [353, '[64, 128]', '[64, 128]']);
  assert.deepEqual(typed('2, -1, 128; 8')[0].operands, ['[2, -1, 128]', '[8]']);
  for (const { error } of typed('8x16,384', '4,096', '64x', '64x; 8', '6.4x8', '64-8', 'large'))
    assert.match(error, /cannot read the shapes/);
  assert.match(typed('99999999999999999999x2')[0].error, /fits 32 bits/);
});

test('a name that PyPTO costs without knowing it gets a warning', () => {
  const on = (platform) => ({ entry: 'GetCyclesForPass', platform });
  const warnings = (...requests) => tileOps(requests).map((answer) => answer.warnings.join());
  const known = [on('ASCEND_910B2'), on('ASCEND_950PR_9579'), on(''), { op: 'UB_ADD' }, { platform: 'unused' }];
  assert.equal(warnings(...known).join(''), '');
  const [banana, older, lower] = warnings(on('banana'), on('ASCEND_310P3'), { op: 'add' });
  assert.match(banana, /"banana" is no known .* as A2A3/);
  assert.match(older, /as A2A3/);
  assert.match(lower, /does not list the opcode "add".*Did you mean ADD\?/);
  assert.equal(tileOps([{ dtype: 'FP33' }])[0].error, 'dtype');
});

test('a leaf runs in order of readiness; an unknown opcode is counted, and a cycle is a deadlock', () => {
  const tiles = ['DEVICE_DDR', 'UB', 'UB', 'DEVICE_DDR'].map((mem, id) => ({
    id,
    shape: [32, 64],
    dtype: 'FP32',
    mem,
  }));
  const leaf = (...ops) => ({
    query: 'leaf',
    tiles,
    ops: ops.map(([op, from, to], id) => ({ id, op, in: [from], out: [to] })),
  });
  const [plain, unknown, cyclic] = query([
    leaf(['COPY_IN', 0, 1], ['COPY_OUT', 2, 3], ['BAR.V', 1, 1], ['MULS', 1, 2]),
    leaf(['COPY_IN', 0, 1], ['ERF', 1, 2]),
    leaf(['ABS', 1, 2], ['ABS', 2, 1]),
  ]);
  assert.deepEqual(plain.timeline, [
    [0, 'MTE_IN', 1491, 4, 1495],
    [1, 'MTE_OUT', 412, 1561, 1973],
    [3, 'VECTOR_ALU', 62, 1497, 1559],
  ]);
  assert.deepEqual([plain.core, plain.total, unknown.unknown_ops, cyclic.error], ['AIV', 1974, 1, 'deadlock']);
});

test('the images of a merged fan, word by word', () => {
  const words = (hex) => [...new BigInt64Array(new Uint8Array(Buffer.from(hex, 'hex')).buffer)].map(Number);
  const source = { core: 1, psg: 5, ready: 0, succ: [2, 3] };
  const sink = { core: 0, psg: 6, ready: -2, succ: [] };
  const [answer, refused] = query([
    { query: 'topo_cache', threshold: 2, tasks: [source, source, sink, sink], ready_ids: { aic: [1, 0] } },
    { query: 'topo_cache', tasks: [sink] },
  ]);
  const records = [
    [1, 0, 5, 0, 1, 4],
    [1, 0, 5, 0, 1, 4],
    [0, 0, 6, -2, 0],
    [0, 0, 6, -2, 0],
    [5, 0, 0xffffffff, -2, 2, 2, 3],
  ];
  assert.deepEqual(words(answer.topo_hex), [288, 48, 96, 144, 184, 224, ...records.flat(), 0, 0]);
  assert.deepEqual(words(answer.ready_hex), [32, 1, 1, 0, 1]);
  assert.equal(refused.error, 'no_ready');
});

test('the threshold decides what is merged, and the fields cover the image', () => {
  const [report, image, graph] = ask(
    [SAMPLE],
    {},
    { query: 'topo_image', bytes: 10000 },
    { query: 'graph', graph: 'merged' },
  );
  const { pure, mixed, edges_saved: saved } = report.tasks.topo;
  assert.deepEqual([pure, mixed, saved, graph.nodes.length, graph.edges.length], [1, 0, 32, 23, 28]);
  assert.equal(
    image.fields.reduce((end, { offset, size }) => (offset === end ? end + size : NaN), 0),
    image.size,
  );
  assert.equal(image.fields.find(({ offset }) => offset === image.first_virtual_offset).value, '5 (VIRTUAL_PURE)');
  assert.equal(ask([SAMPLE], { merge_threshold: 13 })[0].tasks.topo.pure, 0);
  const [reordered] = ask(changedSample((root) => root.topo.entrys[0].out_graph.reverse()));
  assert.deepEqual(
    [reordered.tasks.topo.mixed, reordered.tasks.topo.edges_after, reordered.tasks.topo.edges_if_sorted],
    [2, 40, 28],
  );
});

test('with no overhead, time is set by dependencies and free cores', () => {
  const diamond = topo([100, 1, 2], [300, 3], [200, 3], [50]);
  const [wide] = ask(diamond, NO_OVERHEAD);
  assert.equal(wide.run.cycles, 450);
  assert.deepEqual(
    wide.tasks.speed_ups.map(({ leaf, gain_cycles: gain }) => [leaf, gain]),
    [
      ['leaf1', 100],
      ['leaf0', 50],
      ['leaf3', 25],
    ],
  );
  const [narrow, { columns, reasons }] = ask(diamond, { ...NO_OVERHEAD, vector_cores: 1 }, { query: 'timeline' });
  assert.deepEqual([narrow.run.cycles, narrow.tasks.use.waiting_cycles], [650, 300]);
  assert.deepEqual(
    columns.reason.map((reason) => reasons[reason].name),
    ['none', 'dependency', 'core-busy', 'dependency'],
  );
});

test('overhead is a setting, and the chip sets the cores and the fits', () => {
  const [single] = ask(topo([1000]), {});
  assert.deepEqual(
    [single.run.cycles, single.tasks.span_cycles, single.tasks.cycles_without_overhead],
    [6505, 1000, 1000],
  );
  const scheduler = { count: 1, setup_cycles: 7, poll_cycles: 0, edge_cycles: 30, dispatch_cycles: 5 };
  assert.equal(ask(topo([100, 1], [100]), { scheduler })[0].run.cycles, 7 + 5 + 100 + 30 + 5 + 100);
  const { architecture, settings } = ask([SAMPLE], { chip: 'Ascend950PR_9579' })[0].tasks;
  assert.deepEqual([architecture, settings.cube_cores, settings.vector_cores], ['A5', 28, 56]);
});

test('a very long task costs no more to place than a short one', () => {
  assert.ok(ask(topo([1e12, 1], [1e12]), {})[0].run.cycles < 2e12 + 20000);
  const fan = Array.from({ length: 100 }, (_, index) => index + 1);
  const [slow] = ask(topo([5, ...fan], ...fan.map(() => [5])), { scheduler: { poll_cycles: 0, edge_cycles: 1e9 } });
  assert.equal(Math.round(slow.run.cycles / 1e9), 100);
});

test('a batch starts when the one before has finished, and a hub takes no time', () => {
  const tasks = [
    { id: 0, hash: SCALE, batch: 5 },
    { id: 0, hash: '0', successors: [1] },
    { id: 1, hash: PROJECT },
  ];
  const [report, { rows }] = ask([scratch('dyn_topo.txt', dynTopo(tasks)), SAMPLE], NO_OVERHEAD, {
    query: 'task_table',
    sort: 'file',
  });
  assert.deepEqual(
    rows.map(({ id, start }) => [id, start]),
    [
      ['5:0', rows[2].cycles],
      ['0', 0],
      ['1', 0],
    ],
  );
  assert.equal(report.graph.batches, 2);
});

test('a cycle is named, drawn first, and leaves the rest on the timeline', () => {
  const [report, graph] = ask(
    topo([10, 1], [10, 2], [10, 3], [10, 1, 4], [10]),
    {},
    { query: 'graph', graph: 'cycle' },
  );
  assert.deepEqual(
    [report.run.outcome, report.graphs[0].id, report.findings[0].events.length],
    ['deadlock', 'cycle', 3],
  );
  assert.match(report.findings[0].message, /1 → 2 → 3 → 1.*never start: 4/);
  assert.deepEqual(
    graph.edges.map(({ faulty }) => faulty),
    [true, true, true],
  );
  assert.equal(ask(topo([10, 0]), {})[0].run.outcome, 'deadlock');
});

test('what PyPTO does not check is found', () => {
  const cases = [
    [() => {}, []],
    [(root) => (root.topo.entrys[4].ready_state = -5), ['ready-count'], /Task 4 .* never start/],
    [(root) => (root.topo.entrys[4].ready_state = -3), ['ready-count'], /before its inputs/],
    [(root) => root.topo.entrys[21].out_graph.push(22), ['successor-out-of-range'], /Task 21 names 22/],
    [(root) => root.aiv_ready_subgraph_ids.pop(), ['ready-list'], /Task 3 has no predecessor/],
    [(root) => root.aiv_ready_subgraph_ids.push(16), ['ready-list'], /Task 16 is listed/],
    [(root) => (root.topo.entrys[1].ext_params = [9]), ['lost-parameters'], /task 1 /],
    [(root, scale) => (scale.operations[2].opcode = 'MAXIMUM'), ['tile-op-quirk'], /MAXIMUM in scale/],
    [(root, scale) => (scale.operations[2].ioperands = [5]), ['leaf-cycle'], /scale/],
  ];
  for (const [change, expected, message] of cases) {
    const [report] = ask(changedSample(change), {});
    assert.deepEqual(rules(report), expected);
    if (message) assert.match(report.findings[0].message, message);
  }
});

test('a task opens its leaf, which has pipes, an op graph and a critical path', () => {
  const [, event] = ask([SAMPLE], {}, { query: 'event', event: 0 });
  assert.deepEqual(event.opens, { leaf: PROJECT });
  const [leaf, graph] = ask([SAMPLE], event.opens, { query: 'graph', graph: 'ops' });
  assert.equal(leaf.run.cycles, event.end - event.start);
  assert.deepEqual(
    leaf.schedules[0].pipes.map(({ name }) => name),
    ['MTE2', 'MTE1', 'CUBE', 'MTE3'],
  );
  assert.deepEqual([graph.nodes.length, graph.edges.length, leaf.run.bound.pipe], [11, 10, 'MTE2']);
  assert.ok(graph.nodes.at(-1).critical);
});

test('a large graph is folded, and opens level by level down to a task', () => {
  const files = [scratch('dyn_topo.txt', dynTopo(layeredTasks(8000))), SAMPLE];
  const open = [];
  for (;;) {
    const [, { nodes }] = ask(files, {}, { query: 'graph', graph: 'tasks', open });
    assert.ok(nodes.length < 300);
    assert.equal(
      nodes.reduce((sum, { count = 1 }) => sum + count, 0),
      8000,
    );
    if (!nodes[0].folded) break;
    open.push(nodes[0].id);
  }
  assert.ok(open.length >= 1 && open.length <= 3);
});

test('the task table filters, sorts and pages', () => {
  const table = (request) => ({ query: 'task_table', ...request });
  const [, gates, longest, critical] = ask(
    [SAMPLE],
    {},
    table({ filter: 'GATE', sort: 'file', first: 4 }),
    table({ sort: 'cycles', count: 1 }),
    table({ critical: true }),
  );
  assert.deepEqual([gates.total, gates.rows.map(({ id }) => id)], [6, ['20', '21']]);
  assert.equal(longest.rows[0].label, 'project');
  assert.deepEqual(
    critical.rows.map(({ label }) => label),
    ['scale', 'project', 'gate'],
  );
});
