// Exit status 0 means that everything given was checked, and is sound.
import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { copying, gate, kernelFile, kernelText, RACING } from './support/gates.mjs';
import {
  analyze,
  corpus,
  needsCorpus,
  pipescope,
  printedJson,
  query,
  realCases,
  scratch,
} from './support/pipescope.mjs';
import { PIPE_TABLE } from './support/profiles.mjs';
import { tiledKernel, words } from './support/tiled_kernel.mjs';
import { zip } from './support/zip.mjs';

const native = { builds: ['optimised'] };
const SHORT = ['--instruction-limit', '50000'];
const sound = kernelFile('sound.s', copying());
const errorsOf = (args) =>
  analyze(args)
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule }) => rule);

function assertCannotPass({ status, stdout, stderr }, cause) {
  assert.equal(status, 2, stderr);
  assert.match(stderr, cause);
  assert.doesNotMatch(stdout, /No findings/);
}

test('a sound kernel passes, also if it only reads', () => {
  for (const file of [sound, kernelFile('reads.s', 'copy a, x, 512')]) {
    assert.equal(gate([file]).status, 0);
    assert.deepEqual(analyze([file]).incomplete, []);
  }
});

test('each kind of fault is an error', () => {
  const faults = [
    ['TRAP', /aborted itself/],
    ['let p = 0\ncopy a, GM(p), 512', /copy from 0x0/],
    ['let p = 4096\ncopy GM(p), a, 512', /copy to 0x1000/],
    ['let p = 0 - 64\ncopy a, GM(p), 32', /copy from 0xffffffffffc0/],
    ['MOV X9, 0\nLD.b32 X8, [X9, 8]', /scalar access to 0x8/],
  ];
  for (const [body, cause] of faults) {
    const file = kernelFile('fault.s', `${copying()}\n${body}`);
    const { status, stderr } = gate([file]);
    assert.equal(status, 1, body);
    assert.match(stderr, cause);
    assert.deepEqual(errorsOf([file]), ['fault']);
  }
  const { run } = analyze([sound, '--set', 'y=0']);
  assert.deepEqual([run.outcome, run.gm_write_bytes], ['fault', 0]);
});

test('a pointer that comes from a tensor is not taken for null', () => {
  const file = kernelFile(
    'indirect.s',
    'let p = x\nLD.b64 X9, [p, 0]\ncopy a, GM(X9), 512\nsync MTE2, MTE3\ncopy y, a, 512',
  );
  assert.equal(analyze([file]).run.outcome, 'ends');
});

test('a loop that cannot end is an error, whatever grows inside it', () => {
  const loops = {
    'no exit': 'let n = 0\ntop:\nlet n = n + 1\nJUMP top',
    'the wrong counter': 'let i = 0\nlet j = 0\ntop:\nlet j = j + 1\nif i < 10\nJUMP top\nendif',
    'a counter that wraps': 'let i = 0\ntop:\nlet i = (i + 1) & 255\nif i < 300\nJUMP top\nendif',
    'an inner loop and copies': `let n = 0\ntop:\nfor i in 0..3\n${copying(64, 'y + n')}\nendfor\nlet n = n + 64\nJUMP top`,
    'a bound in the arguments': 'MOV X9, PARA_BASE\ntop:\nLD.b64 X8, [X9, 0]\nif X8 != 0\nJUMP top\nendif',
  };
  for (const [name, body] of Object.entries(loops)) {
    const file = kernelFile('endless.s', body);
    assert.deepEqual(errorsOf([file, ...SHORT]), ['endless-loop'], name);
    assert.equal(gate([file, ...SHORT]).status, 1, name);
  }
});

test('a loop that is only long is no error, and cannot pass', () => {
  const onStack = 'MOV X9, COREID\nlet top_of_stack = X9 * 0x8000 + 0x100100';
  const loops = {
    'a counter': 'for i in 0..100000000\nendfor',
    'two nested counters': 'for i in 0..100000000\nfor j in 0..2\nendfor\nendfor',
    'a counter that is tested one trip late':
      'let i = 0\nlet j = 0\ntop:\nlet late = j >> 30\nlet j = i\nlet i = i + 1\nif late == 0\nJUMP top\nendif',
    'a counter on the stack': `${onStack}\ntop:\nLD.b32 X8, [top_of_stack, 0]\nADD.s64 X8, X8, 1\nST.b32 X8, [top_of_stack, 0]\nlet done = X8 >> 30\nMOV X8, 0\nif done == 0\nJUMP top\nendif`,
    'a counter in global memory':
      'let p = y\nMOV X8, 0\nST.b32 X8, [p, 0]\ntop:\nLD.b32 X8, [p, 0]\nADD.s64 X8, X8, 1\nST.b32 X8, [p, 0]\nlet done = X8 >> 30\nMOV X8, 0\nif done == 0\nJUMP top\nendif',
  };
  for (const [name, body] of Object.entries(loops)) {
    const file = kernelFile('long.s', `${body}\n${RACING}`);
    for (const limit of [50000, 50001, 50002, 50003, 50004, 50005, 50006])
      assert.deepEqual(analyze([file, '--instruction-limit', `${limit}`], native).findings, [], name);
    const result = gate([file, ...SHORT]);
    assertCannotPass(result, /limit of 50,000 instructions/);
    assert.match(result.stdout, /--instruction-limit/);
  }
});

