import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import {
  analyze,
  needsCorpus,
  pipescope,
  printedJson,
  query,
  realCase,
  refusal,
  scratch,
} from './support/pipescope.mjs';
import { TILED_STRUCT, tiledKernel, words } from './support/tiled_kernel.mjs';

const kernel = assembled(tiledKernel(), undefined, 'kernels/tiled');
const struct = ['--struct', scratch('tiling.h', TILED_STRUCT)];
const ALL_SET = [...struct, '--set', 'tileBytes=1024', '--set', 'tiles=3', '--blocks', '2'];
// Most tests start from the launch that was found, which spares them the search.
const found = ['--launch', scratch('found.json', JSON.stringify(printedJson(['launch', kernel]).found))];
const run = (...args) => analyze([kernel, ...found, ...args]).run;
const runBare = (...args) => analyze([kernel, ...args]).run;
const assumedNames = ({ assumed }) => assumed.map((sentence) => sentence.split(' = ')[0]);

test('a value that is set leaves the assumptions, and the rest stay under their names', () => {
  const partly = run(...struct, '--set', 'TILEBYTES=1024');
  assert.deepEqual(assumedNames(partly), ['chip', 'tiles', 'blocks']);
  assert.match(partly.assumed[1], /trip count of the loop at 0x/);
  const wholly = run(...ALL_SET);
  assert.deepEqual(assumedNames(wholly), ['chip']);
  assert.equal(wholly.gm_write_bytes, 2 * 3 * 1024);
  assert.deepEqual(
    run('--set', 'tiling+0=0x400', '--set', 'tiling+4=3', '--blocks', '2', '--chip', '910B3').assumed,
    [],
  );
});

test('a saved launch gives the same result, with the same values assumed', () => {
  const path = scratch('saved.json');
  for (const edits of [
    [],
    [...struct, '--set', 'tiles=5', '--l2', 'warm', '--mhz', '1000', '--busy-cores', '2,40'],
    ALL_SET,
  ]) {
    assert.equal(pipescope(['launch', kernel, ...found, ...edits, '--write-launch', path]).status, 0);
    assert.deepEqual(runBare('--launch', path), run(...edits));
    assert.deepEqual(printedJson(['launch', kernel, path]).launch, JSON.parse(readFileSync(path, 'utf8')));
  }
});

test('every type, unaligned places and shared buffers survive saving', () => {
  const fields = [
    { u32: 64 },
    { u32: 1 },
    { i8: -3 },
    { offset: 9, name: 'odd', u16: 7 },
    { hex: 'ff', assumed: true },
    { f32: 0.1 },
    { u64: '18446744073709551615' },
    { f64: -2.5 },
    { buffer: 'x' },
  ];
  const args = [{ buffer: 'x' }, { buffer: 'x' }, { buffer: 'tiling', fields }];
  assert.deepEqual(
    printedJson(['launch', kernel, scratch('types.json', JSON.stringify({ blocks: 1, args }))]).launch.args,
    args,
  );
});

test('passing the found launch back changes no result', () => {
  const edits = [...struct, '--set', 'tiles=7'];
  assert.deepEqual(run(...edits), runBare(...edits));
  assert.deepEqual(run(), runBare());
});

test('a bad edit is refused with its cause', () => {
  const refused = (...args) => refusal(['analyze', kernel, ...found, ...args]);
  assert.match(refused(...struct, '--set', 'tile=1'), /no field "tile"; the launch has tileBytes, tiles/);
  assert.match(refused(...struct, '--set', 'tiles=1.5'), /tiles must be a whole number from 0 to 4294967295/);
  assert.match(refused('--set', 'tiling+4=4294967296'), /tiling\+4 must be a whole number from 0 to/);
  assert.match(refused('--set', 'tiling+4:i8=128'), /must be a whole number from -128 to 127/);
  assert.match(refused('--mhz', '0'), /the clock in MHz must be from 1 to 100000/);
  assert.match(refused('--busy-cores', '5000,0'), /the number of busy cores must be from 0 to 1000/);
  assert.match(refused('--blocks', '0'), /--blocks takes a whole number from 1/);
  assert.match(refused('--matmul', '16x16'), /give M, N and K/);
  assert.match(refused('--branch', '0x4=maybe'), /taken, not-taken/);
  assert.match(refused('--tiling', scratch('short.bin', words(64))), /short\.bin is too short.* offset 4/);
  assert.match(
    refused('--struct', scratch('bad.h', 'struct T {\n  int a;\n  Shape b;\n};')),
    /bad\.h: line 3: the type "Shape" is not known/,
  );
});

test("a sweep's bad point is explained in words", () => {
  const [, { points }] = query([{ query: 'analyze' }, { query: 'sweep', field: 'blocks', values: '0' }], {
    files: [kernel, found[1]],
  });
  assert.equal(points[0].problem, 'the number of blocks must be a whole number from 1 to 65535');
});

