import { fileURLToPath } from 'node:url';
import { bundle } from '../../../wasm-build/page/bundle.mjs';

export async function load(url, context, next) {
  if (!/\.tsx?$/.test(url)) return next(url, context);
  const { js } = await bundle(fileURLToPath(url), { format: 'esm', minify: false });
  return { format: 'module', source: js, shortCircuit: true };
}