test('what was not checked cannot pass, and does not read as clean', () => {
  const idle = kernelFile('idle.s', `if n != 0\n${copying()}\nendif`, { head: '.arg n, u32, 0' });
  const oneCase = { param_desc: [{ param_type: 'input' }, { param_type: 'output' }] };
  const cases = [
    [[kernelFile('unknown.s', '.word 0xffffffff')], /no instruction that we know/],
    [[sound, '--setup', '{"checks":"off"}'], /turns the checks off/],
    [[idle], /no work to do/],
    [[kernelFile('empty.s', '')], /no work to do/],
    [[sound, '--launch', scratch('cases.json', JSON.stringify({ test_cases: [oneCase, oneCase] }))], /only the first/],
    [[scratch('PipeUtilization.csv', PIPE_TABLE)], /times alone/],
  ];
  for (const [args, cause] of cases) {
    assertCannotPass(gate(args), cause);
    const { status, stdout } = pipescope(['analyze', ...args]);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout, /No findings/);
  }
  assert.equal(gate([idle, '--set', 'n=1']).status, 0);
  assertCannotPass(gate([sound, '--list']), /checks nothing/);
});

test('a race that rests on assumed arguments cannot pass', () => {
  const bare = assembled(tiledKernel('copy UB(0), GM(X1), 64\ncopy GM(X2), UB(0), 64'), undefined, 'suspected');
  const [{ severity, is_suspected_error }] = analyze([bare]).findings;
  assert.deepEqual([severity, is_suspected_error], ['warning', true]);
  assertCannotPass(gate([bare]), /race/);
  assert.equal(gate([assembled(tiledKernel())]).status, 0);
});

test('a race in the last tile of a large product is found', () => {
  const text = readFileSync('samples/matmul.s', 'utf8')
    .replace(/^M = \d+/m, 'M = 16384')
    .replace(/^N = \d+/m, 'N = 16384')
    .replace(/^K = \d+/m, 'K = 8192')
    .replace(/^\.blocks \d+/m, '.blocks 20')
    .replace(/^ *sync CUBE, FIXP.*$/m, (line) => `if tile != M / SIDE * ACROSS - 5\n${line}\nendif`);
  const { status, stderr } = gate([scratch('late-race.s', text)], native);
  assert.equal(status, 1);
  assert.match(stderr, /"race": FIXP/);
});

test('every kernel is covered: of several files, of one file, and of an archive', () => {
  const racing = kernelFile('racing.s', RACING, { name: 'racing' });
  const both = scratch(
    'both.s',
    `${kernelText(copying())}.kernel second, vector\n.buffer b, UB, 4096\ncopy b, x, 512\ncopy y, b, 512\nEND`,
  );
  const archive = scratch('both.zip', zip([sound, racing].map((path, index) => [`${index}.s`, readFileSync(path)])));
  for (const args of [[sound, racing], [both], [archive]]) {
    const { status, stdout } = gate(args);
    assert.equal(status, 1);
    assert.doesNotMatch(stdout, /No findings/);
    assert.equal(pipescope(['summary', ...args, '--fail-on', 'error']).status, 1);
  }
  assert.equal(gate([both, '--kernel', 'k']).status, 0);
  assert.equal(gate([sound, kernelFile('also-sound.s', copying(64))]).status, 0);
});

const tiled = readFileSync(assembled(tiledKernel()));
const launch = (tileBytes, members = {}) =>
  JSON.stringify({
    blocks: 1,
    args: [{ buffer: 'x' }, { buffer: 'y' }, { buffer: 'tiling', hex: words(tileBytes, 1).toString('hex') }],
    ...members,
  });

function folder(name, files) {
  for (const [path, content] of Object.entries(files)) scratch(`${name}/${path}`, content);
  return dirname(scratch(`${name}/x`));
}

