// A whole model's kernel_details.csv, in which the sample operator runs with two sets of shapes.
const HEADING =
  'Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,' +
  'Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats,' +
  'aiv_time(us),aiv_total_cycles,aiv_vec_ratio,aiv_mte2_ratio,aiv_mte3_ratio';

function row([type, microseconds, blocks, dtype, shape], index) {
  const tensor = `"""${shape}""",${dtype},ND`;
  const busy = microseconds - 1;
  const counters = [busy, busy * 1800 * blocks, 0.25, 0.5, 0.25];
  return `aclnn${type}_${type},${type},AI_VECTOR_CORE,${1000 * index},${microseconds},${blocks},${tensor},${tensor},${counters}`;
}

const LAUNCHES = [
  ['LeakyReluSample', 9, 40, 'FLOAT', '64,4096'],
  ['Cast', 2, 8, 'FLOAT16', '8,2048'],
  ['LeakyReluSample', 3, 4, 'FLOAT16', '8,2048'],
];

export const modelProfile = (launches = LAUNCHES) => [HEADING, ...launches.map(row), ''].join('\n');
