// What the build does about missing programs and libraries. Stand-ins take the place of apt and the network.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';
import { folderOfPrograms, shell } from './support.mjs';

const BASIC_PROGRAMS = 'basename cat dirname env find getconf grep make mkdir mktemp rm sed sha256sum'.split(' ');

// A host with no other programs than these scripts.
function host(name, system, scripts) {
  const PATH = folderOfPrograms(name, BASIC_PROGRAMS);
  for (const [program, script] of Object.entries(scripts))
    chmodSync(scratch(`${name}/${program}`, `#!/bin/sh\n${script}\n`), 0o755);
  const OS_RELEASE = scratch(`${name}/os-release`, `ID=${system}\n`);
  return (command, ...args) => spawnSync(command, args, { cwd: root, env: { PATH, OS_RELEASE }, encoding: 'utf8' });
}

const WITH_APT = { id: 'echo 1000', sudo: 'echo "RAN sudo $*" >&2; exit 1' };

test('on Debian, `make run` and `make test` say what they will install, and then do', () => {
  for (const target of ['run', 'test']) {
    const { stderr } = host(target, 'debian', WITH_APT)('make', target);
    assert.match(stderr, /^Missing: cc emcc.*\nRunning: sudo .* build-essential emscripten.*\nRAN sudo apt-get update/);
  }
});

test('other targets print the command, and do not run it', () => {
  const { status, stderr } = host('printing', 'debian', WITH_APT)('make', 'lint-layers');
  assert.notEqual(status, 0);
  assert.match(stderr, /^Missing: node npm\nInstall with: sudo apt-get install .*nodejs npm\n/);
  assert.doesNotMatch(stderr, /RAN/);
});

test('nothing is installed on Ubuntu', () => {
  const { status, stderr } = host('ubuntu', 'ubuntu', WITH_APT)('make', 'run');
  assert.notEqual(status, 0);
  assert.match(stderr, /micromamba install -c conda-forge c-compiler emscripten nodejs\n/);
  assert.doesNotMatch(stderr, /RAN/);
});

test('a Node that is too old is named', () => {
  const { status, stderr } = host('old-node', 'debian', { node: 'echo 18' })('wasm-build/with-node', 'node');
  assert.equal(status, 1);
  assert.match(stderr, /too old.*\nInstall Node 20/);
});

test('a source with another hash is refused, downloaded or given', () => {
  const run = host('forged', 'openEuler', { curl: 'echo forged >cJSON-1.7.19.tar.gz' });
  for (const beside of [scratch('downloaded'), dirname(scratch('given/cJSON-1.7.19.tar.gz', 'forged'))]) {
    const { status, stderr } = run('wasm-build/get-source', join(beside, 'cjson'));
    assert.equal(status, 1);
    assert.match(stderr, /its SHA-256 must be/);
    assert.ok(!existsSync(join(beside, 'cjson')));
  }
});

test('a host with no network is told where to put a source', () => {
  const { status, stderr } = host('offline', 'openEuler', { wget: 'exit 4' })(
    'wasm-build/get-source',
    scratch('o/zlib'),
  );
  assert.equal(status, 1);
  assert.ok(stderr.includes(`put it here as\n    ${scratch('o/zlib-1.3.1.tar.gz')}\n`), stderr);
});

test("a system's cJSON is taken only if it is new enough, and loads", () => {
  const source = join(root, 'build/third-party/cjson');
  const header = readFileSync(join(source, 'cJSON.h'), 'utf8');
  const system = scratch('system');
  const isTaken = (patch, ...flags) => {
    scratch('system/cjson/cJSON.h', header.replace(/(VERSION_PATCH) \d+/, `$1 ${patch}`));
    return /cjson/.test(shell(root, 'wasm-build/system/usable cc "$@"', `-I${system}`, `-L${system}`, ...flags));
  };
  shell(root, 'mkdir "$2"; cc -shared -fPIC -Wl,-soname,libours.so "$1/cJSON.c" -o "$2/libcjson.so"', source, system);
  shell(system, 'ln -s libcjson.so libours.so');
  const loadable = `-Wl,-rpath,${system}`;
  assert.deepEqual([isTaken(14, loadable), isTaken(13, loadable), isTaken(14)], [true, false, false]);
});
