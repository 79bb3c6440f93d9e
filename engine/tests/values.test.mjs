// Runs with values through the command line, on kernels of our own.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { copying, kernelFile } from './support/gates.mjs';
import { sample } from './support/input_sets.mjs';
import { buildFolder, librariesOf, SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, pipescope, printed, printedJson, runBuild, scratch } from './support/pipescope.mjs';
import { halfOf, npy, readNpy } from './support/tensors.mjs';

const NATIVE = { builds: ['optimised'] };
const BUILDS = (process.env.PIPESCOPE_BUILDS ?? 'sanitized,wasm').split(',');
const floats = (count, at) => Float32Array.from({ length: count }, (_, i) => at(i));
const floatFile = (name, shape, at) =>
  scratch(
    name,
    npy(
      '<f4',
      shape,
      floats(
        shape.reduce((a, b) => a * b),
        at,
      ),
    ),
  );
const run = (args, options = NATIVE) => pipescope(['run', ...args], options);
const report = (args, options = NATIVE) => printedJson(['run', ...args], options);

const X = floatFile('x.npy', [4, 32], (i) => i - 9.5);
const COPY = kernelFile('copy.s', copying(512));
const computing = (name, work) =>
  kernelFile(name, `copy a, x, 512\nsync MTE2, VECTOR\n${work}\nsync VECTOR, MTE3\ncopy y, a, 512`);
const DOUBLE = computing('double.s', 'vec_add.f32 a, a, a, 128');
const TWICE = floatFile('twice.npy', [4, 32], (i) => 2 * i - 19);

function refusal(args) {
  const { status, stderr } = run(args, { builds: BUILDS.slice(0, 1) });
  assert.equal(status, 2, `${args.join(' ')} was not refused`);
  return stderr;
}

test('an output is written as .npy or raw, and has the shape of what is expected', () => {
  const [typed, raw] = [scratch('y.npy'), scratch('y.bin')];
  const { values } = report([DOUBLE, '--input', `x=${X}`, '--expect', `y=${TWICE}`, '--output', `y=${typed}`], {});
  assert.deepEqual(readFileSync(typed), readFileSync(TWICE));
  assert.deepEqual(values.tensors, [
    { name: 'x', dtype: 'float32', shape: [4, 32], role: 'input', start: 'array', file: X, is_written: false },
    { name: 'y', dtype: 'float32', shape: [4, 32], role: 'output', start: 'zeros', is_written: true },
  ]);
  const input = scratch(
    'input_x.bin',
    floats(128, (i) => i - 9.5),
  );
  assert.equal(run([DOUBLE, '--input', `x=${input}`, '--output', `y=${raw}`]).status, 0);
  assert.deepEqual(readFileSync(raw), readFileSync(TWICE).subarray(-512));
  assert.match(run([DOUBLE, '--input', `x=${X}`, '--output', `y=${typed}`]).stderr, /nothing gives y a dtype/);
});

test('an expectation that is not met gives the count and the worst, and status 1', () => {
  const golden = floatFile('golden.npy', [4, 32], (i) => 2 * i - 19 + ({ 5: 1e-6, 40: 0.5, 70: -3 }[i] ?? 0));
  const args = [DOUBLE, '--input', `x=${X}`, '--expect', `y=${golden}`];
  const { status, stdout, stderr } = run([...args, '--json']);
  const { values, findings } = JSON.parse(stdout);
  assert.deepEqual([status, values.expected[0].different, values.expected[0].wrong], [1, 3, 2]);
  assert.deepEqual(values.expected[0].worst, {
    index: [2, 6],
    got: '121',
    expected: '118',
    text: 'y[2, 6] is 121, and not 118',
  });
  assert.equal(findings[0].rule, 'wrong-values');
  assert.match(stderr, /y differs from .*golden.npy in 2 of 128 elements/);
  assert.equal(run([...args, '--atol', '3']).status, 0);
  assert.equal(run([...args, '--rtol', '0.03', '--atol', '0']).status, 0);
  assert.equal(pipescope(['analyze', ...args, '--fail-on', 'error'], NATIVE).status, 1);
});

