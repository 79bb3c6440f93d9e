// Why a value is wrong, what events read and wrote, and tensors in reviews and lessons.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { kernelFile, kernelText } from './support/gates.mjs';
import { SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, corpus, needsCorpus, pipescope, printed, query } from './support/pipescope.mjs';
import { scratch } from './support/pipescope.mjs';
import { schemaErrors, unpack } from './support/review.mjs';
import { halfOf, npy } from './support/tensors.mjs';
import { assertSound } from './support/trails.mjs';

const NATIVE = { builds: ['optimised'] };
const countOf = (shape) => shape.reduce((a, b) => a * b);
const floatFile = (name, shape, at) =>
  scratch(
    name,
    npy(
      '<f4',
      shape,
      Float32Array.from({ length: countOf(shape) }, (_, i) => at(i)),
    ),
  );
const computing = (name, work) =>
  kernelFile(
    name,
    `copy a, x, 512\nsync MTE2, VECTOR\n${work.join('\nbarrier VECTOR\n')}\nsync VECTOR, MTE3\ncopy y, a, 512`,
  );
const asked = (files, data, requests, options) =>
  query([{ query: 'analyze', setup: { data } }, ...requests], { files, ...options });

// Each of 4 blocks doubles 4 tiles of 64 elements.
const TILED = scratch(
  'tiled.s',
  kernelText(`for tile in 0..4
let at = BLOCKID * 1024 + tile * 256
copy a, x + at, 256
sync MTE2, VECTOR
vec_muls.f32 a, a, 2.0, 64
sync VECTOR, MTE3
copy y + at, a, 256
sync MTE3, MTE2
endfor`).replace('.blocks 1', '.blocks 4'),
);
const X = floatFile('x.npy', [16, 64], (i) => i + 1);
const expecting = (at, shape = [16, 64]) => floatFile('y.npy', shape, (i) => at(i, 2 * i + 2));
const wrongly = (expected, options = NATIVE) =>
  analyze([TILED, '--input', `x=${X}`, '--expect', `y=${expected}`], options);

test('the pattern names rows, columns, tiles and blocks, and says nothing that does not hold', () => {
  const patternOf = (at, shape) => wrongly(expecting(at, shape)).values.expected[0].pattern;
  assert.deepEqual(
    patternOf((i, y) => (i % 64 >= 60 ? y + 3 : y)),
    ['They are exactly y[:, 60:64].', 'Each is off by -3.'],
  );
  assert.deepEqual(
    patternOf((i, y) => (i >> 8 === 2 ? y / 4 : y)),
    [
      'They are exactly y[8:12, :].',
      'Of the 4 blocks that write it, only these write wrong ones: 2.',
      'They are in 4 of the 16 tiles that are written.',
      'Each is 4 times what is expected.',
    ],
  );
  assert.deepEqual(
    patternOf((i, y) => (i % 256 >= 250 ? i % 7 : y)),
    [
      'They are 4 stretches of 6, one every 256 elements from y[3, 58] on.',
      'Along axis 0, they lie only at 3, 7, 11, 15, of 16.',
      'Along axis 1, they lie only at 58:64, of 64.',
      "They are in 4 of the 16 tiles that are written: only in a core's last.",
    ],
  );
  assert.deepEqual(
    patternOf((i, y) => y, [1030]),
    ['They are exactly y[1024:1030].', 'None of them was ever written.', 'All of them are 0.'],
  );
  assert.deepEqual(
    patternOf((i, y) => y * (1 + 1.5e-5)),
    ['None is off by more than 16 times the tolerance.'],
  );
  assert.equal(
    patternOf((i, y) => y),
    undefined,
  );
});

test('the first wrong element leads back to the input, by source lines, in the report and the terminal', () => {
  const expected = expecting((i, y) => (i >= 321 && i < 384 ? 0 : y));
  const { values, findings } = wrongly(expected, {});
  const { sketch, first } = values.expected[0];
  assert.deepEqual(
    sketch,
    [...Array(8).keys()].map((row) => (row === 2 ? '.'.padEnd(64, 'x') : '.'.repeat(64))),
  );
  assert.equal(first.sentence, 'y[5, 1] is 644, and not 0');
  assert.deepEqual(
    first.steps.map(({ core, source, result, scalar, operands: [from] }) =>
      [core, source.text, result.place, result.values, scalar, from.place, from.values, from.step ?? from.origin].join(
        '|',
      ),
    ),
    [
      'block 1 vector|copy y + at, a, 256|y[5, 1]|644||UB 0x4|644|1',
      'block 1 vector|vec_muls.f32 a, a, 2.0, 64|UB 0x4|644|2|UB 0x4|322|2',
      'block 1 vector|copy a, x + at, 256|UB 0x4|322||x[5, 1]|322|start',
    ],
  );
  const { address, events, source, tensor } = findings.find(({ rule }) => rule === 'wrong-values');
  const [store] = first.steps;
  assert.deepEqual([address, events, source, tensor.offset], [store.address, [store.event], store.source, 4 * 321]);
  const { stdout } = pipescope(['run', TILED, '--input', `x=${X}`, '--expect', `y=${expected}`], NATIVE);
  assert.match(
    stdout,
    /They are exactly y\[5, 1:64\][^]*\[\.x{63}\][^]*tiled\.s:\d+ +vec_muls[^]*from x\[5, 1\] = 322, as at/,
  );
});

