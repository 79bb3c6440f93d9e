// Files in the vendor's forms, made from a list of executions.
import { scratch } from './pipescope.mjs';

export const LOAD_ADDRESS = 0x10400000;
export const CORE_START = 1000;
export const CORE_TICK = 1900;

// [start, finish, offset, pipe, word, name, operands]: a transfer, and vector work that waits for it.
export const EXECUTIONS = [
  [1100, 1101, 0x00, 'SCALAR', 0x07020100, 'MOV_XD_IMM', 'XD:X1=0x100, IMM:0x100,'],
  [1102, 1502, 0x04, 'MTE2', 0x71040088, 'MOV_OUT_TO_UB', 'Src:OUT, Dst:UB, XD:X2=0, XN:X0=0, XM:X1=0x100,'],
  [1103, 1502, 0x08, 'MTE2', 0x40a01080, 'SET_FLAG', 'PIPE:MTE2, TRIGGER PIPE:VEC, FLAG ID:0,'],
  [1104, 1503, 0x0c, 'VEC', 0x40c01080, 'WAIT_FLAG', 'PIPE:MTE2, TRIGGER PIPE:VEC, FLAG ID:0,'],
  [1504, 1534, 0x10, 'VEC', 0x85401008, 'VADD', 'XD:X0=0, XN:X1=0x100, XM:X0=0, XT:X2=0, Dtype:F16,'],
  [1105, 1106, 0x14, 'FC', 0x41600000, 'END', ''],
];

const hex = (number) => `0x${number.toString(16).padStart(8, '0')}`;

// `column` is 0 for the log of starts, and 1 for the log of finishes.
export function logText(executions, column, { block = 0, ids = false, tick = CORE_TICK } = {}) {
  const lines = executions
    .map((execution, id) => ({ execution, id }))
    .sort((a, b) => a.execution[column] - b.execution[column])
    .map(({ execution, id }) => {
      const [, , offset, pipe, word, name, operands] = execution;
      const place = `[${String(execution[column]).padStart(8, '0')}] (PC: ${hex(LOAD_ADDRESS + offset)})`;
      return `[info] ${place} ${pipe.padEnd(9)}: (Binary: ${hex(word)}) ${ids ? `(ID: ${id}) ` : ''}${name}  ${operands} \n`;
    });
  const blocks = ids ? `blkID: ${block}, blkDim: 2` : `blkID ${block} of blkdim 2`;
  return `${lines.join('')}[info] ++++core: 0, start: ${CORE_START}, tick: ${tick}, kernal: 0, ${blocks}, done++++.\n`;
}

// The paths of the logs of starts and of finishes.
export function logPair(folder, core = 'core0.veccore0', executions = EXECUTIONS, options = {}) {
  return ['instr_popped_log', 'instr_log'].map((name, column) =>
    scratch(`${folder}/dump/${core}.${name}.dump`, logText(executions, column, options)),
  );
}

export const PIPE_TABLE = [
  'block_id,sub_block_id,aic_total_cycles,aiv_time(us),aiv_total_cycles,aiv_vec_ratio,aiv_scalar_ratio,aiv_mte2_ratio,aiv_mte3_ratio,',
  '0,vector0,NA,5.555556,10000,0.250000,0.100000,0.500000,0.000000,',
  '1,vector0,NA,11.111111,20000,0.125000,0.100000,0.750000,0.050000,',
  '',
].join('\n');

export const basicInfo = (kernel) =>
  `Op Name,Op Type,Task Duration(us),Block Dim,Current Freq,\n${kernel},vector,12.5,2,1800,\n`;

export function boardFiles(folder, kernel) {
  return [
    scratch(`${folder}/PipeUtilization.csv`, PIPE_TABLE),
    scratch(`${folder}/OpBasicInfo.csv`, basicInfo(kernel)),
  ];
}

const LAUNCH_COLUMNS = {
  msprof: 'Op Name,OP Type,Task Type,Task Duration(us),Block Num,Mix Block Num',
  pytorch: 'Name,Type,Accelerator Core,Duration(us),Block Dim,Mix Block Dim',
};
const LAUNCH_COUNTERS = 'aic_total_cycles,aic_mac_ratio,aiv_total_cycles,aiv_vec_ratio,aiv_mte2_ratio';

// Unless a launch says otherwise, each of its blocks takes 1,000 cycles to the microsecond.
function launchRow({ name, type = name, core = 'AI_VECTOR_CORE', time, blocks = 4, partners = 0, ...more }) {
  const { shape = '8,64', dtype = 'FLOAT16', format = 'ND', cube = 0, vector = time * 1000 * blocks } = more;
  const tensors = [`"""${shape}"""`, dtype, format];
  return [name, type, core, time, blocks, partners, ...tensors, cube, 0.75, vector, 0.25, 0.5].join();
}

export function launchText(launches, writer = 'msprof') {
  const header = `${LAUNCH_COLUMNS[writer]},Input Shapes,Input Data Types,Input Formats,${LAUNCH_COUNTERS}`;
  return `${[header, ...launches.map(launchRow)].join('\n')}\n`;
}

export const launchTable = (file, launches, writer) => scratch(file, launchText(launches, writer));

// Gate takes most time in all. Most of its launches are small, and most of its time goes to the large ones.
export const MODEL_LAUNCHES = [
  { name: 'Copy1', type: 'Copy', time: 100 },
  ...[1, 5, 2, 4, 3].map((time) => ({ name: 'aclnnGate_Gate', type: 'Gate', time })),
  ...[50, 30, 40].map((time) => ({ name: 'aclnnGate_Gate', type: 'Gate', time, shape: '512,64' })),
  { name: 'Copy2', type: 'Copy', time: 60, blocks: 2 },
  { name: 'hcom_allReduce_1', type: 'hcom_allReduce_', core: 'COMMUNICATION', time: 5, blocks: 0, vector: 'N/A' },
];

export function viewerBlock(type, content) {
  const bytes = Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
  const padding = -bytes.length & 3;
  const head = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, type, padding, 0x5a, 0x5a]);
  head.writeUInt32LE(bytes.length + padding);
  return Buffer.concat([head, bytes, Buffer.alloc(padding)]);
}

// A core's measured busy cycles, by pipe.
export const busyOf = (core, side = 'measured') => Object.fromEntries(core.pipes.map((row) => [row.pipe, row[side]]));
