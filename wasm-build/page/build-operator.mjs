// build-operator.mjs LIBRARY OUTPUT: assembles the kernels of samples/operator, and packs them with its library.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Pipescope } from '../../build/pipescope.mjs';
import { libraryPath, operatorFiles } from './operator-files.mjs';

const [library, output] = process.argv.slice(2);
const TYPES = { float16: { TYPE: 'f16', WIDTH: 2 }, float32: { TYPE: 'f32', WIDTH: 4 } };
// A real package starts with its installer.
const SCRIPT = '#!/bin/sh\necho "This is a sample for Pipescope to open. It installs nothing."\nexit 1\n';
const SAME_EACH_TIME = ['--sort=name', '--mtime=@0', '--owner=0', '--group=0', '--mode=a=rX,u+w'];

const engine = await Pipescope.open();
const kernels = readFileSync(new URL('../../samples/operator/kernels.s', import.meta.url), 'utf8');

function assemble(kernelName, dtype) {
  const values = { NAME: kernelName, ...TYPES[dtype] };
  const text = kernels.replace(/\$([A-Z]+)/g, (_, name) => values[name]);
  const { errors, elf } = engine.request({ query: 'assemble', text, elf: true, listing: false });
  if (errors.length) throw new Error(`samples/operator/kernels.s:${errors[0].line}: ${errors[0].message}`);
  return Buffer.from(elf, 'hex');
}

const dtypes = Object.keys(TYPES);
const files = operatorFiles([
  {
    name: 'LeakyReluSample',
    inputs: [{ name: 'x', dtypes }],
    outputs: [{ name: 'y', dtypes }],
    attrs: [{ name: 'slope', type: 'float', fallback: '0.01' }],
    keys: [1, 2],
    tilingRoom: 24,
    assemble,
  },
]);

const folder = output.replace(/\.run$/, '');
rmSync(folder, { recursive: true, force: true });
for (const [path, content] of [...files, [libraryPath('aarch64'), readFileSync(library)]]) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}
const archive = execFileSync('tar', ['-c', ...SAME_EACH_TIME, '-C', folder, '-f', '-', '.']);
writeFileSync(output, Buffer.concat([Buffer.from(SCRIPT), gzipSync(archive, { level: 9 })]));
