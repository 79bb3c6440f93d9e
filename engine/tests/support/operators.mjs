// Operators of our own, which make builds (wasm-build/mk/samples.mk).
import { join } from 'node:path';
import { root } from './pipescope.mjs';

// LeakyReluSample, from samples/operator: the package, and the same files unpacked.
export const SAMPLE_OPERATOR = join(root, 'build/samples/leaky_relu.run');
export const SAMPLE_OPERATOR_FOLDER = join(root, 'build/samples/leaky_relu');
