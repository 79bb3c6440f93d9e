import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, pipescope, query, refusal, scratch, shared } from './support/pipescope.mjs';

const SAMPLE = ['samples/fused.json', 'samples/fused.s'];

const explain = (...requests) =>
  query(
    requests.map((request) => ({
      query: 'fusion_explain',
      ...(typeof request === 'string' ? { options: request } : request),
    })),
  );
const changed = ({ options }) =>
  Object.fromEntries(options.filter((row) => row.value !== row.default).map((row) => [row.name, row.value]));
const codes = ({ warnings }) => warnings.map(({ code }) => code);
const reports = (files, ...setups) =>
  query(
    setups.map((fusion) => ({ query: 'analyze', setup: { fusion } })),
    { files },
  );
const kinds = (queue) => queue.map(({ kind }) => kind).join(' ');
const rules = ({ findings }) => findings.map(({ rule, severity }) => `${severity} ${rule}`);

let written = 0;
// Each kernel is [type, members].
function fusedFile(...kernels) {
  const aicore = kernels.map(([type, more], index) => ({
    func_name: `op${index}__kernel0`,
    blockDim: 8,
    sub_operator_kernel_type: `KERNEL_TYPE_${type}`,
    ...more,
  }));
  return scratch(
    `fused${written++}.json`,
    JSON.stringify({ kernelName: 'fused', SuperkernelInfo: { kernelList: { aicore } } }),
  );
}

test('every written form gives the same options', () => {
  const [dict] = explain('{"split_mode": 2, "dcci_disable_on_kernel": [".*"], "debug_sync_all": 1}');
  assert.deepEqual(changed(dict), { split_mode: '2', dcci_disable_on_kernel: '[".*"]', debug_sync_all: '1' });
  const others = explain(
    `model = torch.compile(model, backend="npugraph_ex", options={  # it's {not} code
      'static_kernel_compile': True, "super_kernel_optimize": flags.on(1, 2),
      'super_kernel_optimize_options': {'split_mode': 2, 'dcci_disable_on_kernel': [r'.*',],},
      'super_kernel_debug_options': dict(debug_sync_all=True)})`,
    'fast = {"split_mode": 2, "dcci_disable_on_kernel": (".*",)}\r\ndebug = {"debug_sync_all": 1}',
    '\ufeffsplit_mode=2:dcci_disable_on_kernel=.*:debug_sync_all=1',
    '[{"type": 1, "value": 2}, {"type": 3, "value": [".*"]}, {"type": 4, "value": 1}]',
    JSON.stringify({ streams: [], options: dict.vendor_json }),
    dict.text,
    `import os, torch\n'''It's a "model" {\n'''\nquote = r'\\''\noptions = ${dict.text}`,
  );
  for (const other of others) {
    assert.deepEqual(other.vendor_json, dict.vendor_json);
    assert.deepEqual(codes(other), [...(other.form === 'string' ? ['flattened'] : []), ...codes(dict)]);
  }
});

test("the compiled path's string is read bare, quoted or in its call", () => {
  const text = 'stream-fusion=1:compile-options=-g,-O2';
  for (const answer of explain(
    text,
    `"${text}"`,
    `with torchair.scope.super_kernel("sp1", '${text}'):\n  print("x=", x)`,
  ))
    assert.deepEqual([answer.path, answer.text], ['compiled', text]);
});

test('the first duplicate wins between dicts, as the last does within one', () => {
  const [between, within] = explain('{"split_mode": 9} {"split_mode": 2}', '{"split_mode": 3, "split_mode": 2}');
  assert.deepEqual([changed(between), codes(between)], [{}, ['out_of_range', 'duplicate']]);
  assert.deepEqual([changed(within), codes(within)], [{ split_mode: '2' }, ['repeated_key']]);
});