test('complex numbers are compared part by part', () => {
  const copying = computing('copying.s', []);
  for (const [dtype, Parts] of Object.entries({ complex64: Float32Array, complex128: Float64Array })) {
    const file = (name, at) =>
      `${dtype}:${scratch(
        name,
        Parts.from({ length: 16 }, (_, i) => at(i)),
      )}`;
    const [x, y] = [file('complex.bin', (i) => i), file('other.bin', (i) => (i === 6 ? -1 : i))];
    const [{ wrong, elements, first }] = analyze([copying, '--input', `x=${x}`, '--expect', `y=${y}`]).values.expected;
    assert.deepEqual(
      [wrong, elements, first.sentence, first.steps[1].operands[0].values],
      [1, 16, 'y[3, 0] is 6, and not -1', ['6']],
    );
  }
});

test('the map counts wrong elements, and any element can be followed', () => {
  const expected = expecting((i, y) => ([70, 71, 200].includes(i) ? -1 : y));
  const trailAt = (offset, steps) => ({ query: 'element_trail', tensor: 'y', offset, steps });
  const [, { cells }, wrong, right, outside, unknown] = asked(
    [TILED, X, expected],
    { inputs: { x: X }, expect: { y: expected } },
    [
      { query: 'tensor_map', tensor: 'y', rows: 16, columns: 32 },
      trailAt(4 * 200),
      trailAt(0, 1),
      trailAt(4096),
      { query: 'element_trail', tensor: 'q' },
    ],
  );
  assert.deepEqual(
    cells.filter((cell) => cell.wrong).map(({ state, wrong: count, place }) => `${state} ${count} ${place}`),
    ['wrong 2 y[1, 6]', 'partly-wrong 1 y[3, 8]'],
  );
  assert.deepEqual([wrong.place, wrong.value, wrong.expected, wrong.steps.length], ['y[3, 8]', '402', '-1', 3]);
  assert.deepEqual(
    [right.value, right.expected, right.steps.map(({ operands }) => operands[0].origin)],
    ['2', undefined, ['earlier']],
  );
  assert.match(outside.unfollowed, /outside the tensor/);
  assert.equal(unknown.failed, 'input');
});

test('a scalar store leads to the loads that flow into it, and to no others', () => {
  const kernel = kernelFile(
    'scalar.s',
    'let from = x\nlet to = y\nlet p = 0\nlet q = 0\nlet r = 0\nLD.b32 p, [from, 4]\nLD.b32 q, [from, 8]\nLD.b32 r, [from, 12]\n' +
      'let s = p + r\nST.b32 s, [to, 0]\nST.b32 q, [to, 4]',
  );
  const x = scratch('whole.npy', npy('<i4', [4], Int32Array.of(1, 20, 300, 4000)));
  const trails = asked(
    [kernel, x],
    { inputs: { x }, outputs: { y: { dtype: 'int32', shape: [3] } } },
    [0, 4, 8].map((offset) => ({ query: 'element_trail', tensor: 'y', offset })),
  ).slice(1);
  assert.deepEqual(
    trails.map(({ value, steps, unfollowed }) => [
      value,
      unfollowed ?? steps[0].operands.map(({ place, values }) => `${place}=${values}`).join(),
    ]),
    [
      ['4020', 'x[1]=20,x[3]=4000'],
      ['300', 'x[2]=300'],
      ['0', 'No instruction wrote it.'],
    ],
  );
});

