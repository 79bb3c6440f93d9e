// .npy files, written and read without the engine.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

// `elements` is a typed array.
export function npy(descr, shape, elements, { fortran = false, header } = {}) {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = header ?? `{'descr': '${descr}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': (${sizes}), }`;
  const padded = `${text.padEnd(Math.ceil((text.length + 11) / 64) * 64 - 11)}\n`;
  const start = Buffer.from(`\x93NUMPY\x01\x00..${padded}`, 'latin1');
  start.writeUInt16LE(padded.length, 8);
  return Buffer.concat([start, Buffer.from(elements.buffer, elements.byteOffset, elements.byteLength)]);
}

export function readNpy(path, Elements) {
  const bytes = readFileSync(path);
  const start = 10 + bytes.readUInt16LE(8);
  return {
    header: bytes.toString('latin1', 10, start).trim(),
    elements: new Elements(Uint8Array.from(bytes.subarray(start)).buffer),
  };
}

// The bits of a whole number of at most 2,048 in size, as an f16.
export function halfOf(whole) {
  const size = Math.abs(whole);
  const exponent = 31 - Math.clz32(size);
  return size === 0 ? 0 : (whole < 0 ? 0x8000 : 0) | (((exponent + 14) << 10) + size * 2 ** (10 - exponent));
}

// Debian's NumPy is for its own Python, which need not be the first in PATH.
export function numpyPython() {
  const found = [process.env.PIPESCOPE_PYTHON, '/usr/bin/python3', 'python3'].find(
    (python) => python && spawnSync(python, ['-c', 'import numpy']).status === 0,
  );
  assert.ok(found, 'NumPy is needed: install python3-numpy, or name a Python that has it in PIPESCOPE_PYTHON');
  return found;
}