test('the known surprises are warned of', () => {
  const cases = [
    ['{"preload_code": 0}', 'preload_zero'],
    ['{"stream_fusion": 0}', 'stream_fusion_off'],
    ['{"split-mode": 2}', 'unknown_option'],
    ['{"dcci_after_kernel_end": ["Add*"]}', 'pattern'],
    ['{"dcci_after_kernel_end": ["GroupedMatmul"]}', 'whole_name'],
    ['{"debug_per_op_max_core_num": 1}', 'implied'],
    ['{"opt_extend_option": "a=1:"}', 'extend_empty_pair'],
    ['{"super_kernel_optimize": True, "split_mode": 2}', 'misplaced'],
    [{ options: '{"early_start": 1}', release: '2026-05' }, 'later_release'],
    ['dcci-after-kernel-end=.*', 'pattern'],
    ['debug-aic-num=4:debug-aiv-num=12', 'core_ratio'],
  ];
  assert.deepEqual(
    explain(...cases.map(([options]) => options)).map(codes),
    cases.map(([, code]) => [code]),
  );
});

test('the chip sets its switches', () => {
  const answers = explain({ chip: '950' }, { chip: 'Ascend350_355e' });
  assert.deepEqual(
    answers.map(({ vendor_json }) => vendor_json.inner_options.enable_simt_op_check.value),
    [1, 0],
  );
});

test('options that cannot be read get their position and the accepted forms', () => {
  const cases = [
    ['{\n  "split_mode": "2"}', 2, 17, /whole number from 1 to 4/],
    ['{"split_mode": 2 "early_start": 1}', 1, 18, /comma or }/],
    ['{"dcci_after_kernel_end": [".*"', 1, 27, /never closed/],
    ['stream-fusion=1:preload-code=1', 1, 30, /max, per-func, none/],
    ['stream-fusion=1:early_start=1', 1, 17, /spelt early-start/],
    ['faster please', 1, 1, /as a dict such as/],
    ['['.repeat(100000), 1, 100000, /never closed/],
  ];
  explain(...cases.map(([options]) => options)).forEach(({ line, column, error }, index) => {
    assert.deepEqual([line, column], cases[index].slice(1, 3), error);
    assert.match(error, cases[index][3]);
  });
});

test('a pattern that would make a backtracking matcher run for ever is answered', () => {
  const ask = (pattern, name) => ({ query: 'fusion_match', release: '2026-07', pattern, name });
  const [hard, huge] = query([
    ask(`${'a*'.repeat(500)}b`, 'a'.repeat(2000)),
    ask('.*'.repeat(50000), 'a'.repeat(100000)),
  ]);
  assert.equal(hard.matches, false);
  assert.equal(huge.failed, 'limit');
});

test('costs that add up past the limit are refused', () => {
  const [{ failed }] = reports([fusedFile(['AIV_ONLY', { blockDim: 65535 }])], { costs: { contention: 1e7 } });
  assert.equal(failed, 'limit');
});

test('a kernel that is called many times is matched once', () => {
  const file = fusedFile(...Array(2000).fill(['AIV_ONLY', { func_name: 'a'.repeat(2000) }]));
  const [{ fusion }] = reports([file], { options: { dcci_disable_on_kernel: ['a*'.repeat(5000)] } });
  assert.equal(fusion.counts.flushes, 0);
});

test('each pattern lists the open kernels that it matches', () => {
  const [{ options }] = query([{ query: 'fusion_explain', options: { dcci_after_kernel_end: ['a.*', 'gate'] } }], {
    files: ['samples/fused.s'],
  });
  const { entries } = options.find(({ name }) => name === 'dcci_after_kernel_end');
  assert.deepEqual(
    entries.map(({ matches }) => matches),
    [['add_residual', 'apply_gate'], []],
  );
});