test('NaN matches only NaN, a reference may be finer, and integers must be equal', () => {
  const statusOf = (input, expected) =>
    run([COPY, '--input', `x=${input}`, '--expect', `y=${expected}`, '--atol', '9']).status;
  const nan = floatFile('nan.npy', [128], (i) => (i === 3 ? NaN : i - 9.5));
  assert.deepEqual([statusOf(nan, nan), statusOf(nan, X), statusOf(X, nan)], [0, 1, 1]);
  const fine = scratch('fine.npy', npy('<f8', [128], Float64Array.from(floats(128, (i) => i - 9.5))));
  assert.equal(statusOf(X, `float32:${fine}`), 0);
  const integers = (last) => scratch(`${last}.npy`, npy('<i4', [128], new Int32Array(128).fill(last, 127)));
  assert.equal(statusOf(integers(1), integers(2)), 1);
});

test('the matrix samples compute their products, with the same bits in every build', () => {
  const side = 128;
  const matrix = (rows, seed) => Array.from({ length: rows * side }, (_, i) => ((i * seed) % 11) - 5);
  const [x, w, residual] = [matrix(3 * side, 7), matrix(side, 5), matrix(3 * side, 3)];
  const halves = (name, list) => scratch(name, npy('<f2', [list.length / side, side], Uint16Array.from(list, halfOf)));
  const y = floatFile('relu.npy', [3 * side, side], (i) => {
    let sum = residual[i];
    for (let k = 0; k < side; k++) sum += x[i - (i % side) + k] * w[k * side + (i % side)];
    return Math.max(sum, 0);
  });
  const mixed = scratch(
    'mixed.s',
    sample('mixed.s').replace('.blocks 4', '.blocks 1').replace('ROUNDS = 6', 'ROUNDS = 3'),
  );
  const inputs = [
    `x=${halves('a.npy', x)}`,
    `w=${halves('w.npy', w)}`,
    `residual=${floatFile('r.npy', [3 * side, side], (i) => residual[i])}`,
  ];
  const { values } = report([mixed, ...inputs.flatMap((input) => ['--input', input]), '--expect', `y=${y}`], {});
  assert.equal(values.expected[0].different, 0);

  // Random factors make every sum round.
  const matmul = scratch('matmul.s', sample('matmul.s').replace(/^([MN]) = \d+/gm, '$1 = 128'));
  const products = ['optimised', ...BUILDS].map((build) => {
    const args = ['--input', 'a=float16:128x512', '--input', 'b=float16:512x128', '--output', `c=${scratch('c.bin')}`];
    assert.equal(runBuild(build, ['run', matmul, ...args]).status, 0);
    return readFileSync(scratch('c.bin'));
  });
  assert.ok(new Set(products[0]).size > 200 && products.every((bytes) => bytes.equals(products[0])));
});

test('functions give the same bits in every build, for any bits', () => {
  const noise = Uint32Array.from({ length: 128 }, (_, i) => Math.imul(i + 1, 0x9e3779b1) ^ (i << 13));
  const steps = ['VEXP', 'VLN', 'VSQRT', 'VREC', 'VRSQRT'].flatMap((name) => [`${name}.f32`, `${name}.f16`]);
  const work = steps.map((step, i) => `let to = a + ${512 * (i + 1)}\n${step} to, from, control`).join('\n');
  const kernel = scratch(
    'functions.s',
    `.chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n.kernel k, vector\n.buffer a, UB, 8192\ncopy a, x, 512\nsync MTE2, VECTOR
     let from = a\nlet control = 0x0200080800010001\n${work}\nsync VECTOR, MTE3\ncopy y, a, 5632\nEND\n`,
  );
  const results = ['optimised', ...BUILDS].map((build) => {
    const args = [
      'run',
      kernel,
      '--input',
      `x=${scratch('noise.bin', noise)}`,
      '--output',
      `y=${scratch('f.bin')}`,
      '--json',
    ];
    const { values } = JSON.parse(runBuild(build, args).stdout);
    return [values.rests_on.map(({ id }) => id), readFileSync(scratch('f.bin'))];
  });
  assert.deepEqual(results[0][0], ['half-overflow', 'exp-log', 'square-root', 'estimate-domain']);
  for (const result of results) assert.deepEqual(result, results[0]);
});

