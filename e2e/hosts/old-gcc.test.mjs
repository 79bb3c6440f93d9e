// `make install` on an old host: its GCC, make and C library, and no root, Node, apt, pkg-config, cJSON or zlib.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { folderOfPrograms, shell } from '../packages/support.mjs';
import { copyOfCheckout, fromCondaForge, HOME, testSameReports } from './support.mjs';

const GCC_VERSION = process.env.GCC_VERSION ?? '7.5';
const NOBODY = 65534;
const BASIC_PROGRAMS = 'basename cmp cp dirname find getconf grep id install ln mkdir mv rm sed touch tr'.split(' ');

const conda = fromCondaForge(`gcc_impl_linux-64=${GCC_VERSION}`, 'make=4.2', 'sysroot_linux-64=2.17');
const PATH = folderOfPrograms('old-host', BASIC_PROGRAMS);
symlinkSync(join(conda, 'make'), join(PATH, 'make'));
symlinkSync(join(conda, 'x86_64-conda-linux-gnu-gcc'), join(PATH, 'cc'));
symlinkSync(join(conda, 'x86_64-conda-linux-gnu-ar'), join(PATH, 'ar'));

const checkout = copyOfCheckout();
const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
if (user.uid) shell(HOME, 'chmod a+x ..; chown -R "$1" .', NOBODY);

const { status, stdout, stderr } = spawnSync(
  'make',
  [`-j${availableParallelism()}`, 'install', 'PREFIX=~/.local', 'WERROR=-Werror'],
  {
    cwd: checkout,
    env: { PATH, HOME },
    encoding: 'utf8',
    ...user,
  },
);
assert.equal(status, 0, stdout + stderr);

test(`GCC ${GCC_VERSION} installs the command and the C library, and says what the page needs`, () => {
  assert.ok(shell(HOME, 'readelf -p .comment .local/bin/pipescope').includes(` ${GCC_VERSION}.`));
  assert.ok(readdirSync(join(HOME, '.local/lib')).includes('libpipescope.so'));
  assert.match(stderr, /^Missing: emcc node npm\n[^\n]*[iI]nstall/);
  assert.match(stdout, /The page was left out/);
});

testSameReports(join(HOME, '.local/bin/pipescope'));
