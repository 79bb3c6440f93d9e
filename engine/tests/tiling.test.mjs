import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pipescope, query, refusal, scratch } from './support/pipescope.mjs';

const explain = (...calls) =>
  query(calls.map((call) => ({ query: 'scratch_explain', ...(call.call ? call : { call }) })));
const budgets = (...plans) => query(plans.map((plan) => ({ query: 'buffer_plan', plan })));
const codes = ({ remarks }) => remarks.map(({ code }) => code);

function threeQueues(M, N, more = {}) {
  return {
    variables: [
      { name: 'M', value: M },
      { name: 'N', value: N },
    ],
    buffers: ['x', 'y', 'z'].map((name) => ({ name, shape: 'M x N', type: 'half', depth: 2 })),
    ...more,
  };
}

test('a call reads the same however its shapes and types are spelt', () => {
  const answers = explain(
    'Broadcast 32x1 32x31 half',
    'broadcast [32, 1] -> [32, 31] float16',
    'GetBroadCastMaxMinTmpSize (32, 1) (32, 31) torch.float16',
    'Broadcast dst=32,31 src=32×1 DT_FLOAT16',
    'Broadcast 2*16 X 1 to 32 x (32-1)',
  );
  for (const { call, min, max } of answers)
    assert.deepEqual([call, min, max], ['Broadcast 32x1 32x31 half', 1536, 3072]);
});

test("every calculator's working, done again in JavaScript, gives its sizes", () => {
  const [{ calculators }] = query([{ query: 'scratch_calculators' }]);
  assert.equal(calculators.length, 65);
  const requests = calculators.flatMap(({ name, parameters }) => {
    const args = Object.fromEntries(parameters.map((parameter) => [parameter.name, parameter.example]));
    return [2201, 2002, 3510].map((arch) => ({ query: 'scratch_explain', api: name, arch, args }));
  });
  const answers = query(requests).filter(({ min }) => min !== null);
  assert.equal(new Set(answers.map(({ api }) => api)).size, 65);
  const functions = {
    align: (x, k) => Math.ceil(x / k) * k,
    ceil_div: (x, k) => Math.ceil(x / k),
    max: Math.max,
    min: Math.min,
  };
  for (const { call, working, min, max } of answers) {
    for (const { numbers, value } of working.filter((step) => step.numbers)) {
      const again = new Function(...Object.keys(functions), `return ${numbers.replaceAll('×', '*')}`);
      assert.equal(again(...Object.values(functions)), value, `${call}: ${numbers}`);
    }
    assert.deepEqual(
      working.slice(-2).map(({ value }) => value),
      [min, max],
      call,
    );
  }
});

test("the vendor's traps are pointed out", () => {
  const [crossed, wrapped, unwritten, zero, narrow] = explain(
    'Broadcast 8x1 8x16 half',
    'Broadcast 134217728x1 134217728x16 half',
    { call: 'Broadcast 32x1 32x32 half', chip: '950' },
    'SoftMax 4x32 int8',
    { call: 'ReduceMax 8x512 bf16', chip: '950' },
  );
  assert.deepEqual([crossed.min, crossed.max, crossed.useful, codes(crossed)], [512, 256, 512, ['min_above_max']]);
  assert.deepEqual([wrapped.max, wrapped.exact_max], [0, 2 ** 32]);
  assert.ok(codes(wrapped).includes('max_wrapped'));
  assert.deepEqual([unwritten.status, unwritten.least, codes(unwritten)], ['unset', 0, ['architecture', 'not_needed']]);
  assert.deepEqual([zero.min, zero.least, codes(zero).at(-1)], [0, undefined, 'zero_is_refusal']);
  assert.deepEqual(codes(narrow), ['wrong_type_size']);
});

test('a refusal gives the nearest call that works', () => {
  const cases = [
    ['Broadcast 1x30 4x30 half', 'Broadcast 1x32 4x32 half'],
    ['Broadcast 64 8x64 float', 'Broadcast 1x64 8x64 float'],
    ['Broadcast 4x8x1 4x8x32 half', 'Broadcast 32x1 32x32 half'],
    ['Broadcast 8x1 16x32 half', 'Broadcast 16x1 16x32 half'],
    ['CumSum 2x3x20 half', 'CumSum 6x32 half'],
    ['RmsNorm 2x3x100 half basic_block', 'RmsNorm 2x4x128 half basic_block'],
    ['ReduceSum 8x128 half', 'ReduceSum 8x128 float AR'],
  ];
  const answers = explain(...cases.map(([call]) => call));
  assert.deepEqual(
    answers.map(({ status, nearest }) => [status, nearest.call]),
    cases.map(([, call]) => ['rejected', call]),
  );
});

test('what cannot be read gets its position and the accepted forms', () => {
  const [shape, word, type, api, deep] = explain(
    'Erf 32y1',
    'Erf 32 fast',
    'Erf 32 type_size=hlaf',
    'Reduce 8x8',
    `Erf ${'('.repeat(99)}`,
  );
  assert.equal(shape.column, 7);
  assert.match(shape.error, /character 7.*32x1/);
  assert.match(word.error, /character 8.*Erf shape=32x128/);
  assert.match(type.error, /"hlaf".*half, float/);
  assert.match(api.error, /ReduceMax/);
  assert.match(deep.error, /nested too deeply/);
});

test("input that would make the vendor's code divide by zero is an error on the command line", () => {
  assert.match(refusal(['tiling', 'Broadcast', '32x1', '32x32', 'type_size=33']), /divides by zero/);
  assert.match(refusal(['tiling', 'LogSoftMax', '4x0', 'half']), /divides by zero.*n \/ K/);
});

