// Real debug information, from a compiler for another machine.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { scratch } from './pipescope.mjs';

export const findTool = (name) =>
  [name, `${name}-15`, `${name}-14`].find((tool) => spawnSync(tool, ['--version']).status === 0);
export const clang = findTool('clang');

// AArch64 has instructions of 4 bytes too, and the same numbers for the relocations of debug sections.
// Returns the object's path, and its bytes marked as an Ascend core's.
export function compiled(source, flags) {
  const object = scratch('native.o');
  const { status, stderr } = spawnSync(clang, ['--target=aarch64-linux', '-O1', '-c', ...flags, source, '-o', object]);
  assert.equal(status, 0, String(stderr));
  const relabelled = readFileSync(object);
  relabelled.writeUInt16LE(0x1029, 18);
  return { object, relabelled };
}
