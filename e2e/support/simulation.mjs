// What the benchmarks of simulation share: their peer, and what one command costs.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { root, scratch } from '../../engine/tests/support/pipescope.mjs';

const [PEER_LINES, PEER_ITERATIONS] = [1000, 1000];
export const PEER_INSTRUCTIONS = PEER_LINES * PEER_ITERATIONS;

const need = (entry) => execFileSync('wasm-build/need', [entry], { cwd: root });

export const perSecond = (rate) => `${(rate / 1e6).toFixed(1)} M/s`;

// An in-order core, as Ascend's scalar unit is; it is also llvm-mca's quickest model.
export function peerWork() {
  need('llvm-mca-14:llvm-14:');
  const forms = ['add D, S, x1', 'ldr D, [sp, #16]', 'mul D, S, x2', 'str S, [sp, #24]', 'eor D, S, x3'];
  const text = Array.from({ length: PEER_LINES }, (_, i) =>
    forms[i % forms.length].replace('D', `x${4 + (i % 20)}`).replace('S', `x${4 + ((i * 7) % 20)}`),
  );
  const args = [
    '-mtriple=aarch64',
    '-mcpu=cortex-a55',
    `-iterations=${PEER_ITERATIONS}`,
    scratch('peer.s', text.join('\n')),
  ];
  return () => execFileSync('llvm-mca-14', args);
}

// The output of the native command, with its processor time and peak memory.
export function measured(args) {
  need('/usr/bin/time:time:');
  const command = ['-f', '%U %S %M', join(root, 'build/pipescope'), ...args];
  const { status, stdout, stderr } = spawnSync('/usr/bin/time', command, { encoding: 'utf8', maxBuffer: 2 ** 30 });
  assert.equal(status, 0, stderr);
  const [user, system, kibibytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { stdout, seconds: user + system, megabytes: (kibibytes * 1024) / 1e6 };
}