test('three double-buffered tensors of 128 x 127 fit a 910B, until Power is called', () => {
  const [plain, wider, power, bare] = budgets(
    threeQueues(128, 127, { chip: '910B' }),
    threeQueues(128, 128),
    threeQueues(128, 127, { calls: ['Power x y'] }),
    threeQueues(128, 127, { calls: ['Power'], api_reserve: false }),
  );
  assert.deepEqual([plain.fits, plain.memories[0].used], [true, 6 * 128 * 127 * 2 + 256]);
  assert.equal(wider.verdict, 'UB is over by 256 bytes.');
  assert.deepEqual(
    power.memories[0].parts.slice(3).map(({ name, bytes }) => [name, bytes]),
    [
      ['Power scratch', 2048],
      ['Reserved', 8192],
    ],
  );
  assert.deepEqual([power.memories[0].over, bare.memories[0].over], [8704, 768]);
});

test('the solver finds what trying every aligned value finds', () => {
  for (const calls of [[], [{ call: 'Power x y', scratch: 'max' }], ['ReduceSum MxN float'], ['Broadcast Mx1 x']]) {
    const [{ solutions }] = budgets(threeQueues(40, 16, { calls }));
    const { step, largest } = solutions[1];
    assert.equal(step, 16);
    const values = Array.from({ length: 30 }, (_, index) => 16 * (index + 1));
    const tried = budgets(...values.map((value) => threeQueues(40, value, { calls })));
    assert.equal(
      largest,
      values.findLast((_, index) => tried[index].fits),
    );
    assert.ok(largest < values.at(-1));
  }
});

test('the solver passes over values that a call refuses, and heeds a stated step and most', () => {
  const buffers = [{ name: 'x', shape: 'R x 700', type: 'float' }];
  const solve = (variable, more) => ({ variables: [{ name: 'R', value: 1, ...variable }], buffers, ...more });
  const answers = budgets(
    solve({}),
    solve({}, { calls: ['RmsNorm 1xRx64 float basic_block'] }),
    solve({ step: 25 }),
    solve({ most: 9 }),
  );
  assert.deepEqual(
    answers.map(({ solutions }) => solutions[0].largest),
    [70, 64, 50, 9],
  );
});

test('buffers are padded, shared and placed in their own memories', () => {
  const [{ memories }] = budgets({
    buffers: [
      { name: 'rows', shape: [4, 5], pad_rows: true },
      { name: 'alias', shape: '100', type: 'float', shares: 'rows' },
      { name: 'next', shape: '1' },
      { name: 'sums', shape: '17x17', type: 'float', memory: 'CO1', depth: 2 },
    ],
  });
  const placed = ({ parts }) =>
    parts.filter(({ kind }) => kind === 'buffer').map(({ offset, bytes }) => [offset, bytes]);
  assert.deepEqual(placed(memories[0]), [
    [0, 128],
    [0, 416],
    [416, 32],
  ]);
  assert.deepEqual(placed(memories.find(({ name }) => name === 'L0C')), [[0, 2 * 32 * 32 * 4]]);
});

test('a bad plan is refused with the part at fault', () => {
  const errors = budgets(
    { buffers: [{ name: 'x', shape: '4 x M' }] },
    { buffers: [{ name: 'x', shape: '4 / (2 - 2)' }] },
    { buffers: [{ name: 'x', shape: '4', dept: 2 }] },
    { buffers: Array.from({ length: 65 }, (_, index) => ({ name: `b${index}`, shape: '1' })) },
  ).map(({ error }) => error);
  [/^plan: x: cannot read "4 x M" at character 5/, /divides by zero/, /no member "dept"/, /limit of 64/].forEach(
    (pattern, index) => assert.match(errors[index], pattern),
  );
});

test("a compiler's message is found in a log, and compared with the plan", () => {
  const ask = (message, plan) => ({ query: 'buffer_plan', message, plan });
  const log =
    'ptr is 64 bits\r\nloc("k.cc":3): error: ub overflow, requires 3072000 bits while 1572864 bits available!';
  const [ub, l1, bad] = query([
    ask(log, { buffers: [{ name: 'x', shape: '48000', type: 'float' }] }),
    ask('cbuf overflow, requires 8,388,608 bits while 4,194,304 bits available'),
    ask('segmentation fault'),
  ]);
  assert.deepEqual([ub.message.memory, ub.message.required, ub.message.available], ['UB', 384000, 196608]);
  assert.match(ub.message.explanation.join(' '), /over by 187,392 bytes.*exactly twice/);
  assert.deepEqual([l1.message.memory, l1.message.required], ['L1', 1048576]);
  assert.match(bad.error, /two sizes/);
});

test('the command line plans from options or a file, and can be a gate', () => {
  const words = ['tiling', 'plan', 'M=128', 'N=127', '--queue', 'x,y,z:MxN:half', '--fail-if-over'];
  assert.equal(pipescope(words).status, 0);
  const over = pipescope([...words, '--call', 'Power x y']);
  assert.equal(over.status, 1);
  assert.match(over.stdout, /over by 8,704 bytes[^]*Power scratch +2,048[^]*N = 112/);
  const file = scratch(
    'plan.json',
    `\ufeff${JSON.stringify(threeQueues(128, 128), undefined, 1).replaceAll('\n', '\r\n')}`,
  );
  assert.equal(
    JSON.parse(pipescope(['tiling', 'plan', file, 'N=64', '--json']).stdout).memories[0].used,
    6 * 128 * 64 * 2 + 256,
  );
  assert.match(
    pipescope(['tiling', 'Broadcast', '32x1', '32x32', 'half']).stdout,
    /min 512, max 1,024 bytes[^]*align\(32, 8\)/,
  );
});