test('a product leads to its row and its column', () => {
  const [m, k, n] = [32, 64, 48];
  const [left, right] = [(i) => (i % 211) - 100, (i) => (i % 7) - 3];
  const halves = (name, shape, at) =>
    scratch(
      name,
      npy(
        '<f2',
        shape,
        Uint16Array.from({ length: countOf(shape) }, (_, i) => halfOf(at(i))),
      ),
    );
  const [a, b] = [halves('a.npy', [m, k], left), halves('b.npy', [k, n], right)];
  const kernel = scratch(
    'product.s',
    `.chip Ascend910B3\n.blocks 1\n.arg a\n.arg b\n.arg c\n.kernel k, cube
.buffer a1, L1, 8192\n.buffer b1, L1, 8192\n.buffer a0, L0A, 8192\n.buffer b0, L0B, 8192\n.buffer sums, L0C, 8192
load_matrix.f16 a1, a, ${m}, ${k}\nload_matrix.f16 b1, b, ${k}, ${n}\nsync MTE2, MTE1
load_operand.f16 a0, a1, ${m}, ${k}\nload_operand.f16 b0, b1, ${k}, ${n}\nsync MTE1, CUBE
matmul.f16 sums, a0, b0, ${m}, ${k}, ${n}\nsync CUBE, FIXP\nstore_matrix.f16 c, sums, ${m}, ${n}\nEND\n`,
  );
  const places = [
    [0, 0],
    [3, 17],
    [21, 5],
    [31, 47],
  ];
  const [, ...trails] = asked(
    [kernel, a, b],
    { inputs: { a, b }, outputs: { c: { dtype: 'float16', shape: [m, n] } } },
    places.map(([row, column]) => ({ query: 'element_trail', tensor: 'c', offset: 2 * (row * n + column) })),
  );
  places.forEach(([row, column], index) => {
    const { steps } = trails[index];
    const eight = (at) => Array.from({ length: 8 }, (_, i) => String(at(i)));
    assertSound(trails[index], `c[${row}, ${column}]`);
    assert.deepEqual(
      steps[1].operands.map(({ count, values }) => [count, values]),
      [
        [k, eight((i) => left(row * k + i))],
        [k, eight((i) => right(i * n + column))],
      ],
    );
    assert.deepEqual(
      steps.slice(-2).map(({ operands }) => operands[0].place),
      [`a[${row}, 0]`, `b[0, ${column}]`],
    );
  });
});

test('the first infinity and the first NaN are found where they are made, and not where they are copied', () => {
  const originsOf = (work, at, options = NATIVE) =>
    analyze(
      [computing('odd.s', work), '--input', `x=${floatFile('odd.npy', [128], at)}`, '--output-shape', 'y=float32:128'],
      options,
    ).values.non_finite.map(({ steps: [{ source, result, operands }] }) =>
      [source.text, result.place, ...result.values, ...operands[0].values].join('|'),
    );
  const work = ['vec_muls.f32 a, a, 2.0, 128', 'vec_exp.f32 a, a, 128', 'vec_sub.f32 a, a, a, 128'];
  assert.deepEqual(
    originsOf(work, (i) => (i === 70 ? 50 : 1), {}),
    [`${work[1]}|UB 0x118|inf|100`, `${work[2]}|UB 0x118|nan|inf`],
  );
  assert.deepEqual(
    originsOf(work, () => 1),
    [],
  );
  assert.deepEqual(
    originsOf(work, (i) => (i === 9 ? NaN : 1)),
    ['copy y, a, 512|y[9]|nan|nan'],
  );
});

test('an event shows what it read and wrote, on its inputs or on examples', () => {
  const expected = expecting((i, y) => (i === 64 ? 0 : y));
  const data = { inputs: { x: X }, expect: { y: expected } };
  const events = wrongly(expected).values.expected[0].first.steps.map(({ event }) => event);
  const request = { query: 'event_values', events };
  const told = ({ read, written }) =>
    [...read, ...written].map(({ place, count, dtype, values }) => `${place} ${count} ${dtype} ${values.slice(0, 2)}`);
  const [, given, refused] = asked([TILED, X, expected], data, [request, { ...request, events: [1e9] }]);
  assert.deepEqual(given.events.map(told), [
    ['UB 0x0 64 float32 130,132', 'y[1, 0:64] 64 float32 130,132'],
    ['UB 0x0 64 float32 65,66', 'UB 0x0 64 float32 130,132'],
    ['x[1, 0:64] 64 float32 65,66', 'UB 0x0 64 float32 65,66'],
  ]);
  assert.match(refused.error, /no such event/);
  const [, bare, example] = asked([TILED], undefined, [request, { ...request, example: true }]);
  assert.match(bare.error, /did not run with values/);
  const [[before], [after]] = [example.events[2].read, example.events[0].written];
  assert.ok(example.is_example && new Set(before.values).size === 8);
  assert.deepEqual(
    after.values.map((value) => Math.fround(value)),
    before.values.map((value) => 2 * Math.fround(value)),
  );
});

test("an exercise's output is judged on random inputs", () => {
  const files = ['2.0', '3.0'].map((factor) => computing(`times${factor}.s`, [`vec_muls.f32 a, a, ${factor}, 128`]));
  const [{ files: listed }] = query([{ query: 'files' }], { files, ...NATIVE });
  const analysing = files.map((file, index) => ({
    query: 'analyze',
    analysis: `a${index}`,
    files: [listed.find(({ path }) => path === file).id],
  }));
  const checks = ['a0', 'a1'].map((analysis) => ({ query: 'check_exercise', analysis, solution: 'a0' }));
  const [right, wrong] = query([...analysing, ...checks], { files })
    .slice(2)
    .map(({ criteria }) => criteria.find(({ name }) => name === 'work'));
  assert.deepEqual([right.is_met, wrong.is_met], [true, false]);
  assert.match(right.sentence, /all 128 elements of the output are right/);
  const [, got, wanted] = wrong.sentence.match(/128 of 128 elements are wrong: y\[\d+\] is (\S+), and not (\S+)\.$/);
  assert.ok(Math.abs(got / wanted - 1.5) < 1e-3);
});