test("a field's type is a guess until a struct names it", () => {
  const guessed = (...args) =>
    printedJson(['launch', kernel, ...found, ...args]).fields.map((field) => field.type_guessed);
  assert.deepEqual(guessed(), [true, true]);
  assert.deepEqual(guessed(...struct), [false, false]);
});

test('a struct that is longer than the tiling data says so', () => {
  const long = [
    '--struct',
    scratch('long.h', 'struct T { int tileBytes, tiles, more; };'),
    '--tiling',
    scratch('two.bin', words(256, 5)),
  ];
  assert.match(analyze([kernel, ...found, ...long]).notes.join(), /12 bytes.* fields from more on are left out/);
  assert.match(
    refusal(['analyze', kernel, ...found, ...long, '--set', 'more=1']),
    /too short for the struct's field "more", at offset 8/,
  );
});

test("a sweep's values may have any separator, but no thousands", () => {
  const ask = (values) => ({ query: 'sweep_values', field: 'blocks', values });
  const [, plain, grouped] = query([{ query: 'analyze' }, ask('\ufeff1;2\r\n4..16X4, 32'), ask('1,024')], {
    files: [kernel, found[1]],
  });
  assert.deepEqual(plain.values, ['1', '2', '4', '16', '32']);
  assert.match(grouped.error, /write 1024/);
});

test('tiling data is known by its content, and other binaries are left alone', () => {
  const report = analyze([kernel, scratch('data', words(256, 5)), '--blocks', '1']);
  assert.equal(report.run.gm_write_bytes, 256 * 5);
  assert.deepEqual(assumedNames(report.run), ['chip']);
  assert.deepEqual(report.notes, ['data is taken as the tiling data.']);
  assert.deepEqual(run(scratch('x.bin', Buffer.alloc(64, 0x91))), run());
});

test('the launch of msprof is read, with or without its tiling file', () => {
  const param_desc = [
    { param_type: 'input', name: 'x', data_path: './x.bin' },
    { param_type: 'output', name: 'y' },
    { param_type: 'tiling', tiling_data_size: 8, tiling_data_path: './t.bin' },
  ];
  const config = scratch(
    'sim/config.json',
    JSON.stringify({ kernel_name: 'tiled', blockdim: 3, test_cases: [{ param_desc }] }),
  );
  const tiling = scratch('sim/t.bin', words(512, 2));
  assert.equal(runBare(config, tiling).gm_write_bytes, 3 * 2 * 512);
  assert.equal(runBare('--launch', config).gm_write_bytes, 3 * 2 * 512);
  const without = analyze([kernel, config]);
  assert.equal(without.run.blocks, 3);
  assert.match(without.notes[0], /takes its tiling data from \.\/t\.bin/);
});

test('the direction of a branch on tensor contents can be chosen', () => {
  const branching = assembled(
    tiledKernel('LD.b8 X6, [X1, 0]\nif X6 != 0\ncopy GM(X2), UB(0), 32\nendif'),
    undefined,
    'branching',
  );
  const args = [{ buffer: 'x' }, { buffer: 'y' }, { buffer: 'tiling', hex: words(64, 1).toString('hex') }];
  const given = [branching, scratch('branching.json', JSON.stringify({ blocks: 1, chip: '910B3', args }))];
  const [{ address, taken }] = analyze(given).run.data_branches;
  const chosen = analyze([...given, '--branch', `${address}=${taken ? 'not-taken' : 'taken'}`]).run;
  assert.equal(chosen.gm_write_bytes, 64 + 32);
  assert.match(chosen.assumed.join(), new RegExp(`^the branch on tensor contents at ${address} is`));
});

test('M, N and K fill the TCubeTiling of the struct', () => {
  const header = scratch('cube.h', 'struct T { uint32_t tileBytes, tiles; AscendC::tiling::TCubeTiling cube; };');
  const { fields, matmul } = printedJson(['launch', kernel, ...found, '--struct', header, '--matmul', '300x40x500']);
  assert.deepEqual(
    matmul,
    ['300', '40', '500'].map((value) => ({ value, assumed: false })),
  );
  const { place, value, assumed } = fields.find(({ name }) => name === 'cube.singleCoreM');
  assert.deepEqual([place, value, assumed], ['tiling+28', '160', true]);
  const partly = printedJson(['launch', kernel, ...found, '--struct', header, '--matmul', '?x40x?']).matmul;
  assert.deepEqual(
    partly.map((size) => size.assumed),
    [true, false, true],
  );
});