test('saturation is a setting, and the report says when it matters', () => {
  const large = scratch('large.npy', npy('<f2', [256], new Uint16Array(256).fill(0x7b00)));
  const resultWith = (...options) => {
    const args = [computing('halves.s', 'vec_add.f16 a, a, a, 256'), '--input', `x=${large}`, ...options];
    const { values } = report([...args, '--output', `y=float16:${scratch('h.npy')}`]);
    return [readNpy(scratch('h.npy'), Uint16Array).elements[255], values.rests_on[0].id];
  };
  assert.deepEqual(
    [resultWith(), resultWith('--saturate')],
    [
      [0x7c00, 'half-overflow'],
      [0x7bff, 'half-overflow'],
    ],
  );
});

test('an operation waits in its pipe for a flag that is set later', () => {
  const late = kernelFile(
    'late.s',
    `wait_flag VECTOR, MTE3\ncopy y, a, 512\nwait_flag MTE2, VECTOR\nvec_add.f32 a, a, a, 128\nset_flag VECTOR, MTE3
     copy a, x, 512\nset_flag MTE2, VECTOR`,
  );
  assert.equal(run([late, '--input', `x=${X}`, '--expect', `y=${TWICE}`]).status, 0);
});

test('branches, addresses and times follow the data', () => {
  const gather = kernelFile(
    'gather.s',
    `let from = x\nlet count = 0\nlet row = 0\nLD.b32 count, [from, 0]\nfor i in 0..count\nlet at = x + 4 + i * 4\nLD.b32 row, [at, 0]
     copy a, x + row * 32, 32\nsync MTE2, MTE3\ncopy y + i * 32, a, 32\nsync MTE3, MTE2\nendfor`,
  );
  const cyclesFor = (rows) => {
    const table = Int32Array.from({ length: 128 }, (_, i) => [rows.length, ...rows][i] ?? i);
    const expected = Int32Array.from(rows.flatMap((row) => [...table.subarray(8 * row, 8 * row + 8)]));
    const { run: ran, values } = analyze(
      [gather, '--input', `x=${scratch('t.bin', table)}`, '--expect', `y=int32:${scratch('e.bin', expected)}`],
      NATIVE,
    );
    assert.deepEqual([values.expected[0].different, ran.data_branches ?? []], [0, []]);
    return ran.cycles;
  };
  assert.ok(cyclesFor([9, 2, 15, 2, 7, 3]) > cyclesFor([4]) + 1000);
  assert.ok(analyze([gather], NATIVE).run.data_branches.length > 0);
});

test('a kernel that does not end writes no output, and what cannot be computed is named', () => {
  const outcomeOf = (kernel, ...options) => {
    const { status, stderr } = run([kernel, '--input', `x=${X}`, '--output', `y=${scratch('none.npy')}`, ...options]);
    assert.ok(!existsSync(scratch('none.npy')));
    return `${status} ${stderr}`;
  };
  assert.match(outcomeOf(kernelFile('hang.s', `wait_flag VECTOR, MTE3\n${copying()}`)), /^1 .*did not run to its end/);
  assert.match(outcomeOf(computing('rare.s', 'VCI X0, X1, X2')), /^2 .*the values of VCI cannot be computed/);
  assert.match(outcomeOf(computing('opaque.s', '.word 0x80000001')), /^2 .*the values of VSCMERGE cannot/);
  assert.match(outcomeOf('samples/add-950.s'), /^2 .*the values of MOV_OUT_TO_UB.* cannot/);
  assert.match(
    outcomeOf(computing('huge.s', 'vec_add.f32 a, a, a, 4000000000'), '--instruction-limit', '100000'),
    /^1 .*limit/,
  );
});