test('every launch is covered', () => {
  const path = folder('launches', { 'k.o': tiled, 'a.json': launch(1 << 18), 'b.json': launch(64) });
  const ways = [[path], [`${path}/k.o`, `${path}/a.json`, `${path}/b.json`], [path, '--launch', `${path}/b.json`]];
  for (const args of ways) assert.match(gate(args).stderr, /trips on .*a\.json: the error "buffer-overflow"/);
  assert.match(pipescope(['analyze', path]).stderr, /a\.json is another launch/);
  const { kernels } = printedJson(['summary', path]);
  assert.deepEqual(
    kernels.map(({ launch_file, run }) => [launch_file.slice(-6), run.gm_write_bytes]),
    [
      ['a.json', 1 << 18],
      ['b.json', 64],
    ],
  );
  const sameCode = [512, 1 << 18].map((bytes) =>
    kernelFile(`carried-${bytes}.s`, copying('n'), { head: `.arg n, u32, ${bytes}` }),
  );
  assert.equal(gate(sameCode).status, 1);
});

test('a launch that names no kernel goes with the kernel file that it is named after', () => {
  const other = readFileSync(assembled(kernelText(copying())));
  const path = folder('pairs', { 'add.o': other, 'mul.o': tiled, 'mul.launch.json': launch(96) });
  const { kernels } = printedJson(['summary', path]);
  assert.deepEqual(
    kernels.map(({ launch_file }) => launch_file?.split('/').at(-1)),
    [undefined, 'mul.launch.json'],
  );
  assert.equal(analyze([path]).run.gm_write_bytes, 96);
});

test('a file that was passed over fails the gate', () => {
  const extras = {
    'bad.json': [launch(64).replace(/}$/, ',}'), /comma/],
    'misspelt.json': [
      launch(64).replace('args', 'arguments').replace('"blocks"', '"chip":"910B","block_dim"'),
      /no member/,
    ],
    'old.json': [launch(64, { kernel: 'tiled_0123' }), /tiled_0123/],
    'cut.o': [tiled.subarray(0, 200), /cut short/],
    'empty.o': ['', /empty\.o is empty/],
    'cut.zip': [zip([['cut.o', tiled.subarray(0, 200)]]), /cut short/],
  };
  for (const [name, [content, cause]] of Object.entries(extras)) {
    const path = folder(`with-${name}`, { 'k.o': tiled, 'k.json': launch(64), [name]: content });
    assertCannotPass(gate([path]), cause);
    assertCannotPass(pipescope(['summary', path, '--fail-on', 'error']), cause);
    assert.match(pipescope(['summary', path]).stderr, cause);
  }
  const linked = folder('broken-link', { 'k.o': tiled });
  symlinkSync('gone.o', `${linked}/new.o`);
  assertCannotPass(gate([linked]), /new\.o/);
  assertCannotPass(gate([sound, scratch('notes.txt', 'words')]), /notes\.txt/);
});

test("a build folder's host objects, notes and tensors do not", () => {
  const host = readFileSync('build/native/engine/base/arena.o');
  const path = folder('build', { 'k.o': tiled, 'k.json': launch(64), 'host.o': host, 'README.md': 'words' });
  mkdirSync(`${path}/input`);
  // Together past the session's memory, and each past the limit for a file: they pass only if they are not read.
  for (const index of [0, 1, 2, 3]) truncateSync(scratch(`build/input/input_${index}.bin`, ''), 600 << 20);
  for (const command of ['analyze', 'summary']) {
    const { status, stderr } = pipescope([command, path, '--fail-on', 'error']);
    assert.deepEqual([status, stderr], [0, '']);
  }
});

test('the default kernel is one that does work, and its empty twin fails no gate', () => {
  const empty = assembled('.kernel k, cube\nMOV X1, 1\nEND', undefined, 'twins/a-cube');
  const working = assembled(kernelText(copying()), undefined, 'twins/b-vector');
  for (const choice of [[], ['--kernel', 'k']]) {
    assert.equal(analyze([empty, working, ...choice]).subject.file, working);
    assert.equal(gate([empty, working, ...choice]).status, 0);
  }
  const stubFirst = assembled(
    '.kernel stub, vector\nEND\n.kernel real, vector\nMOV X1, PARA_BASE\nLD.b64 X1, [X1, 0]\ncopy GM(X1), UB(0), 32\nEND',
  );
  assert.equal(analyze([stubFirst]).run.kernel, 'real');
  const [{ runs }] = query([{ query: 'runs' }], { files: [empty, working] });
  assert.deepEqual(
    runs.map(({ is_superseded }) => is_superseded),
    [true, undefined],
  );
});

test('real kernels: every launch passes but the one that hangs', needsCorpus, () => {
  for (const { name, args } of realCases())
    assert.equal(gate(args, native).status, name === 'ptoisa-dequant-deadlock' ? 1 : 0, name);
  assertCannotPass(gate([corpus('PTO-ISA_pto-kernels/kernel.so.15ac29.at2400.o')], native), /writes no output/);
  const builds = ['b8243c', 'cfe0b1'].map((hash) => corpus(`hicann_ops-blas/sger_kernel.cpp.${hash}.o`));
  assert.equal(analyze([...builds, '--kernel', 'sger_kernel_do'], native).subject.file, builds[1]);
});
