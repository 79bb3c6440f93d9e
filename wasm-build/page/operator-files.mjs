// The files of an operator package, by their paths, laid out as CANN's build leaves them.
import { createHash } from 'node:crypto';

const ROOT = 'packages/vendors/pipescope/op_impl/ai_core/tbe';
const SOC = 'ascend910b';

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const digest = (kind, content) => createHash(kind).update(content).digest('hex');
const snakeCase = (name) => name.replace(/\B[A-Z]/g, '_$&').toLowerCase();

export const libraryPath = (architecture) => `${ROOT}/op_tiling/lib/linux/${architecture}/libcust_opmaster_rt2.0.so`;

const portsOf = (ports, combination) =>
  ports.map(({ name, dtypes, presence = 'required' }, index) => {
    const port = { name, index, dtype: dtypes[combination], format: 'ND', paramType: presence, shape: [-2] };
    return presence === 'dynamic' ? [port] : port;
  });

function kernelFiles({ name, inputs, outputs, attrs, keys, tilingRoom, assemble }, combination) {
  const supportInfo = {
    inputs: portsOf(inputs, combination),
    outputs: portsOf(outputs, combination),
    attrs: attrs.map(({ name: attribute, type }) => ({ name: attribute, dtype: type, value: null })),
    opMode: 'dynamic',
  };
  const kernelName = `${name}_${digest('md5', json(supportInfo))}`;
  const object = assemble(kernelName, inputs[0].dtypes[combination]);
  const companion = {
    binFileName: kernelName,
    binFileSuffix: '.o',
    blockDim: -1,
    coreType: 'VectorCore',
    intercoreSync: 0,
    kernelName,
    magic: 'RT_DEV_BINARY_MAGIC_ELF_AIVEC',
    opParaSize: tilingRoom,
    parameters: [...inputs, ...outputs, 'workspace'].map(() => null),
    sha256: digest('sha256', object),
    workspace: { num: 1, size: [-1], type: [0] },
    kernelList: keys.map((key) => ({ kernelName: `${kernelName}_${key}` })),
    optionalInputMode: 'gen_placeholder',
    supportInfo,
  };
  const stem = `${ROOT}/kernel/${SOC}/${snakeCase(name)}/${kernelName}`;
  return [
    [`${stem}.o`, object],
    [`${stem}.json`, json(companion)],
  ];
}

function opsInfo({ inputs, outputs, attrs }) {
  const describePorts = (side, ports) =>
    ports.map(({ name, dtypes, presence = 'required' }, index) => [
      side + index,
      { name, dtype: dtypes.join(), format: dtypes.map(() => 'ND').join(), paramType: presence, shape: 'all' },
    ]);
  const describeAttribute = ({ name, type, fallback }) => [
    `attr_${name}`,
    { type, defaultValue: fallback, paramType: 'optional', value: 'all' },
  ];
  return Object.fromEntries([
    ...(attrs.length ? [['attr', { list: attrs.map(({ name }) => name).join() }]] : []),
    ...attrs.map(describeAttribute),
    ...describePorts('input', inputs),
    ...describePorts('output', outputs),
  ]);
}

// An operator is {name, inputs, outputs, attrs, keys, tilingRoom, assemble(kernelName, dtype)}. A port is
// {name, dtypes, presence}, and an attribute {name, type, fallback}. Gives [path, content] for all but the library.
export function operatorFiles(operators) {
  const info = Object.fromEntries(operators.map((operator) => [operator.name, opsInfo(operator)]));
  return [
    [`${ROOT}/config/${SOC}/aic-${SOC}-ops-info.json`, json(info)],
    ...operators.flatMap((operator) => operator.inputs[0].dtypes.flatMap((_, index) => kernelFiles(operator, index))),
  ];
}
