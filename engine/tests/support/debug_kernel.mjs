// A sample kernel as if compiled with -g from SOURCE: each pipe's instructions come from one line.
import { readFileSync } from 'node:fs';
import { debugSections, deviceElf, sectionOf } from './elf.mjs';
import { pipescope, query, scratch } from './pipescope.mjs';

export const SOURCE = `#include "kernel_operator.h"
__global__ __aicore__ void add(GM_ADDR x, GM_ADDR y, GM_ADDR z) {
    for (int i = 0; i < TILES; i++) {
        // <b>one tile</b>
        DataCopy(xLocal, xGm[i * TILE], TILE);
        Add(zLocal, xLocal, yLocal, TILE);
        DataCopy(zGm[i * TILE], zLocal, TILE);
    }
}
`;

export const lineOf = ({ pipe }) => ({ MTE2: 5, VECTOR: 6, MTE3: 7 })[pipe] ?? 3;

// Returns the kernel's path, that of the same code with no lines, and the address of its first copy.
export function debugKernel(options = {}) {
  const plain = scratch('plain.o');
  pipescope(['asm', 'samples/add-single.s', '-o', plain], options);
  const code = sectionOf(readFileSync(plain), '.text');
  const [, { lines }] = query([{ query: 'analyze' }, { query: 'code', first: 0, count: code.length / 4 }], {
    files: [plain],
    ...options,
  });
  const copies = lines.filter(({ text }) => text.startsWith('MOV_OUT_TO_UB'));
  const sections = debugSections(
    lines.map(lineOf),
    copies.map(({ slot }) => slot),
  );
  const functions = [{ name: 'add', address: 0, size: code.length }];
  return { path: scratch('add.o', deviceElf({ code, functions, sections })), plain, copyAddress: copies[0].address };
}