test('random inputs depend on the seed and the name, and keep to their range', () => {
  const drawn = (dtype, Elements, ...options) => {
    printed(
      ['run', COPY, '--input', `x=${dtype}:128`, '--output', `y=${dtype}:128:${scratch('d.npy')}`, ...options],
      NATIVE,
    );
    return [...readNpy(scratch('d.npy'), Elements).elements];
  };
  const first = drawn('float32', Float32Array);
  assert.ok(
    Math.min(...first) >= -1 && Math.min(...first) < -0.8 && Math.max(...first) <= 1 && Math.max(...first) > 0.8,
  );
  assert.deepEqual(drawn('float32', Float32Array, '--seed', '0'), first);
  assert.notDeepEqual(drawn('float32', Float32Array, '--seed', '1'), first);
  assert.deepEqual([...new Set(drawn('int32', Int32Array, '--range', 'x=-2:2'))].sort(), [-1, -2, 0, 1]);
  assert.equal(analyze([COPY, '--input', 'x=float32:128'], NATIVE).values, undefined);
  assert.match(refusal([COPY, '--seed', '1']), /nothing to draw/);
});

test('a package takes its shapes from the arrays, and the contents that it reads', () => {
  const x = floatFile('wide.npy', [3, 1000], (i) => (i % 17) - 8);
  const args = [SAMPLE_OPERATOR, '--input', `x=${x}`, '--attr', 'slope=0.25', '--output', `y=${scratch('leaky.npy')}`];
  assert.deepEqual(report(args).host.outputs[0].shape, [3, 1000]);
  const { header, elements } = readNpy(scratch('leaky.npy'), Float32Array);
  assert.match(header, /'<f4'.*\(3, 1000\)/);
  assert.deepEqual(
    elements,
    floats(3000, (i) => Math.max((i % 17) - 8, ((i % 17) - 8) / 4)),
  );

  const { folder } = buildFolder('operators', librariesOf('operators').slice(0, 1));
  const paddings = scratch('paddings.npy', npy('<i4', [4], Int32Array.of(1, 2, 3, 4)));
  const tilingOf = (...options) => analyze([folder, '--op', 'Pad', ...options], NATIVE).host.tiling_hex;
  assert.equal(
    tilingOf('--input', `x=${X}`, '--input', `paddings=${paddings}`),
    tilingOf('--input', 'x=4x32', '--values', 'paddings=1,2,3,4'),
  );
});

test('diff says whether two builds compute the same', () => {
  const compared = (work) => {
    const args = ['diff', DOUBLE, computing('new.s', work), '--input', `x=${X}`, '--output-shape', 'y=float32:4x32'];
    const { status, stdout } = pipescope([...args, '--fail-if-slower', '50', '--json'], NATIVE);
    return { status, ...JSON.parse(stdout) };
  };
  const scaled = (factor) => compared(`vec_muls.f32 a, a, ${factor}, 128`);
  const [same, close, other] = [scaled('2.0'), scaled('2.0000003'), compared('vec_mul.f32 a, a, a, 128')];
  assert.deepEqual(
    [same, close, other].map(({ status, values }) => [status, values.are_same]),
    [
      [0, true],
      [0, true],
      [1, false],
    ],
  );
  assert.match(same.reasons[0], /the same, bit for bit/);
  assert.match(close.reasons[0], /within the tolerance/);
  assert.match(other.regressions[0], /other values in 128 of the 128 elements of y. At worst, y\[3, 31\]/);
});