test("the captured path's queues follow the vendor's order", () => {
  const file = fusedFile(['AIC_ONLY'], ['AIV_ONLY'], ['MIX_AIC_1_2'], ['MIX_AIC_1_2']);
  const [{ fusion }] = reports([file], {
    options: {
      dcci_disable_on_kernel: ['op[12]', 'op2.*', 'op3.*'],
      dcci_before_kernel_start: ['op1.*'],
      dcci_after_kernel_end: ['op3.*'],
    },
  });
  assert.equal(
    kinds(fusion.queues.cube),
    'preload kernel flush-after preload barrier signal wait kernel preload full-barrier kernel flush-after',
  );
  assert.equal(
    kinds(fusion.queues.vector),
    'preload wait flush-before kernel flush-after preload barrier signal kernel preload full-barrier kernel flush-after',
  );
});

test('times add up from the stated costs, and each cost can be changed', () => {
  const costs = { launch_gap: 1, flush: 3, barrier: 0.5, preload: 0, unknown_kernel: 20 };
  const file = fusedFile(['AIV_ONLY'], ['AIV_ONLY']);
  const [plain, flushed, given, missed] = reports(
    [file],
    { costs },
    { costs, options: 'dcci-before-kernel-start=Op1' },
    { costs, kernels: [{ microseconds: 5 }] },
    { costs: { ...costs, miss: 2, contention: 1 }, options: 'preload-code=none:split-mode=2' },
  ).map(({ fusion }) => [fusion.fused_microseconds, fusion.separate_microseconds]);
  assert.deepEqual(
    [plain, flushed, given, missed],
    [
      [40.5, 41],
      [43.5, 41],
      [25.5, 26],
      [40.5 + 2 * (2 + 3), 41 + 2 * (2 + 7)],
    ],
  );
});

test('streams overlap on different cores, unless barriers are full; reordering finds the overlap', () => {
  const file = fusedFile(['AIC_ONLY', { streamid: 0 }], ['AIV_ONLY', { streamid: 1 }]);
  const [overlapped, synced] = reports([file], {}, { options: 'debug-sync-all=1' }).map(({ run }) => run.microseconds);
  assert.ok(overlapped < 11 && synced > 20);
  const late = fusedFile(['AIC_ONLY'], ['MIX_AIC_1_1'], ['AIV_ONLY', { streamid: 1 }]);
  const [listed, reordered] = reports(
    [late],
    ...[0, 1].map((on) => ({ options: { auto_op_parallel: on }, costs: { flush: 0 } })),
  );
  assert.ok(listed.run.microseconds > 30 && reordered.run.microseconds < 21);
});

test('a signal that a later one implies is removed', () => {
  const file = fusedFile(
    ['AIC_ONLY', { send_event_list: [1] }],
    ['AIV_ONLY', { streamid: 1, recv_event_list: [2] }],
    ['AIC_ONLY', { send_event_list: [2] }],
    ['AIV_ONLY', { streamid: 1, recv_event_list: [1] }],
  );
  const [{ fusion, run }] = reports([file], {});
  assert.deepEqual([run.outcome, fusion.counts.signals], ['ends', 1]);
  const [, second] = fusion.queues.cube.filter(({ kind }) => kind === 'kernel');
  assert.ok(fusion.queues.vector.find(({ kind }) => kind === 'kernel').start > second.end);
});

test('the hang conditions are found', () => {
  const review = (file, fusion = {}) => rules(reports([file], fusion)[0]);
  const narrow = fusedFile(['AIV_ONLY'], ['AIV_ONLY', { blockDim: 2, sub_op_with_sync_all: true }]);
  assert.deepEqual(review(narrow), ['error fusion-sync-all']);
  assert.deepEqual(review(narrow, { options: 'feed-sync-all=1' }), []);
  assert.deepEqual(review(fusedFile(['AIV_ONLY'], ['AIV_ONLY', { blockDim: 2 }])), ['advice fusion-sync-all']);
  assert.deepEqual(review(fusedFile(['MIX_AIC_1_1'], ['MIX_AIC_1_2'])), ['warning fusion-core-ratio']);
  assert.deepEqual(review(fusedFile(['AIV_ONLY', { recv_event_list: [7] }])), ['warning fusion-outside-event']);
  const cycle = fusedFile(['AIV_ONLY', { recv_event_list: [7] }], ['AIV_ONLY', { streamid: 1, send_event_list: [7] }]);
  assert.deepEqual(review(cycle, { options: 'stream-fusion=0' }), ['error deadlock', 'error fusion-streams']);
  const [hung, { columns }] = query(
    [{ query: 'analyze', setup: { fusion: { options: 'stream-fusion=0' } } }, { query: 'timeline' }],
    { files: [cycle] },
  );
  assert.equal(hung.schedules[0].cycles, Math.max(...columns.start), 'a hang lasts until its last wait starts');
});

