// Operators of our own, whose libraries make builds (wasm-build/mk/samples.mk).
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { libraryPath, operatorFiles } from '../../../wasm-build/page/operator-files.mjs';
import { printed, root, scratch } from './pipescope.mjs';

// LeakyReluSample, from samples/operator: the package, and the same files unpacked.
export const SAMPLE_OPERATOR = join(root, 'build/samples/leaky_relu.run');
export const SAMPLE_OPERATOR_FOLDER = join(root, 'build/samples/leaky_relu');

export const builtForOperators = (name) => join(root, 'build/operators', name);

// Names such as operators-gcc-aarch64-O2. The source is a file in inputs/operators.
export const librariesOf = (source) =>
  readFileSync(builtForOperators('list'), 'utf8')
    .split('\n')
    .filter((name) => name.startsWith(`${source}-`));

const port = (name, presence, dtype = 'float32') => ({ name, dtypes: [dtype], presence });

// Its kernels do nothing.
function described(name, { inputs = [], attrs = [], keys = [0], tilingRoom }) {
  function assemble(kernelName) {
    const text = keys.map((key) => `.kernel ${kernelName}_${key}, vector\n    END\n`).join('');
    printed(['asm', scratch('idle.s', text), '-o', scratch('idle.o')], { builds: ['optimised'] });
    return readFileSync(scratch('idle.o'));
  }
  return { name, inputs: [port('x'), ...inputs], outputs: [port('y')], attrs, keys, tilingRoom, assemble };
}

// Attributes are listed only where no OpDef has them.
const OPERATORS = {
  operators: [
    described('Calculate', { tilingRoom: 272 }),
    described('Join', {
      inputs: [port('bias', 'optional'), port('parts', 'dynamic'), port('last')],
      keys: [0, 10000000000000000001n],
      tilingRoom: 56,
    }),
    described('Pad', { inputs: [port('paddings', 'required', 'int32')], tilingRoom: 16 }),
    described('Registered', { attrs: [{ name: 'axis', type: 'int', fallback: '-1' }], tilingRoom: 32 }),
  ],
  interfaces: [described('Interfaces', { inputs: [port('index', 'required', 'int32')], tilingRoom: 32 })],
  faults: [described('Faulty', { inputs: [port('bias', 'optional')], tilingRoom: 16 })],
};

// Writes a build folder with the kernels of that source's operators and these of its libraries. `subject` gives the
// id of an operator in one of them.
export function buildFolder(source, libraries = librariesOf(source)) {
  const name = `${source}-${libraries.length === 1 ? libraries[0] : 'all'}`;
  for (const [path, content] of operatorFiles(OPERATORS[source])) scratch(`${name}/${path}`, content);
  for (const library of libraries)
    scratch(`${name}/${libraryPath(library)}`, readFileSync(builtForOperators(`${library}.so`)));
  const folder = scratch(name);
  return { folder, subject: (library, operator) => `${folder}/${libraryPath(library)}#${operator}` };
}
