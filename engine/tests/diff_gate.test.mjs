// A kernel that is broken, or was not compared, must not pass for a fast one.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { copying, diffGate, kernelFile, kernelText, RACING } from './support/gates.mjs';
import { corpus, needsCorpus, printed, printedJson, realCase, scratch } from './support/pipescope.mjs';
import { tiledKernel } from './support/tiled_kernel.mjs';

const native = { builds: ['optimised'] };
const old = kernelFile('old.s', `${copying(2048)}\n${copying(2048)}`);
const against = (body, options) => diffGate([old, kernelFile('new.s', body, options)]);

function assertEnds({ status, stderr }, expected, cause) {
  assert.equal(status, expected, stderr);
  assert.match(stderr, cause);
}

test('writing the same bytes fewer times, or in other pieces, passes', () => {
  assert.equal(against(copying(2048)).status, 0);
  assert.equal(against(`${copying(1024, 'y + 1024')}\ncopy y, a, 1024`).status, 0);
});

test('output that is left unwritten trips, however many bytes are written elsewhere', () => {
  assertEnds(against('copy a, x, 2048'), 1, /leaves 2,048 bytes of y unwritten .* from offset 0\./);
  assertEnds(against(copying(2016)), 1, /leaves 32 bytes of y unwritten .* from offset 2,016\./);
  assertEnds(against(copying(2048, 'y + 32')), 1, /leaves 32 bytes of y unwritten .* from offset 0\./);
  assertEnds(against(copying(2048, 'x')), 1, /2,048 bytes of y/);
  assert.match(against(copying(64)).stdout, /^The new one is broken/);
});

test('scalar stores are output, in reports, sweeps and comparisons', () => {
  const storing = (count) =>
    kernelFile(`store-${count}.s`, 'for i in 0..n\nlet p = y + i * 4\nST.b32 i, [p, 0]\nendfor', {
      head: `.arg n, u32, ${count}`,
    });
  const { run } = printedJson(['analyze', storing(100)]);
  assert.deepEqual([run.gm_write_bytes, run.gm_scalar_write_bytes], [0, 400]);
  assert.match(printed(['analyze', storing(100)]), /400 B written \(400 B by scalar stores\)/);
  assert.match(printed(['sweep', storing(100), '--vary', 'n=10,20']), / 40 B [\s\S]* 80 B /);
  assertEnds(diffGate([storing(100), storing(90)]), 1, /40 bytes of y unwritten/);
  assert.match(printedJson(['diff', storing(100), storing(90)]).cautions.join(), /not do the same work/);
});

test('a workspace is no output', () => {
  const staged = (name) => kernelFile(`${name}.s`, `${copying(512, name)}\n${copying()}`, { head: `.arg ${name}` });
  const direct = (name) => kernelFile('direct.s', copying(), { head: `.arg ${name}` });
  assert.equal(diffGate([staged('workspace'), direct('workspace')]).status, 0);
  assert.equal(diffGate([staged('spare'), direct('spare')]).status, 1);
  const args = [{ buffer: 'x' }, { buffer: 'y' }, { buffer: 'spare', role: 'workspace' }];
  const launch = scratch('roles.json', JSON.stringify({ blocks: 1, args }));
  assert.equal(diffGate([staged('spare'), direct('spare'), '--launch', launch]).status, 0);
});

test('a new error trips, also in place of another, and an old one does not', () => {
  assertEnds(against(RACING.replaceAll('512', '2048')), 1, /fault that the old one had not \(race\)/);
  assertEnds(against(`${copying(2048)}\nTRAP`), 1, /does not run to its end/);
  const racing = kernelFile('racing.s', RACING);
  assert.equal(diffGate([racing, kernelFile('moved.s', `NOP\n${RACING}`)]).status, 0);
  const otherRace = kernelFile(
    'other.s',
    'copy a, x, 512\nvec_abs.f32 a, a, 128\nsync VECTOR, MTE3\nsync MTE2, MTE3\ncopy y, a, 512',
  );
  assertEnds(diffGate([racing, otherRace]), 1, /\(race\): VECTOR/);
});

