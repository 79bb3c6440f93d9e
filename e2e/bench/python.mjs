// What the Python package adds to the engine's own time: its threads, JSON, and any copy of a tensor.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';
import { record } from '../support/bench.mjs';

const RUNS = 9;
const python = join(root, 'build/python/tools/bin/python');
const wheel = join(root, 'build/wheel', readdirSync(join(root, 'build/wheel'))[0]);
const installed = scratch('installed');
execFileSync(python, ['-m', 'pip', 'install', '-q', '--no-deps', '--target', installed, wheel], { stdio: 'pipe' });

const printed = execFileSync(
  python,
  [join(root, 'e2e/bench/python.py'), join(root, 'build/samples/leaky_relu.run'), RUNS],
  { env: { ...process.env, PYTHONPATH: installed }, encoding: 'utf8' },
);
const [whole, engine] = printed.split(' ').map(Number);
record({
  name: 'Python: run on a 64 MB tensor',
  figure: `${(1000 * whole).toFixed(0)} ms`,
  peer: `inside the engine ${(1000 * engine).toFixed(0)} ms`,
  ratio: whole / engine,
  atMost: 1.1,
});
