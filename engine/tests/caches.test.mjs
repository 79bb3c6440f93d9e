// The folders that Triton and TileLang leave in their caches.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { TILELANG, TRITON, tritonKernel } from './support/caches.mjs';
import { analyze, corpus, needsCorpus, printed, query, scratch } from './support/pipescope.mjs';

const folder = (name, files) =>
  dirname(Object.entries(files).map(([file, content]) => scratch(`${name}/${file}`, content))[0]);

function launchOf(path, setup = {}) {
  const [report, { launch }] = query([{ query: 'analyze', setup }, { query: 'launch' }], { files: [path] });
  assert.ok(launch, report.error);
  const buffers = launch.args.filter((argument) => argument.buffer);
  const numbers = launch.args.filter((argument) => argument.name).map(({ name, i32 }) => [name, i32]);
  return { report, buffers, names: buffers.map(({ buffer }) => buffer), numbers: Object.fromEntries(numbers) };
}

const triton = { 'double.npubin': tritonKernel(), ...TRITON };

test("a Triton folder gives the arguments' names, types and roles, and the chip", () => {
  const { report, buffers, names } = launchOf(folder('triton', triton));
  assert.equal(report.run.chip, 'Ascend910B4');
  assert.deepEqual(names, ['sync', 'lock', 'workspace', 'x_ptr', 'y_ptr']);
  assert.deepEqual(
    buffers.slice(3).map(({ dtype, role }) => `${dtype} ${role}`),
    ['float32 input', 'float32 output'],
  );
  assert.match(report.run.assumed.join('\n'), /^count = /m);
});

test("Triton's grid follows the block count, unless it is set", () => {
  const path = folder('grid', triton);
  const edited = (values) => launchOf(path, { edits: { blocks: 6, values: { count: 1024, ...values } } });
  const { report, numbers } = edited({});
  assert.deepEqual(numbers, { count: 1024, gridX: 6, gridY: 1, gridZ: 1 });
  assert.equal(report.run.gm_write_bytes, 6 * 4096);
  assert.ok(!report.findings.some(({ severity }) => severity === 'error'));
  assert.deepEqual(edited({ gridY: 2 }).numbers, { count: 1024, gridX: 3, gridY: 2, gridZ: 1 });
});

test('each kernel of a cache takes only what lies in its own folder', () => {
  const root = dirname(folder('cache/A', triton));
  folder('cache/B', {
    ...triton,
    'double.npubin': tritonKernel('vec_mul'),
    'double.json': TRITON['double.json'].replace('910B4', '910B1'),
  });
  folder('cache/C', { 'double.npubin': tritonKernel('vec_sub') });
  const of = (name) => launchOf(root, { subject: `${root}/${name}/double.npubin#double` });
  assert.deepEqual([of('A').report.run.chip, of('B').report.run.chip], ['Ascend910B4', 'Ascend910B1']);
  assert.ok(!of('C').names.includes('x_ptr'));
});

test('IR that is cut short or is for another kernel tells nothing', () => {
  const ir = TRITON['double.ttadapter'];
  const others = [ir.replace('@double', '@other'), ir.replace(/, %arg9.*?\)/, ')'), ir.replace(') attr', ' attr')];
  for (const [index, text] of others.entries())
    assert.ok(!launchOf(folder(`odd${index}`, { ...triton, 'double.ttadapter': text })).names.includes('lock'));
});

test('a review keeps the names, and not the IR', () => {
  const review = scratch('triton.pipescope');
  printed(['share', folder('shared', triton), '-o', review], { builds: ['optimised'] });
  assert.match(analyze([review]).run.assumed.join('\n'), /^count = /m);
  assert.doesNotMatch(readFileSync(review, 'utf8'), /ttadapter|ttir/);
});

test('a TileLang folder gives names, types and the block count', () => {
  const { report, buffers } = launchOf(folder('tilelang', { 'kernel.o': tritonKernel(), ...TILELANG }));
  assert.deepEqual(
    buffers.map(({ buffer, dtype }) => `${buffer} ${dtype}`),
    ['A float16', 'B bfloat16', 'C undefined', 'X float32', 'Y int32'],
  );
  assert.equal(report.run.blocks, 12);
  assert.doesNotMatch(report.run.assumed.join('\n'), /blocks/);
});

test("TileLang's real library runs its whole product", needsCorpus, () => {
  const source = `#include "tl_templates/ascend/common.h"
    extern "C" __global__ __aicore__ void main_kernel( GM_ADDR A_handle,  GM_ADDR B_handle,  GM_ADDR C_handle, uint64_t fftsAddr) {
      C.SetGlobalBuffer((__gm__ half*)C_handle);
    }
    extern "C" void call() { main_kernel<<<256, nullptr, stream>>>(); }`;
  const library = readFileSync(corpus('tile-ai_tilelang-ascend/host/kernel_lib.so.40a152'));
  const path = folder('real', { 'kernel_lib.so': library, 'wrapped_kernel.cu': source });
  const [{ run }, { launch }] = query([{ query: 'analyze' }, { query: 'launch' }], {
    files: [path],
    builds: ['optimised'],
  });
  assert.deepEqual([run.macs, run.gm_write_bytes], [8192 * 1024 * 8192, 8192 * 1024 * 2]);
  assert.equal(launch.args.find(({ buffer }) => buffer === 'C').dtype, 'float16');
});
