// Building as on another host: from nothing, in a copy of the checkout, with that host's tools.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { SAMPLE_OPERATOR } from '../../engine/tests/support/operators.mjs';
import { needsCorpus, printed, realCases, root, samplePaths, scratch } from '../../engine/tests/support/pipescope.mjs';
import { shell } from '../packages/support.mjs';

export const HOME = scratch('a home');

const LEFT_BEHIND = ['.git', 'build', 'node_modules', 'test-results'].map((name) => join(root, name));

// The sources of cJSON and zlib come along, so that nothing is downloaded.
export function copyOfCheckout() {
  const copy = join(HOME, 'pipescope');
  cpSync(root, copy, { recursive: true, filter: (path) => !LEFT_BEHIND.includes(path) });
  cpSync(join(root, 'build/third-party'), join(copy, 'build/third-party'), { recursive: true });
  return copy;
}

// Returns the folder of these packages' programs, which is removed afterwards.
export function fromCondaForge(...packages) {
  const prefix = scratch('conda');
  console.log(`Putting conda-forge's ${packages.join(', ')} in a temporary folder`);
  shell(root, 'micromamba create --quiet --yes --override-channels -c conda-forge --prefix "$@"', prefix, ...packages);
  return join(prefix, 'bin');
}

// What the make that runs these tests has exported must not reach the one that they run.
for (const name of ['MAKEFLAGS', 'MAKELEVEL', 'MFLAGS']) delete process.env[name];

// `printed` fails unless the builds print the same.
export function testSameReports(command) {
  const builds = ['optimised', command];

  test("the samples' reports are those of the usual build", () => {
    for (const path of [...samplePaths(), SAMPLE_OPERATOR])
      for (const form of [[], ['--json']]) printed(['analyze', path, ...form], { builds });
  });

  test("the real launches' reports are those of the usual build", needsCorpus, () => {
    for (const { args } of realCases()) printed(['analyze', ...args, '--json'], { builds });
  });
}