test('each point of a sweep is the analysis with that value, however many processes there are', () => {
  const sweep = (...args) => printedJson(['sweep', kernel, ...found, ...ALL_SET, ...args]).points;
  const points = sweep('--vary', 'tiles=1..4x2,9', '--jobs', '3');
  assert.deepEqual(
    points.map(({ value }) => value),
    ['1', '2', '4', '9'],
  );
  assert.equal(points[3].cycles, run(...ALL_SET, '--set', 'tiling+4=9').cycles);
  assert.deepEqual(sweep('--vary', 'tiles=1..4x2,9', '--jobs', '1'), points);
  assert.deepEqual(
    sweep('--vary', 'blocks=1..7+3').map(({ gm_write_bytes }) => gm_write_bytes / 3072),
    [1, 4, 7],
  );
  const [fits, overflows] = sweep('--vary', 'tileBytes=1024,262144');
  assert.equal(fits.problem, undefined);
  assert.match(overflows.problem, /past the end of UB/);
  assert.match(refusal(['sweep', kernel, ...found, '--vary', 'blocks=9..1']), /no value or range/);
  assert.match(refusal(['sweep', kernel, ...found, '--vary', 'blocks=1..5000']), /at most 1000/);
});

test('a summary has every kernel of a folder, as it is analysed alone', () => {
  const sample = scratch('kernels/sample.s', readFileSync(new URL('../../samples/add-double.s', import.meta.url)));
  const { kernels } = printedJson(['summary', dirname(kernel), '--jobs', '2']);
  assert.deepEqual(
    kernels.map(({ title }) => title),
    ['add_double', 'tiled'],
  );
  assert.deepEqual(
    kernels.map(({ run }) => run),
    [analyze([sample]).run, run()],
  );
});

test('M, N and K give a real Matmul kernel the work of its case', needsCorpus, () => {
  const row = realCase('llm4-bmm-256x384x320');
  const edits = ['--matmul', '256x384x320', '--set', 'tiling+200=4', '--set', 'tiling+204=2', '--blocks', '48'];
  const { run, notes } = analyze([row.kernel, ...edits], { builds: ['optimised'] });
  assert.match(notes.join(), /does not divide a product among its blocks/);
  assert.deepEqual(
    [run.gm_read_bytes, run.gm_write_bytes, run.macs],
    [row.gm_read_bytes, row.gm_write_bytes, row.macs].map(Number),
  );
});

test('M, N and K are spread over the blocks, whose cores write the whole result once', needsCorpus, () => {
  const [m, n, k] = [1024, 1536, 512];
  const on = (blocks) => {
    const edits = ['--matmul', `${m}x${n}x${k}`, '--blocks', `${blocks}`, '--input', `c=float32:${m}x${n}`];
    return analyze([...realCase('yunshan-matmul-prelu').args, ...edits], { builds: ['optimised'] });
  };
  let slower = Infinity;
  for (const { run, findings, tensors } of [1, 2, 4, 12].map(on)) {
    assert.equal(run.macs, m * n * k);
    assert.deepEqual(
      findings.filter(({ severity, is_suspected_error }) => severity === 'error' || is_suspected_error),
      [],
    );
    const c = tensors.find(({ name }) => name === 'c');
    assert.deepEqual([c.written_bytes, c.rewritten_bytes, c.written_outside_bytes], [4 * m * n, 0, 0]);
    assert.ok(run.cycles < 0.7 * slower, `${run.blocks} blocks take ${run.cycles} cycles`);
    slower = run.cycles;
  }
});

test('the shares follow the blocks of an edit, and a value that is set stays', () => {
  const header = scratch('shares.h', 'struct T { uint32_t tileBytes, tiles; AscendC::tiling::TCubeTiling cube; };');
  const edits = ['--struct', header, '--matmul', '512x1024x64', '--blocks', '4', '--set', 'cube.baseK=32'];
  const { fields } = printedJson(['launch', kernel, ...found, ...edits]);
  assert.deepEqual(
    ['usedCoreNum', 'singleCoreM', 'singleCoreN', 'baseK'].map(
      (field) => fields.find(({ name }) => name === `cube.${field}`).value,
    ),
    ['8', '256', '256', '32'],
  );
  const notesOf = (shape) => analyze([kernel, ...found, '--struct', header, '--matmul', shape, '--blocks', '4']).notes;
  assert.match(notesOf('500x1000x64').join(), /shares of 256 x 256, for 8 of the 8 cores.*last shares are smaller/);
  assert.doesNotMatch(notesOf('512x1024x64').join(), /smaller/);
});

test('a mangled function also has the name that its source gives it', () => {
  const source = scratch('mangled.s', '.kernel _Z3addPf, vector\n    END\n');
  const [{ name, title }] = analyze([source]).code.functions;
  assert.deepEqual([name, title], ['_Z3addPf', 'add']);
});
