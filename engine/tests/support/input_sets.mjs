// A small example of every kind of input file, in sets that can each be analysed: { path: content }.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';
import { TILELANG, TRITON, tritonKernel } from './caches.mjs';
import { debugKernel, SOURCE } from './debug_kernel.mjs';
import { bytes, deviceElf, sectionOf, u16 } from './elf.mjs';
import { query, root, scratch } from './pipescope.mjs';
import { basicInfo, EXECUTIONS, logText, PIPE_TABLE, viewerBlock } from './profiles.mjs';
import { dynTopo, GATE, PROJECT, sampleProgram, SCALE, topoJson } from './pypto.mjs';
import { zip } from './zip.mjs';

const json = JSON.stringify;

// With one block, so that it is quick.
export const sample = (name) => readFileSync(join(root, 'samples', name), 'utf8').replace(/^\.blocks.*/m, '.blocks 1');

export const LAUNCH = {
  version: 1,
  kernel: 'add',
  chip: 'Ascend910B3',
  blocks: 1,
  l2: 'warm',
  mhz: 1800,
  busy_cores: { cube: 0, vector: 2.5 },
  args: [
    { buffer: 'x' },
    { buffer: 'y', hex: '00ff' },
    { buffer: 'z', fields: [{ u32: 7 }, { f32: 0.5, assumed: true }, { buffer: 'x' }] },
    { i64: '-9007199254740993' },
    { hex: '0102' },
  ],
};

export const LEAF = {
  arch: 'A2A3',
  tiles: [1, 2].map((id) => ({ id, shape: [32, 64], dtype: 'FP32', mem: 'UB' })),
  ops: [
    { id: 7, op: 'VEC_DUP', in: [], out: [1] },
    { id: 8, op: 'ADDS', in: [1], out: [2] },
  ],
};

function kernelSets() {
  const { path, plain } = debugKernel({ builds: ['optimised'] });
  const code = sectionOf(readFileSync(plain), '.text');
  const elf = (relocatable) =>
    deviceElf({ code, functions: [{ name: 'add', address: 0, size: code.length }], relocatable });
  const [, { lines }] = query([{ query: 'analyze' }, { query: 'code' }], { files: [plain], builds: ['optimised'] });
  const branches = [{ address: lines.findLast(({ target }) => target).address, taken: false }];
  const [kernel, launch] = [elf(false), json({ ...LAUNCH, branches })];
  const tensor = { index: 0, name: 'x', dtype: 'float32', format: 'ND', shape: [-2] };
  const companion = {
    binFileName: 'add',
    kernelName: 'add',
    blockDim: 1,
    supportInfo: { inputs: [tensor], outputs: [tensor] },
  };
  const parameters = ['input', 'input', 'output'].map((type, index) => ({
    param_type: type,
    type: 'float32',
    shape: [8],
    name: `p${index}`,
  }));
  const tar = spawnSync('tar', [
    '-c',
    '-b1',
    '--format=pax',
    '-C',
    dirname(scratch('set/add.o', kernel)),
    'add.o',
  ]).stdout;
  const withLaunch = (files) => ({ ...files, 'launch.json': launch });
  return {
    kernel: withLaunch({ 'add.o': kernel }),
    companion: { 'add.o': kernel, 'add.json': json(companion) },
    triton: { 'double.npubin': tritonKernel(), ...TRITON },
    tilelang: { 'kernel.o': tritonKernel(), ...TILELANG },
    msprof: {
      'add.o': kernel,
      'op.json': json({ kernel_name: 'add', blockdim: 1, test_cases: [{ param_desc: parameters }] }),
    },
    relocatable: withLaunch({ 'add.o': elf(true) }),
    debug: withLaunch({ 'add.o': readFileSync(path), 'add.cpp': SOURCE }),
    host: withLaunch({ 'libadd.so': bytes(elf(false).fill(u16(62), 18, 20), kernel) }),
    zip: {
      'add.zip': zip([
        ['add.o', kernel, { method: 0 }],
        ['launch.json', Buffer.from(launch)],
      ]),
    },
    tar: withLaunch({ 'add.tar': tar }),
    gzip: withLaunch({ 'add.tar.gz': gzipSync(tar) }),
    utf16: { 'add.o': kernel, 'launch.json': Buffer.from(`\ufeff${launch}\r\n`, 'utf16le') },
    board: withLaunch({ 'add.o': kernel, 'PipeUtilization.csv': PIPE_TABLE, 'OpBasicInfo.csv': basicInfo('add') }),
    ...Object.fromEntries(
      ['add-double', 'add-950', 'matmul', 'mixed'].map((name) => [name, { [`${name}.s`]: sample(`${name}.s`) }]),
    ),
  };
}

