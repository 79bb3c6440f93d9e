// A whole model's kernel_details.csv, in which the sample operator runs with two sets of shapes.
const HEADING =
  'Name,Type,Accelerator Core,Start Time(us),Duration(us),Block Dim,' +
  'Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats';

function row([type, microseconds, blocks, dtype, shape], index) {
  const tensor = `"""${shape}""",${dtype},ND`;
  return `aclnn${type}_${type},${type},AI_VECTOR_CORE,${1000 * index},${microseconds},${blocks},${tensor},${tensor}`;
}

const LAUNCHES = [
  ['LeakyReluSample', 9, 40, 'FLOAT', '64,4096'],
  ['Cast', 2, 8, 'FLOAT16', '8,2048'],
  ['LeakyReluSample', 3, 4, 'FLOAT16', '8,2048'],
];

export const modelProfile = (launches = LAUNCHES) => [HEADING, ...launches.map(row), ''].join('\n');
