// `make install`, from what is already built.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';
import { example, nativeRun, SAMPLE, shell, testCommand, VERSION } from './support.mjs';

const folder = dirname(scratch('example.c', example('#include <pipescope.h>')));
const prefix = join(folder, 'prefix');
const withLibrary = (script, ...args) =>
  shell(folder, `export PKG_CONFIG_PATH=${prefix}/lib/pkgconfig\n${script}`, ...args);

shell(root, 'make install PREFIX="$1"', prefix);

testCommand(folder, 'prefix/bin/pipescope');

test('the page is installed', () => {
  assert.deepEqual(
    readFileSync(join(prefix, 'share/pipescope/index.html')),
    readFileSync(join(root, 'build/index.html')),
  );
});

test('both libraries export the functions of the header, and nothing else', () => {
  const names = (text) => text.match(/\bpipescope_\w+(?=\()/g).sort();
  const declared = names(readFileSync(join(prefix, 'include/pipescope.h'), 'utf8'));
  for (const library of ['-D prefix/lib/libpipescope.so', '-g prefix/lib/libpipescope.a']) {
    const exported = shell(folder, `nm --defined-only --portability ${library}`).match(/^\S+(?= )/gm);
    assert.deepEqual(exported.sort(), declared, library);
  }
  assert.equal(withLibrary('pkg-config --modversion pipescope'), `${VERSION}\n`);
});

const [sharedLine, staticLine] = example('cc example.c').split('\n');
const needsArchives = {
  skip: withLibrary('pkg-config --static --libs pipescope').includes('-lcjson') && "the system's cJSON has no archive",
};

function assertExampleRuns(line, program) {
  withLibrary(line.replace('cc ', 'cc -std=c11 -Wall -Wextra -Werror '));
  assert.deepEqual(JSON.parse(shell(folder, `${program} "$1"`, SAMPLE)).run, nativeRun(SAMPLE));
}

test("the manual's C example runs with the shared library", () =>
  assertExampleRuns(sharedLine, 'LD_LIBRARY_PATH=prefix/lib ./example'));

test("the manual's C example runs with the static library", needsArchives, () =>
  assertExampleRuns(staticLine, './example-static'),
);

test('DESTDIR may hold a space, and uninstall leaves no file', () => {
  const staging = join(folder, 'staging area');
  const filesAfter = (target) =>
    shell(root, `make ${target} DESTDIR="$1" PREFIX=/usr >&2; find "$1" ! -type d`, staging);
  assert.ok(filesAfter('install').includes(`${staging}/usr/bin/pipescope\n`));
  assert.equal(filesAfter('uninstall'), '');
});