test('a review carries tensors only if it is asked to', () => {
  const secret = floatFile('secret-name.npy', [16, 64], (i) => 1234.5 + i);
  const golden = scratch('golden.bin', Buffer.from(Float32Array.from({ length: 1024 }, (_, i) => i).buffer));
  for (const files of [[TILED], [TILED, '--with-source'], [SAMPLE_OPERATOR], [SAMPLE_OPERATOR, '--with-source']]) {
    const args = [...files, '--input', `x=${secret}`, '--expect', `y=float32:${golden}`, '--rtol', '0.5'];
    const original = analyze(
      args.filter((each) => each !== '--with-source'),
      NATIVE,
    );
    for (const isAsked of [false, true]) {
      const link = printed(['share', ...args, ...(isAsked ? ['--with-tensors'] : [])], files.length > 1 ? NATIVE : {});
      const { document, plain: payload } = unpack(link);
      assert.deepEqual(schemaErrors(document), []);
      assert.equal(payload.includes(Buffer.from(Float32Array.of(1234.5, 1235.5).buffer)), isAsked);
      assert.ok(!payload.includes('secret-name'));
      const { values, run } = analyze([scratch('tensors.pipescope', link)], NATIVE);
      assert.equal(run.cycles, original.run.cycles);
      assert.deepEqual(values?.expected[0].worst, isAsked ? original.values.expected[0].worst : undefined);
      assert.equal(values?.expected[0].rtol, isAsked ? 0.5 : undefined);
    }
  }
});

test('an array among the files is read only when it is named, and is never tiling data', () => {
  const pickled = scratch('pickled.npy', npy('|O', [1], Buffer.from('cos\nsystem\n')));
  const [report, unread, refusal] = query(
    [
      { query: 'analyze' },
      { query: 'unread_files' },
      { query: 'analyze', setup: { data: { inputs: { x: pickled } } } },
    ],
    { files: [TILED, pickled] },
  );
  assert.equal(report.run.outcome, 'ends');
  assert.match(unread.files[0].message, /pickled\.npy is a tensor that was given to no buffer/);
  assert.match(refusal.error, /pickle/i);
  const zeros = scratch('input_x.bin', Buffer.alloc(64));
  const kernel = kernelFile('takes.s', 'let at = tiling\nlet n = 0\nLD.b32 n, [at, 0]', { head: '.arg tiling' });
  const notesWith = (data) => asked([kernel, zeros], data, [], NATIVE)[0].notes.join();
  assert.match(notesWith(undefined), /taken as the tiling data/);
  assert.doesNotMatch(notesWith({ inputs: { x: zeros } }), /taken as the tiling data/);
});

test('the real pooling kernel that failed on a board is wrong from its second row on', needsCorpus, () => {
  const input = (i) => Math.fround(((i * 7919) % 1009) / 1009);
  const mean = (i) => {
    const corner = (i >> 4) * 45 * 45 + ((i >> 2) & 3) * 11 * 45 + (i & 3) * 11;
    return (
      [...Array(121).keys()].reduce((sum, at) => sum + input(corner + Math.floor(at / 11) * 45 + (at % 11)), 0) / 121
    );
  };
  const { status, stdout } = pipescope(
    [
      ...['run', corpus('CenZhihan_LLM4AscendC/AveragePooling2dCustom.bca242.run'), '--json'],
      ...['--input', `x=${floatFile('map.npy', [1, 3, 45, 45], input)}`],
      ...['--expect', `y=${floatFile('means.npy', [1, 3, 4, 4], mean)}`],
    ],
    NATIVE,
  );
  const { values, findings } = JSON.parse(stdout);
  const [{ elements, wrong, pattern, sketch, first }] = values.expected;
  assert.deepEqual([status, wrong, elements], [1, 44, 48]);
  assert.deepEqual(
    findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule),
    ['wrong-values'],
  );
  assert.deepEqual(pattern, ['The first 4 are right, and every element from y[0, 0, 1, 0] on is wrong.']);
  assert.deepEqual(sketch, ['....'.padEnd(48, 'X')]);
  // Its window should start at x[0, 0, 11, 0], but slid on along the first row.
  assert.match(first.steps[0].remark, /from 121 loads/);
  assert.equal(first.steps[0].operands[0].place, 'x[0, 0, 0, 44]');
});