test('tune keeps only launches that compute the same', () => {
  // A smaller count leaves all reads and writes, and most of the work, as they were.
  const kernel = kernelFile(
    'tuned.s',
    'copy a, x, 4096\nsync MTE2, VECTOR\nvec_add.f32 a, a, a, count\nsync VECTOR, MTE3\ncopy y, a, 4096',
    { head: '.arg count, u32, 1024' },
  );
  const bestWith = (...options) => printedJson(['tune', kernel, '--vary', 'count=896,1024', ...options], NATIVE);
  assert.equal(bestWith().best.values.count, 896);
  const { best, points } = bestWith('--input', 'x=float32:1024', '--output-shape', 'y=float32:1024', '--seed', '1');
  assert.equal(best.values.count, 1024);
  assert.match(points[0].problem, /computes other values than the given launch: y\[\d+\] is/);
  const swept = pipescope(['sweep', SAMPLE_OPERATOR, '--input', `x=${X}`, '--vary', 'x.0=8,16'], NATIVE);
  assert.match(swept.stdout + swept.stderr, /keep their shapes/);
});

test('arrays in any order and from any writer are read alike', () => {
  const value = (row, column) => 32 * row + column - 9.5;
  const [plain, byColumns] = [floats(128, (i) => i - 9.5), floats(128, (i) => value(i % 4, i >> 2))];
  const forms = [
    npy('<f4', [4, 32], byColumns, { fortran: true }),
    npy('>f4', [4, 32], Buffer.from(plain.slice().buffer).swap32()),
    npy('', [], plain, { header: `{"shape":(4L,32L,),"fortran_order":False,"descr":"=f4"}` }),
  ];
  for (const bytes of forms)
    assert.equal(
      run([COPY, '--input', `x=${scratch('form.npy', bytes)}`, '--expect', `y=${X}`, '--atol', '0']).status,
      0,
    );
  const typeOf = (descr, stated) =>
    report([COPY, '--input', `x=${stated}${scratch('b.npy', npy(descr, [256], plain))}`]).values.tensors[0].dtype;
  assert.deepEqual([typeOf('<V2', ''), typeOf('<u2', 'bf16:'), typeOf('<f2', 'bfloat16:')], Array(3).fill('bfloat16'));
});

test('a bad tensor is refused with its file and the cause', () => {
  const few = new Float32Array(4);
  for (const [content, message] of [
    [npy('|O', [4], few), /bad.npy holds pickled Python objects/],
    [npy('<c8', [2], few), /the type "<c8"/],
    [npy('', [], few, { header: "{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (4,)}" }), /holds records/],
    [npy('<f4', [5], few), /16 bytes of elements, which does not fit its header's float32:5/],
    [npy('<f4', [2 ** 32, 2 ** 32, 4], few, { fortran: true }), /does not fit/],
    [npy('<f4', [-4], few), /header .* is damaged/],
    [npy('<f4', Array(13).fill(1), few), /limit of 12 dimensions/],
    [npy('<f4', [4], few).subarray(0, 40), /cut short/],
    [Buffer.from('1,2,3'), /does not start as one/],
  ])
    assert.match(refusal([COPY, '--input', `x=${scratch('bad.npy', content)}`]), message);
  for (const [options, message] of [
    [['--input', `w=${X}`], /no buffer "w"; the launch has x, y/],
    [['--input', `x=int32:${X}`], /holds float32, but the buffer x is int32/],
    [['--input', `x=float32:64:${X}`], /has 128 elements, but the buffer x is float32:64/],
    [['--input', `x=float32:${scratch('odd.bin', 'abcde')}`], /no whole number of float32 elements/],
    [['--input', `x=${X}`, '--input', `x=${X}`], /one buffer, and is given several/],
    [['--input', 'x=missing.npy'], /missing.npy: No such file/],
    [['--input', 'x=float32'], /needs a dtype and a shape/],
    [['--input', 'x=float32:65536x65536'], /larger than the limit/],
    [['--input', `x=${X}`, '--output', `y=${X}`], /one of this command's inputs/],
    [['--input', `x=${X}`, '--rtol', '-1'], /--rtol takes a number from 0/],
    [['--input', 'x=int32:8', '--range', 'x=3:3'], /a high one above it/],
  ])
    assert.match(refusal([COPY, ...options]), message);
});
