// Seeds for the host interpreter: our own libraries, their instructions, and a call of each stand-in.
import { readFileSync } from 'node:fs';
import { sectionOf } from '../support/elf.mjs';
import { builtForOperators } from '../support/operators.mjs';

const [INSTRUCTIONS, STAND_INS] = [0, 2];
const TABLES = 9;
// The first block, the second, and small numbers.
const ARGUMENTS = [96, 97, 3, 2, 1, 0];

export function hostSeeds() {
  const seeds = {};
  ['aarch64', 'x86_64'].forEach((host, bit) => {
    const library = readFileSync(builtForOperators(`faults-gcc-${host}-O2.so`));
    seeds[`library-${host}`] = library;
    seeds[`instructions-${host}`] = Buffer.concat([
      Buffer.of(INSTRUCTIONS + bit, 0, 0, 0),
      sectionOf(library, '.text'),
    ]);
  });
  for (let table = 0; table < TABLES; table++) {
    const calls = Array.from({ length: 24 }, (_, index) => [table, index, index, ...ARGUMENTS]);
    seeds[`stand-ins-${table}`] = Buffer.from([STAND_INS + (table % 2), ...calls.flat()]);
  }
  return seeds;
}