function measuredSets() {
  const detail = 'PIPE:MTE2,TRIGGERPIPE:VEC,FLAGID:0,';
  const traceEvents = [
    { ph: 'M', name: 'process_name', pid: 60, args: { name: 'MTE2' } },
    { ph: 'X', name: 'MOV_OUT_TO_UB', pid: 60, tid: 1, ts: 1, dur: 0.5, args: { pc_addr: '0x10400004' } },
    { ph: 'X', name: 'SET_FLAG', pid: 60, tid: 2, ts: 1.5, dur: 0.001, args: { detail } },
    ...['B', 's', 'E', 'f'].map((ph, index) => ({ ph, name: 'step', id: 1, pid: 1, tid: 1, ts: 2 + index })),
  ];
  const trace = json({ profilingType: 'op', traceEvents });
  const info = {
    name: 'k',
    cur_freq: '1800',
    block_dim: '1',
    block_detail: { row: [{ value: ['0', 'vector', '10'] }] },
  };
  const pipes = { table_name: 'Pipe', header_name: ['', 'cycle'], row: [{ name: 'MTE2', value: ['7000'] }] };
  const tables = { table_per_block: [{ block_id: '0', table_op_type: 'vector', table_detail: [pipes] }] };
  return {
    logs: {
      'core0.veccore0.instr_popped_log.dump': logText(EXECUTIONS, 0),
      'core0.veccore0.instr_log.dump': logText(EXECUTIONS, 1),
    },
    trace: { 'trace.json': trace },
    viewer: {
      'visualize_data.bin': Buffer.concat([viewerBlock(5, info), viewerBlock(9, tables), viewerBlock(2, trace)]),
    },
    tables: {
      'op_summary.csv':
        'Op Name,Task Type,Task Duration(us),Block Dim,aicore_time(us),total_cycles,mac_ratio\n"mm",AI_CORE,9,4,8,36000,0.5\n',
      'x_instr_exe.csv': 'instr,addr,pipe,cycles,detail\nVADD,0x10,VECTOR,5,\n',
    },
  };
}

function taskSets() {
  const chain = [SCALE, PROJECT, GATE].map((hash, id) => ({ id, hash, successors: id < 2 ? [id + 1] : [] }));
  const profile = chain.map(({ id }) => ({
    blockIdx: id,
    coreType: id === 1 ? 'AIC' : 'AIV',
    tasks: [{ taskId: id, execStart: 200 * id, execEnd: 200 * id + 100 }],
  }));
  const swimlane = [0, 1].flatMap((id) => [
    { ph: 'M', name: 'thread_name', pid: 1, tid: 1000 + 2 * id, args: { name: `AIC_${id}` } },
    {
      ph: 'X',
      pid: 1,
      tid: 1000 + 2 * id,
      ts: 5 * id,
      dur: 4,
      args: { taskId: id, color: 'leaf', 'event-hint': 'leafHash:5' },
    },
    { ph: id ? 'f' : 's', id: 1, pid: 1, tid: 1000 + 2 * id, ts: 3.9 + 1.1 * id },
  ]);
  const tasks = [
    { task_id: '1', kernel_ids: [-1, 0, -1] },
    { task_id: '2', kernel_ids: [1, -1, -1] },
  ];
  const records = [
    [1, 1, 1, 100, 200, 0],
    [0, 2, 2, 300, 400, 0],
  ];
  return {
    program: { 'program.json': json(sampleProgram()) },
    leaf: { 'leaf.json': json({ [SCALE]: LEAF }) },
    topo: { 'topo.json': topoJson([100, 1, 2], [200, 3], [300, 3], [50]) },
    'dyn-topo': {
      'dyn_topo.txt': dynTopo(chain),
      'tilefwk_L1_prof_data.json': json(profile),
      'times.csv': `leaf_hash,mean_us\n${SCALE},1.5\n`,
    },
    swimlane: { 'merged_swimlane.json': json({ traceEvents: swimlane }) },
    deps: {
      'deps.json': json({ tasks, edges: [{ pred: '1', succ: '2' }] }),
      'name_map.json': json({ callable_id_to_name: { 0: 'add', 1: 'matmul' } }),
      'records.json': json({ metadata: { clock_freq_hz: 1e8, core_types: ['aic', 'aiv'] }, aicore_tasks: records }),
    },
  };
}

function fusionSets() {
  const queue = (...types) => ({
    taskQue: { taskInfos: types.map((type) => ({ type, nodeIndex: 0, args: '0x1', numBlocks: 8, debugOptions: 4 })) },
  });
  const taskQueues = { aic: queue('PRELOAD', 'FUNC', 'SYNC'), aiv: queue('SYNC', 'FUNC', 'EVENT_NOTIFY') };
  return {
    fused: { 'fused.json': json(JSON.parse(sample('fused.json'))), 'fused.s': sample('fused.s') },
    queues: {
      'sk_task_queue.json': json({ version: '1.0', scopes: [{ scopeId: 5, taskQueues }] }),
      'graph.json': json({ super_kernel_optimize_options: { split_mode: 2 } }),
    },
  };
}

export const inputSets = () => ({ ...kernelSets(), ...measuredSets(), ...taskSets(), ...fusionSets() });

// Returns the paths.
export const writeSet = (name, files) =>
  Object.entries(files).map(([path, content]) => scratch(`${name}/${path}`, content));
