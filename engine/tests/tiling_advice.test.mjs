// Calls that are proposed for a plan, and shapes as people type them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { printed, query } from './support/pipescope.mjs';

const planOf = (values, calls = [], buffers = ['x', 'y', 'z'].map((name) => ({ name, shape: 'M x N', depth: 2 }))) => ({
  variables: Object.entries(values).map(([name, value]) => ({ name, value })),
  buffers,
  calls,
});
const budgets = (...plans) => query(plans.map((plan) => ({ query: 'buffer_plan', plan })));
const suggestions = (plan, ...apis) =>
  query(apis.map((api) => ({ query: 'suggest_call', api, plan }))).map(({ call }) => call);

test("every calculator's suggested call follows the plan's variables, and has shapes that it accepts", () => {
  const [{ calculators }] = query([{ query: 'scratch_calculators' }]);
  const suggested = suggestions(planOf({ M: 64, N: 128 }), ...calculators.map(({ name }) => name));
  const callsAt = (values) =>
    budgets(...[0, 30, 60].map((first) => planOf(values, suggested.slice(first, first + 30)))).flatMap(
      ({ calls }) => calls,
    );
  const [before, after] = [callsAt({ M: 64, N: 128 }), callsAt({ M: 48, N: 96 })];
  assert.equal(before.length, calculators.length);
  before.forEach(({ call, remarks }, index) => {
    assert.equal(after[index].call, call.replaceAll(/(?<=[ x=])64/g, '48').replaceAll(/(?<=[ x=])128/g, '96'));
    assert.match(call, /128/);
    assert.ok(!remarks.some(({ code }) => code.includes('rank')), call);
  });
});

test('a suggestion is made from the buffer in UB that varies most, and keeps its formulas and type', () => {
  const buffers = [
    { name: 'a', shape: 'rows x cols x cols', memory: 'L1' },
    { name: 'gamma', shape: 'cols' },
    { name: 'x', shape: '[rows + 1, align(cols, 16)]', type: 'float' },
  ];
  assert.deepEqual(suggestions(planOf({ rows: 7, cols: 30 }, [], buffers), 'RmsNorm', 'Sin'), [
    'RmsNorm [1, rows + 1, align(cols, 16)] float',
    'Sin x',
  ]);
  assert.deepEqual(suggestions({}, 'Gelu'), ['Gelu shape=32x128 type_size=half']);
});

test("the largest tile counts a call's scratch at that tile, and a note names a call that does not follow", () => {
  const plans = ['RmsNorm', 'RmsNorm 1xMxN', 'RmsNorm 1x32x128'].map((call) =>
    planOf({ M: 64, N: 128 }, [{ call, scratch: 'max' }]),
  );
  assert.deepEqual(
    budgets(...plans).map(({ solutions, notes }) => [solutions[0].largest, /uses no variable/.test(notes)]),
    [
      [76, false],
      [76, false],
      [106, true],
    ],
  );
});

test('a remedy moves the variables that a size is made of, and otherwise rewrites the call with them', () => {
  const cases = [
    [{ M: 64, N: 30 }, 'Broadcast 1xN MxN half', { N: 32 }],
    [{ M: 64, N: 30 }, 'TopK x', { N: 32 }],
    [{ M: 64, N: 10 }, 'Broadcast [1, 3*N] [M, 3*N]', { N: 16 }],
    [{ M: 64, N: 64 }, 'TopK x nsmall', { N: 32 }],
    [{ M: 61, N: 30 }, 'RmsNorm x basic_block', { M: 64, N: 64 }, 'RmsNorm 1xMxN basic_block'],
    [{ M: 64, N: 30 }, 'Broadcast N x', { N: 32 }, 'Broadcast 1xN x'],
    [{ M: 64, N: 30 }, 'Broadcast 1x30 Mx30', {}, 'Broadcast 1x32 Mx32'],
    [{ M: 64, N: 32 }, 'Broadcast NxN x', {}, 'Broadcast 1xN x'],
    [{ M: 64, N: 64 }, 'LayerNorm y', {}, 'LayerNorm 1xMxNxN'],
    [{ M: 1, N: 64 }, 'RmsNorm y', {}, 'RmsNorm 1xMxN'],
    [{ M: 8, N: 64 }, 'Pad [2, M + 1, N]', {}, 'Pad [2*(M + 1), N]'],
    [{ M: 8, N: 64 }, 'AscendDequant x', {}, 'AscendDequant x int32'],
  ];
  const answers = budgets(...cases.map(([values, call]) => planOf(values, [call])));
  const mended = budgets(
    ...cases.map(([values, call, moved, words]) => planOf({ ...values, ...moved }, [words ?? call])),
  );
  cases.forEach(([, call, moved, words], index) => {
    const { nearest } = answers[index].calls[0];
    const variables = Object.fromEntries(nearest.variables.map(({ name, value }) => [name, value]));
    assert.deepEqual([variables, nearest.words], [moved, words], call);
    assert.deepEqual([mended[index].calls[0].call, mended[index].calls[0].status], [nearest.call, 'ok']);
  });
  assert.equal(answers[0].solutions[0].limit, 'With M = 64, Broadcast does not accept the call.');
  assert.equal(mended[0].solutions[0].largest, 511);
});

test('a variable is not moved past its most, and the command says what to change', () => {
  const advice = (variable) =>
    printed(['tiling', 'plan', 'M=64', variable, '--queue', 'x:MxN', '--call', 'Broadcast 1xN x']);
  assert.match(advice('N=30'), /Set N to 32\.\n\n/);
  assert.match(advice('N=30::31'), /bytes\)\n +Write the call as Broadcast 1x32 Mx32\./);
});

test('a comma parts two shapes that are written with x, and is refused where it may group digits', () => {
  const explain = (...calls) => query(calls.map((call) => ({ query: 'scratch_explain', call })));
  assert.deepEqual(
    explain('Power 64x128, 64x1', 'Broadcast 128x1,128x32', 'Erf 32,128', 'TopK [32,128]').map(({ call }) => call),
    ['Power 64x128 64x1 half', 'Broadcast 128x1 128x32 half', 'Erf 32x128 half', 'TopK inner=128 outer=32 half normal'],
  );
  const refused = [
    ...explain('Erf 4,096', 'Sort n=16,384', 'Power 8x16,384', 'Erf 16,384x8'),
    ...query([{ query: 'scratch', api: 'Sum', args: { n: '16,384' } }]),
    ...budgets({ buffers: [{ name: 'x', shape: '8 x 16,384' }] }),
  ];
  for (const { error } of refused) assert.match(error, /comma can be read in two ways/);
});
