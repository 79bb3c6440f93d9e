// Fails if a folder of the engine includes one that is not below it in the table of docs/architecture.md, or
// if code relies on what only the decoder may know.
import { readdirSync, readFileSync } from 'node:fs';

// They are no layers: one is the public header, and the other may include anything.
const OUTSIDE = ['include', 'python', 'tests'];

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

// Execution fills an operation's registers, a replay compares them with a log's, and the decoder reads them.
// All else reads what is decoded.
const RULES = [
  {
    pattern: /(->|\.)x[dnmt]\b/,
    allowedIn: /^engine\/(trace\/decode\/|run\/(issue|access|op_table|fast_path|replay)\.|tests\/)/,
    cure: 'read the decoded operation (trace/decoded_op.h)',
  },
  { pattern: /\bbits\(op->/, allowedIn: /^engine\/trace\/decode\//, cure: 'only trace/decode cuts fields' },
  { pattern: /[<>]=? OP_[A-Z]/, cure: 'give the operations a trait (isa/operations.def)' },
];

function brokenRules(path) {
  const lines = readFileSync(path, 'utf8').split('\n');
  return RULES.filter(({ allowedIn }) => !allowedIn?.test(path)).flatMap(({ pattern, cure }) =>
    lines.flatMap((line, index) => (pattern.test(line) ? [`${path}:${index + 1}: ${cure}`] : [])),
  );
}

const folders = readdirSync('engine', { withFileTypes: true }).filter((entry) => entry.isDirectory());
const faults = folders.flatMap(({ name }) => (OUTSIDE.includes(name) ? [] : faultsOf(name)));
faults.push(...sourcesIn('engine').flatMap(brokenRules));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
