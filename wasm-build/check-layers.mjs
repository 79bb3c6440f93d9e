// Fails if a folder of the engine includes one that is not below it in the table of docs/architecture.md.
import { readdirSync, readFileSync } from 'node:fs';

// They are no layers: one is the public header, and the other may include anything.
const OUTSIDE = ['include', 'tests'];

const table = readFileSync('docs/architecture.md', 'utf8').split('## Folders of the engine')[1].split('\n## ')[0];
const layers = [...table.matchAll(/^\| `(\w+)` \|/gm)].map(([, name]) => name);

function sourcesIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? sourcesIn(path) : /\.(c|h|def|inc)$/.test(path) ? [path] : [];
  });
}

function faultsOf(layer) {
  if (!layers.includes(layer)) return [`engine/${layer} is not in the table of docs/architecture.md`];
  const forbidden = [...layers.slice(0, layers.indexOf(layer)), 'tests', ...(layer === 'timing' ? ['run'] : [])];
  return sourcesIn(`engine/${layer}`).flatMap((path) =>
    [...readFileSync(path, 'utf8').matchAll(/^#include "(?:\.\.\/)*(\w+)\/.*"/gm)]
      .filter(([, included]) => forbidden.includes(included))
      .map(([line, included]) => `${path}: ${line}: ${layer} may not include ${included}`),
  );
}

const folders = readdirSync('engine', { withFileTypes: true }).filter((entry) => entry.isDirectory());
const faults = folders.flatMap(({ name }) => (OUTSIDE.includes(name) ? [] : faultsOf(name)));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