test('a clock or edits that a fused kernel or a task graph does not use are named', () => {
  for (const files of [SAMPLE, ['samples/task-graph/program.json']]) {
    const setups = [{}, { mhz: 1000 }, { edits: { blocks: 2 } }];
    const answers = query(
      setups.map((setup) => ({ query: 'analyze', setup })),
      { files },
    );
    const isNamed = answers.map(({ incomplete }) => incomplete.some((gap) => /were not used here/.test(gap)));
    assert.deepEqual(isNamed, [false, true, true], files[0]);
  }
});

test("open kernels are fused in order, with the model's times and the barriers in their code", () => {
  const meeting = scratch(
    'meet.s',
    '.chip Ascend910B3\n.blocks 4\n.kernel meet, vector\n cross_set MTE3, 14, mode=0\n cross_wait 14\n END\n',
  );
  const report = JSON.parse(pipescope(['superkernel', 'samples/add-double.s', meeting, '--json']).stdout);
  const alone = JSON.parse(pipescope(['analyze', 'samples/add-double.s', '--json']).stdout);
  assert.deepEqual(
    report.fusion.kernels.map(({ name, basis }) => [name, basis]),
    [
      ['add_double', 'modelled'],
      ['meet', 'modelled'],
    ],
  );
  assert.ok(Math.abs(report.fusion.kernels[0].microseconds - alone.run.microseconds) < 0.01);
  assert.deepEqual(rules(report), ['error fusion-sync-all']);
});

test('a dumped task queue is drawn as it is, until options are given', () => {
  const task = (type, nodeIndex, args = 0, more = {}) => ({
    type,
    nodeIndex,
    args: `0x${args.toString(16)}`,
    numBlocks: 8,
    ...more,
  });
  const queue = (...taskInfos) => ({ taskQue: { taskInfos } });
  const taskQueues = {
    aic: queue(task('PRELOAD', 0, 3), task('FUNC', 0, 0, { debugOptions: 32 }), task('SYNC', 0, 1), task('SYNC', 0, 3)),
    aiv: queue(task('SYNC', 2, 5), task('FUNC', 2, 0, { debugOptions: 4 + 1 }), task('EVENT_NOTIFY', 3, 0x1000)),
  };
  const file = scratch('sk_task_queue.json', JSON.stringify({ version: '1.0', scopes: [{ scopeId: 5, taskQueues }] }));
  const [dumped, rebuilt] = reports([file], {}, { options: { dcci_disable_on_kernel: ['.*'] } });
  assert.equal(kinds(dumped.fusion.queues.cube), 'preload kernel flush-after barrier signal');
  assert.equal(kinds(dumped.fusion.queues.vector), 'wait flush-before kernel event-notify');
  assert.equal(dumped.fusion.counts.preloaded_bytes, 3 * 2048);
  assert.deepEqual([kinds(rebuilt.fusion.queues.vector), rebuilt.fusion.counts.flushes], ['preload wait kernel', 0]);
});

