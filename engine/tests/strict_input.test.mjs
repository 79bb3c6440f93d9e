// Nothing that the user gave is dropped in silence, and nothing of theirs is written over.
import assert from 'node:assert/strict';
import { linkSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { copying, kernelFile, kernelText } from './support/gates.mjs';
import { analyze, pipescope, printed, printedJson, refusal, scratch } from './support/pipescope.mjs';
import { linkOf } from './support/review.mjs';
import { tiledKernel, words } from './support/tiled_kernel.mjs';

const kernel = assembled(tiledKernel(), undefined, 'tiled');
const ARGS = '[{"buffer":"x"},{"buffer":"y"},{"buffer":"tiling","fields":[{"u32":64},{"u32":2}]}]';
const launch = (members) => scratch('launch.json', `{"args":${ARGS},${members}}`);

test('an unknown or repeated member of a launch is refused, with the nearest right name', () => {
  const cases = [
    ['"block_dim":8', /no member "block_dim"; did you mean "blocks"/],
    ['"blockDim":8', /did you mean "blocks"/],
    ['"l2_cache":"warm"', /did you mean "l2"/],
    ['"freq":900', /did you mean "mhz"/],
    ['"kernal":"tiled"', /did you mean "kernel"/],
    ['"busyCores":{}', /did you mean "busy_cores"/],
    ['"colour":1', /it may have version, kernel/],
    ['"blocks":2,"BLOCKS":4', /"BLOCKS" twice/],
    ['"busy_cores":{"aic":1}', /busy_cores has no member "aic"; did you mean "cube"/],
    ['"branches":[{"address":4,"take":false}]', /branches\[0\] has no member "take"; did you mean "taken"/],
  ];
  for (const [members, message] of cases)
    assert.match(refusal(['analyze', kernel, '--launch', launch(members)]), message);
  const argument = (text) => refusal(['analyze', kernel, scratch('l.json', `{"blocks":1,"args":[${text}]}`)]);
  assert.match(argument('{"buffer":"t","fields":[{"uint32":1}]}'), /args\[0\]: fields\[0\] .* did you mean "u32"/);
  assert.match(argument('{"buffer":"t","u32":1}'), /both "buffer" and "u32"/);
  assert.match(argument('{"u32":1,"fields":[]}'), /"fields" but no "buffer"/);
  assert.match(argument('{"buffer":"t","role":"out"}'), /input, output, inout or workspace/);
  assert.match(argument('{"buffer":"t","dtype":"float17"}'), /args\[0\]: no type is named "float17"/);
  assert.match(argument('{"buffer":"t","shape":"8x2048"}'), /args\[0\]: "shape" must be a list/);
});

test("a buffer's type, shape and role stay with the launch", () => {
  const x = { buffer: 'x', dtype: 'torch.half', shape: [8, 2048], role: 'INPUT' };
  const args = [x, { buffer: 'y', dtype: 'float8_e5m2' }, JSON.parse(ARGS)[2]];
  const saved = scratch('saved.json');
  printed(['launch', kernel, scratch('typed.json', JSON.stringify({ blocks: 1, args })), '--write-launch', saved]);
  const kept = JSON.parse(readFileSync(saved, 'utf8')).args;
  assert.deepEqual(kept.slice(0, 2), [{ ...x, dtype: 'float16', role: 'input' }, args[1]]);
});

test('remarks are allowed', () => {
  const remarks = '"blocks":3,"comment":"a","$schema":"b","_why":{"deep":1},"description":"c"';
  assert.equal(analyze([kernel, launch(remarks)]).run.gm_write_bytes, 3 * 128);
});

test('so is a setup, and its clock holds for a kernel', () => {
  const setup = (text, ...more) => refusal(['analyze', kernel, '--setup', text, ...more]);
  assert.match(setup('{"check":"off"}'), /did you mean "checks"/);
  assert.match(setup('{"blocks":8}'), /did you mean "edits"/);
  assert.match(setup('{"edits":{"block_dim":8}}'), /edits has no member "block_dim"/);
  assert.match(setup('{"scheduler":{"cont":1}}'), /did you mean "count"/);
  assert.match(setup('{"chip":"910B1"}', '--chip', '910B3'), /"chip" twice/);
  assert.match(setup('{"instruction_limit":0}'), /from 1 to/);
  assert.equal(analyze([kernel, launch('"blocks":1'), '--setup', '{"mhz":900}']).run.mhz, 900);
});

test('an option that is given twice is refused, unless it says the same or adds up', () => {
  assert.match(refusal(['analyze', kernel, '--fail-on', 'advice', '--fail-on', 'error']), /--fail-on is given twice/);
  assert.match(refusal(['sweep', kernel, '--vary', 'blocks=1,2', '--vary', 'blocks=4']), /blocks is varied twice/);
  assert.match(refusal(['analyze', kernel, '--set', 'tiling+4=1', '--set', 'tiling+4=2']), /"tiling\+4" twice/);
  assert.match(refusal(['analyze', kernel, '--instruction-limit', '0']), /from 1 to/);
  assert.equal(analyze([kernel, launch('"l2":"cold"'), '--blocks', '2', '--blocks=2']).run.blocks, 2);
  const file = scratch('constants.json', '{"read_latency":900}');
  const cycles = (...args) =>
    analyze([kernel, launch('"blocks":1'), '--constant', 'read_latency=300', ...args]).run.cycles;
  assert.equal(cycles('--constants', file), cycles());
});

test('a review that holds such members opens as it did', () => {
  const elf = readFileSync(kernel);
  const stray = { blocks: 3, block_dim: 8, args: JSON.parse(ARGS) };
  const open = (setup, files = {}) => {
    const all = Object.entries({ 'k.o': elf, ...files });
    const main = { files: all.map(([path, { length }]) => ({ path, bytes: length })), setup };
    return analyze([linkOf({ model: '0.1.0', main }, Buffer.concat(all.map(([, bytes]) => bytes)))]).run;
  };
  assert.equal(open({ launch: stray, colour: 1, instruction_limit: 0, edits: { freq: 1 } }).gm_write_bytes, 3 * 128);
  const files = { 'k.json': Buffer.from(JSON.stringify(stray, null, 2)), 'z.cpp': Buffer.from('#include <a>') };
  assert.equal(open({}, files).gm_write_bytes, 3 * 128);
  assert.equal(open({ edits: { blocks: 1, values: { 'tiling2+0': 32, 'tiling2+4': 3 } } }).gm_write_bytes, 96);
});

test('no command writes over one of its inputs', () => {
  const text = kernelFile('inputs/k.s', copying());
  const given = launch('"blocks":1');
  const header = scratch('t.h', 'struct T { uint32_t a, b; };');
  const alias = scratch('alias.o');
  linkSync(kernel, alias);
  const commands = [
    [kernel, ['export', kernel, '-o', kernel]],
    [kernel, ['disasm', kernel, '-o', alias]],
    [kernel, ['share', kernel, '-o', `${dirname(kernel)}/./tiled.o`]],
    [text, ['graph', dirname(text), '-o', text]],
    [text, ['asm', text, '-o', text]],
    [given, ['launch', kernel, '--launch', given, '--write-launch', given]],
    [header, ['export', kernel, '--struct', header, '-o', header]],
    [given, ['asm', text, '-o', scratch('out.o'), '--launch', given]],
  ];
  for (const [input, args] of commands) {
    const before = readFileSync(input);
    assert.match(refusal(args), /one of this command's inputs|--write-launch replaces it/);
    assert.deepEqual(readFileSync(input), before);
  }
  for (const again of [1, 2]) {
    assert.equal(
      pipescope(['asm', text, '-o', scratch('out.o'), '--launch', scratch('new.json')]).status,
      0,
      `${again}`,
    );
    printed(['graph', dirname(text), '-o', scratch('inputs/graph.svg')]);
  }
});

test('a saved launch keeps the assumption about its buffers', () => {
  const bare = assembled(kernelText(copying()), undefined, 'bare');
  const saved = scratch('saved.json');
  printed(['launch', bare, '--write-launch', saved]);
  assert.match(analyze([bare]).run.assumed.join(), /a buffer of its own/);
  assert.deepEqual(analyze([bare, saved]).run.assumed, analyze([bare]).run.assumed);
});

test('msprof passes its parameters by kind, whatever their order in the file', () => {
  const param_desc = [
    { param_type: 'tiling', tiling_data_path: 't.bin' },
    { param_type: 'output', name: 'result' },
    { param_type: 'input', name: 'source' },
  ];
  const config = scratch('sim/config.json', JSON.stringify({ blockdim: 1, test_cases: [{ param_desc }] }));
  scratch('sim/t.bin', words(64, 1));
  assert.match(printed(['launch', kernel, '--launch', config]), /source \(read\), result \(written\), tiling \(read\)/);
});

test('tiling data goes to the argument that the kernel reads it from, whatever the companion omits', () => {
  const NAME = `Op_${'a'.repeat(32)}`;
  const operator = (offset) =>
    assembled(
      tiledKernel()
        .replace('tiled', `${NAME}_0`)
        .replace('[X0, 16]', '[X0, 24]')
        .replace('[X3, 0]', `[X3, ${offset}]`)
        .replace('[X3, 4]', `[X3, ${offset + 4}]`),
      undefined,
      `operator${offset}/${NAME}`,
    );
  const whole = {
    binFileName: NAME,
    kernelName: NAME,
    opParaSize: 128,
    parameters: [null, null, null],
    workspace: { num: 1 },
    supportInfo: { inputs: [{ name: 'x' }], outputs: [{ name: 'y' }] },
  };
  const omissions = [
    {},
    { parameters: [] },
    { parameters: undefined, supportInfo: undefined },
    { parameters: [], workspace: undefined },
    { parameters: [], supportInfo: { inputs: [{ name: 'x' }] } },
    { parameters: [null, null], workspace: undefined },
    { opParaSize: undefined },
  ];
  for (const offset of [0, 80]) {
    const tiling = ['--tiling', scratch('t.bin', Buffer.concat([Buffer.alloc(offset), words(96, 5)])), '--blocks', '1'];
    const file = operator(offset);
    assert.equal(analyze([file, ...tiling]).run.gm_write_bytes, 480);
    for (const omitted of omissions) {
      const companion = scratch('companion.json', JSON.stringify({ ...whole, ...omitted }));
      const { buffers, launch: saved } = printedJson(['launch', file, companion, ...tiling], { builds: ['optimised'] });
      assert.equal(buffers[3].name, 'tiling', JSON.stringify(omitted));
      assert.deepEqual(
        saved.args[3].fields.slice(-2).map(({ u32 }) => u32),
        [96, 5],
      );
    }
  }
});

test('an argument that is multiplied is not taken for the pointer that an address lacks', () => {
  const task = assembled(
    '.kernel kernel_entry, vector\nLD.b64 X1, [X0, 0]\nLD.b64 X2, [X0, 8]\nLD.b64 X1, [X1, 0]\nMOV X3, 0x5000\nMUL.s64 X2, X2, X3\nADD.s64 X1, X1, X2\ncopy GM(X1), UB(0), 64\nRET',
  );
  assert.match(printed(['launch', task]), /arg0\.data \(written\)/);
});

test('a negative value in an unsigned field is remarked on', () => {
  const args = [kernel, launch('"blocks":1'), '--set', 'tiling+4=0', '--set'];
  assert.match(analyze([...args, 'tiling+0=-1']).notes.join(), /tiling\+0 is a u32, .* stored as 4294967295/);
  assert.match(pipescope(['launch', ...args, 'tiling+0=-1']).stderr, /stored as 4294967295/);
  assert.deepEqual(analyze([...args, 'tiling+0:i32=-1']).notes, []);
});