test('with nothing to compare, the status is 2', () => {
  const long = kernelFile('long.s', `${copying(2048)}\nfor i in 0..100000\nendfor`);
  assertEnds(diffGate([kernelFile('trap.s', 'TRAP'), old]), 2, /old one does not run to its end/);
  assertEnds(diffGate([long, old, '--instruction-limit', '9000']), 2, /old one does not run to its end/);
  assertEnds(diffGate([old, long, '--instruction-limit', '9000']), 2, /New: .*does not reach its end/);
  assertEnds(diffGate([old, old, '--setup', '{"checks":"off"}']), 2, /checks off/);
  assertEnds(diffGate([kernelFile('idle.s', ''), old]), 2, /Old: .*no work/);
});

test('with no launch, both sides get the same arguments', () => {
  const first = assembled(tiledKernel(), undefined, 'first');
  const choosy = assembled(tiledKernel('copy UB(188416), GM(X1), X4'), undefined, 'choosy');
  const written = (file) => printedJson(['analyze', file]).run.gm_write_bytes;
  assert.notEqual(written(first), written(choosy));
  const sides = printedJson(['diff', first, choosy]);
  assert.deepEqual([sides.old.gm_write_bytes, sides.new.gm_write_bytes], [written(first), written(first)]);
  assertEnds(diffGate([first, choosy]), 1, /buffer-overflow/);
  const bare = assembled(kernelText(copying('n'), { head: '.arg n, u32, 96' }), undefined, 'bare');
  const carried = kernelFile('carried.s', copying('n'), { head: '.arg n, u32, 96' });
  assert.equal(printedJson(['diff', bare, carried]).old.gm_write_bytes, 96);
});

test('every kernel of two folders is compared with its like', () => {
  const folder = (name, kernels) =>
    dirname(
      Object.entries(kernels).map(([file, [kernel, body]]) =>
        kernelFile(`${name}/${file}.s`, body, { name: kernel }),
      )[0],
    );
  const [quick, slow] = [copying(), `${copying()}\n${copying()}\n${copying()}`];
  const before = folder('before', { a: ['add', quick], b: ['mul', slow] });
  const renamed = folder('renamed', { c: ['mul', slow], d: ['add', quick] });
  assert.equal(diffGate([before, renamed]).status, 0);
  assert.equal(printedJson(['diff', before, renamed]).change_percent, 0);
  assert.equal(JSON.parse(diffGate([before, renamed, '--json']).stdout).others.length, 1);
  const slower = folder('slower', { a: ['add', quick], b: ['mul', `${slow}\n${slow}`] });
  assertEnds(diffGate([before, slower]), 1, /#mul: the time/);
  assert.equal(diffGate([before, slower, '--kernel', 'add']).status, 0);
  assertEnds(diffGate([before, folder('fewer', { a: ['add', quick] })]), 2, /#mul: the other side has nothing/);
  scratch('renamed/cut.o', '\x7fELF\x02\x01');
  assertEnds(diffGate([before, renamed]), 2, /cut\.o/);
});

test('real kernels: idle arguments, lower bounds, and more work in no less time', needsCorpus, () => {
  const dequant = ['176344.at2500', '15ac29.at2400'].map((name) => corpus(`PTO-ISA_pto-kernels/kernel.so.${name}.o`));
  assertEnds(diffGate(dequant, native), 2, /writes no output/);
  const simt = corpus('cannmirror_asc-devkit/matrix_transpose.asc.o.e92386.at2168.o');
  const kernels = ['--old-kernel', 'copy_kernel', '--new-kernel', 'transpose_naive_kernel'];
  assertEnds(diffGate([simt, simt, ...kernels], native), 2, /lower bound/);
  const gemm = realCase('tilelang-gemm-8192x1024x8192');
  const onBlocks = (blocks) =>
    scratch(`${blocks}.json`, JSON.stringify({ ...JSON.parse(readFileSync(gemm.launch)), blocks }));
  const launches = ['--old-launch', onBlocks(7), '--new-launch', onBlocks(8)];
  assert.ok(printedJson(['diff', gemm.kernel, gemm.kernel, ...launches], native).change_percent >= 0);
});

test('the same code that writes more in less time does not pass', () => {
  const kernel = kernelFile('by-block.s', copying(2048, 'y + BLOCKID * 2048'));
  const launch = (name, members) =>
    scratch(name, JSON.stringify({ args: [{ buffer: 'x' }, { buffer: 'y' }], ...members }));
  const [cold, warm] = [launch('cold.json', { blocks: 1 }), launch('warm.json', { blocks: 2, l2: 'warm' })];
  assertEnds(diffGate([kernel, kernel, '--old-launch', cold, '--new-launch', warm]), 2, /more output in fewer cycles/);
});
