// prepare.mjs FOLDER: writes each target's seeds, and a dictionary of the words that the engine looks for.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostSeeds } from './host_seeds.mjs';
import { makeSeeds } from './seeds.mjs';

const folder = process.argv[2];

const made = makeSeeds();
// These two take the same kind of input, so each starts from the other's too.
const { link, review } = made.requests;
const files = { ...made.files, ...made.readers };

const targets = { ...made, files, readers: { ...files, link, review }, host: hostSeeds() };

for (const [target, seeds] of Object.entries(targets)) {
  mkdirSync(`${folder}/corpus/${target}`, { recursive: true });
  for (const [name, bytes] of Object.entries(seeds)) writeFileSync(`${folder}/corpus/${target}/${name}`, bytes);
}

const words = readdirSync('engine', { recursive: true })
  .filter((path) => /\.(c|def)$/.test(path) && !/^(tests|cli|report)\//.test(path))
  .flatMap((path) => readFileSync(`engine/${path}`, 'utf8').match(/"[\w.-]{2,32}"/g) ?? [])
  .filter((word) => !word.endsWith('.h"'));
const extremes = [
  '-1',
  '0',
  '1e308',
  '1e-320',
  '65535',
  '2147483648',
  '4294967295',
  '9223372036854775808',
  'null',
  '[]',
  '{}',
];
writeFileSync(`${folder}/dictionary`, [...new Set(words), ...extremes.map((text) => `"${text}"`), ''].join('\n'));
