// Small kernels for the tests of gates.
import { pipescope, scratch } from './pipescope.mjs';

// `body` follows the declaration of the buffer `a` in UB, and may use the arguments `x` and `y`.
export const kernelText = (body, { name = 'k', head = '' } = {}) =>
  `.chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n${head}\n.kernel ${name}, vector\n.buffer a, UB, 4096\n${body}\nEND\n`;

export const kernelFile = (path, body, options) => scratch(path, kernelText(body, options));

export const copying = (bytes = 512, to = 'y') =>
  `copy a, x, ${bytes}\nsync MTE2, MTE3\ncopy ${to}, a, ${bytes}\nsync MTE3, MTE2`;
export const RACING = 'copy a, x, 512\ncopy y, a, 512';

export const gate = (args, options) => pipescope(['analyze', ...args, '--fail-on', 'error'], options);
export const diffGate = (args, options) => pipescope(['diff', ...args, '--fail-if-slower', '5'], options);