test('the first form of the dump has no scopes, and a kernel flushes after its call unless that is off', () => {
  const taskInfos = [0, 1, 1 + 8].map((debugOptions, nodeIndex) => ({ type: 'FUNC', nodeIndex, debugOptions }));
  const dump = { version: '1.0', kernelType: 'AIV_ONLY', taskQueues: { aic: {}, aiv: { taskQue: { taskInfos } } } };
  const [{ fusion }] = reports([scratch('sk_task_queue.json', JSON.stringify(dump))], {});
  assert.deepEqual(
    fusion.kernels.map(({ name }) => name),
    ['node_0', 'node_1', 'node_2'],
  );
  assert.equal(kinds(fusion.queues.vector), 'kernel flush-after kernel kernel flush-after');
});

test('a long scope is folded, and a stretch of it opens', () => {
  const file = fusedFile(...Array.from({ length: 1000 }, () => ['AIV_ONLY']));
  const [, folded, opened] = query(
    [
      { query: 'analyze' },
      { query: 'graph', graph: 'sub-kernels' },
      { query: 'graph', graph: 'sub-kernels', open: ['stretch:40'] },
    ],
    { files: [file] },
  );
  assert.deepEqual([folded.nodes.length, opened.nodes.length], [25, 24 + 40]);
});

test('a damaged file is refused by name', () => {
  assert.match(refusal(['analyze', fusedFile(['QUANTUM'])]), /fused\d+\.json: sub-kernel 1: "KERNEL_TYPE_QUANTUM"/);
  assert.match(refusal(['analyze', fusedFile()]), /lists no sub-kernel/);
  assert.match(refusal(['superkernel', ...SAMPLE, '--cost', 'flsh=1']), /"flsh".*flush/);
});

function opensAsGraphAndQueues(files) {
  const analyse = (options) => ({ query: 'analyze', setup: { fusion: { options } } });
  const [plain, kernels, queues, flushed] = query(
    [
      analyse(''),
      { query: 'graph', graph: 'sub-kernels' },
      { query: 'graph', graph: 'queues' },
      analyse('debug-dcci-all=1'),
    ],
    { files },
  );
  assert.equal(plain.run.outcome, 'ends', files[0]);
  assert.deepEqual(
    plain.schedules.map(({ id }) => id),
    ['fused', 'separate'],
  );
  assert.equal(kernels.nodes.filter(({ id }) => id.startsWith('kernel:')).length, plain.fusion.kernels.length);
  assert.equal(queues.nodes.length, plain.fusion.queues.cube.length + plain.fusion.queues.vector.length);
  assert.ok(plain.fusion.counts.flushes === 0 && flushed.run.cycles > plain.run.cycles, files[0]);
  return plain;
}

test('the sample opens as graphs and queues, with modelled times', () => {
  assert.ok(opensAsGraphAndQueues(SAMPLE).fusion.kernels.every(({ basis }) => basis === 'modelled'));
  assert.match(pipescope(['superkernel', ...SAMPLE]).stdout, /fusing saves[^]*Cube queue[^]*wait for vector/);
});

test("each of the vendor's fused kernels opens, and a flush option changes its timeline", needsShared, () => {
  const names = readdirSync(shared('real/superkernel/fused'));
  assert.equal(names.length, 10);
  for (const name of names) opensAsGraphAndQueues([shared('real/superkernel/fused', name)]);
});

test('among kernels of one name, a launch goes to the file that it is named after', () => {
  const kernel = (name) =>
    scratch(`${name}.s`, `.chip Ascend910B3\n.kernel same, vector\n let id = BLOCKID + ${name.length}\n END\n`);
  const objects = ['a', 'bb'].map((name) => {
    assert.equal(pipescope(['asm', kernel(name), '-o', scratch(`${name}.o`)]).status, 0);
    return scratch(`${name}.o`);
  });
  const launch = scratch('bb.launch.json', JSON.stringify({ version: 1, kernel: 'same', blocks: 7, args: [] }));
  const { fusion } = JSON.parse(pipescope(['superkernel', ...objects, launch, '--json']).stdout);
  assert.deepEqual(
    fusion.kernels.map(({ blocks }) => blocks === 7),
    [false, true],
  );
});
