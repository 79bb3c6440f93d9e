// Files cut short, or with bytes changed at random. Each source of them returns a function that writes the next
// round's files, and gives their `title` and `paths`.
import { readFileSync } from 'node:fs';
import { executableSections } from './assembly.mjs';
import { inputSets, writeSet } from './input_sets.mjs';
import { corpus, readTable, realCases, scratch, shared } from './pipescope.mjs';

const SEED = Number(process.env.PIPESCOPE_SEED ?? 1);

export const roundsOr = (usual) => Number(process.env.PIPESCOPE_DAMAGE ?? usual);

function generator(state) {
  const below = (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  return { below, pick: (list) => list[below(list.length)] };
}

// Most of a real file is debug information, so its headers and its code get turns of their own.
function regionsOf(file) {
  const whole = [0, file.length];
  if (file.toString('latin1', 0, 5) !== '\x7fELF\x02') return [whole];
  const code = executableSections(file)
    .filter(Boolean)
    .map((hex) => [file.indexOf(hex, 'hex'), hex.length / 2]);
  const table = Number(file.readBigUInt64LE(40));
  return [whole, [0, 64], [table, file.length - table], ...code.slice(0, 1), ...code.slice(-1)];
}

function damaged(content, { below, pick }) {
  const file = Buffer.from(content);
  if (below(4) === 0) return file.subarray(0, below(file.length));
  const [start, size] = pick(regionsOf(file));
  for (let changes = pick([1, 2, 8, 32]); changes > 0; changes--) {
    const at = start + below(size);
    file[at] = pick([below(256), file[at] ^ (1 << below(8)), 0xff, 0x30 + below(10)]);
  }
  return file;
}

// Our own examples of every kind of input.
export function damagedSets() {
  const random = generator(SEED);
  const sets = Object.entries(inputSets());
  return () => {
    const [name, files] = random.pick(sets);
    const path = random.pick(Object.keys(files));
    return { title: `${name}/${path}`, paths: writeSet(name, { ...files, [path]: damaged(files[path], random) }) };
  };
}

// Files of the corpus, a third of them with their launches.
export function damagedKernels() {
  const random = generator(SEED);
  const bare = readTable(shared('corpus/manifest.tsv')).map(({ file }) => [file]);
  const launched = realCases().map(({ elf, launch }) => [elf, launch]);
  return () => {
    const [file, ...launch] = random.pick(random.pick([bare, bare, launched]));
    return { title: file, paths: [scratch('damaged.o', damaged(readFileSync(corpus(file)), random)), ...launch] };
  };
}
