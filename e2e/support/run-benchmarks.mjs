// run-benchmarks.mjs [WORD]: runs each e2e/bench/*.mjs whose name holds WORD, and prints one table.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { resolve } from 'node:path';

const results = resolve('build/bench.jsonl');
const names = readdirSync('e2e/bench').filter((name) => name.endsWith('.mjs') && name.includes(process.argv[2] ?? ''));

writeFileSync(results, '');
for (const name of names.sort()) {
  console.error(`Running ${name}`);
  const env = { ...process.env, PIPESCOPE_BENCH_RESULTS: results };
  if (spawnSync(process.execPath, [`e2e/bench/${name}`], { stdio: 'inherit', env }).status === 0) continue;
  console.error(`${name} failed`);
  process.exitCode = 1;
}

const rows = readFileSync(results, 'utf8')
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line))
  .map(({ name, figure, peer = '', ratio, target, met }) => [
    name,
    String(figure),
    peer,
    ratio?.toFixed(ratio < 10 ? 2 : 1) ?? '',
    target ? `${target}, ${met ? 'met' : 'MISSED'}` : '',
  ]);
const heading = ['Work', 'Pipescope', 'Peer', 'Ratio', 'Target'];
const widths = heading.map((title, column) => Math.max(title.length, ...rows.map((row) => row[column].length)));
console.log(`\n${cpus().length} cores of ${cpus()[0].model}\n`);
for (const row of [heading, widths.map((width) => '-'.repeat(width)), ...rows])
  console.log(`| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`);
