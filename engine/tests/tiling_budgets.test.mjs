// Compilers' messages, TileLang's scratch, the top of UB, and the plan as a gate.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pipescope, query, refusal, scratch } from './support/pipescope.mjs';

const budgets = (...plans) => query(plans.map((plan) => ({ query: 'buffer_plan', plan })));
const messages = (texts, plan) => query(texts.map((message) => ({ query: 'buffer_plan', message, plan })));
const figures = ({ message }) =>
  message.complaints.map(({ memory, buffer, required, available }) =>
    [memory, buffer, required, available].join(' ').trim(),
  );
const said = ({ message }) => message.explanation.join(' ');
const buffers = (shape, type, ...names) => names.map((name) => ({ name, shape, type }));
const scratchParts = ({ memories }) => memories[0].parts.filter(({ kind }) => kind === 'scratch');
const TILELANG = 'TVMError: Memory allocation failed for: tmp_ub required: 102400, new memory available: 42752';

test('every memory of a log is read, each once, in every form that the compilers print', () => {
  const line = (memory, bits) =>
    `loc("k.mlir":2:1): error: ${memory} overflow, requires ${bits} bits while 800 bits available!`;
  const cases = [
    [
      ['cbuf', 'ub', 'ca', 'cb', 'cc', 'ssbuf', 'ub'].map((memory) => line(memory, 1600)).join('\r\n'),
      ['L1', 'UB', 'L0A', 'L0B', 'L0C', 'ssbuf'].map((name) => `${name}  200 100`),
    ],
    [
      `b'${line('ub', 1600)}\\ncc overflow, requires 880 bits while 800 bits available!'`,
      ['UB  200 100', 'L0C  110 100'],
    ],
    [
      'LLVM ERROR: UB overflow, requires at least 300000 bytes while only 221184 bytes available!',
      ['UB  300000 221184'],
    ],
    ['ub overflow，requires\u00a01,600 bits\n  while 800 bits available', ['UB  200 100']],
    ['\x1b[1;31merror: \x1b[0m\x1b[1mcb overflow, requires 1600 bits while 800 bits available!', ['L0B  200 100']],
    ['L1 needs 600 bytes of 512 bytes', ['L1  600 512']],
    [TILELANG, ['tmp_ub 102400 42752']],
    ['Memory allocation failed for: x_ub required: 64, new memory available: 0', ['x_ub 64 0']],
    ['Memory allocation failed for: x_ub required: 64, new memory available: 18446744073709551360', ['x_ub 64 0']],
    ['Memory limit exceeded for scope shared.dyn: 600000 > 524032', ['L1  600000 524032']],
    [
      'Out of memory in scope: wmma.accumulator\nBuffer: c\nRequired size: 900\nCurrent offset: 131000\nMemory limit: 131072',
      ['L0C c 900 72'],
    ],
  ];
  assert.deepEqual(
    messages(cases.map(([text]) => text)).map(figures),
    cases.map(([, expected]) => expected),
  );
});

test('a message is not taken for more than it says', () => {
  const [left, overlap, warning, unnamed] = messages([
    TILELANG,
    'Memory allocation failed for: a_ub memory allocate conflict with: a_ub at 4096',
    '[hivm-plan-memory] There reused some dma buffers in ub address space, which may stall pipe. Not reusing dma buffer needs 1600000 bits while 1572864 bits available!',
    'requires 1600 bits while 800 bits available',
  ]);
  assert.match(said(left), /tmp_ub.*over by 59,648 bytes/);
  assert.doesNotMatch(said(left), /another chip/);
  assert.match(said(overlap), /no overflow.*a_ub, 4,096/);
  assert.deepEqual(
    [left, overlap, warning].map(({ message }) => message.is_failure),
    [true, true, false],
  );
  assert.equal(unnamed.message.memory, undefined);
  const [simt] = messages(['ub overflow, requires 1966080 bits while 1769472 bits available!'], { chip: '950' });
  assert.doesNotMatch(said(simt), /another chip/);
});

test("with TileLang's scratch, a plan gives the figure of TileLang's message", () => {
  const plan = {
    buffers: buffers('160x160', 'half', 'a', 'b', 'c'),
    calls: [{ call: 'pow a b', scratch: 'tilelang' }],
  };
  const [answer] = messages([TILELANG], plan);
  assert.equal(answer.memories[0].over, 59648 + 8192 - 256);
  assert.match(answer.notes.join(), /will report being over by 59,648/);
  assert.match(said(answer), /UB are over by exactly this/);
  assert.equal(budgets({ ...plan, api_reserve: false })[0].verdict, 'UB is over by 59,648 bytes.');
});

test("TileLang's scratch follows its rule for each call", () => {
  const sizes = {
    'Power 8 half': [1152],
    'Sin 1024 float': [8192],
    'Clamp 1024 half': [2048],
    'Round 16 half': [256],
    'Broadcast 32x1 32x64 float': [2048],
    'ReduceSum 8x128 half': [2048],
    'Sort n=1024 float': [32768, 32768],
    'TopK inner=1024 half': [4096, 8192],
    'Erf 1024 half': [],
  };
  const answers = budgets(...Object.keys(sizes).map((call) => ({ calls: [{ call, scratch: 'tilelang' }] })));
  assert.deepEqual(
    answers.map((answer) => scratchParts(answer).map(({ bytes }) => bytes)),
    Object.values(sizes),
  );
  assert.equal(answers.at(-1).fits, false);
});

test("each of the guide's users of the top 8 KiB reserves it", () => {
  const users = [
    'AddDeqRelu',
    'Select',
    'SelectWithBytesMask',
    'Digamma',
    'Lgamma',
    'Power',
    'Sign',
    'LayerNorm',
    'DropOut',
  ];
  const answers = budgets(
    ...[...users, 'Erf'].map((call) => ({ buffers: buffers('32x128', 'half', 'x'), calls: [call] })),
  );
  assert.deepEqual(
    answers.map(({ memories }) => memories[0].parts.at(-1).bytes),
    [...users.map(() => 8192), 256],
  );
  const [tight] = budgets({
    buffers: [...buffers('19008', 'int32', 'a', 'b'), ...buffers('19008', 'half', 'c')],
    calls: ['AddDeqRelu'],
  });
  assert.equal(tight.verdict, 'UB is over by 1,664 bytes.');
});

test("Lgamma and Digamma have the vendor's sizes", () => {
  const cases = [
    ['Lgamma 128x128 float reuse', '910B', 1792, 458752],
    ['Lgamma 128x128 float', '910B', 2048, 524288],
    ['Lgamma 128x128 half', '910B', 6656, 851968],
    ['Lgamma 128x128 half', '950', 65536, 65536],
    ['Digamma 128x128 float reuse', '910B', 1536, 393216],
    ['Digamma 128x128 half', '910B', 4096, 524288],
    ['Digamma 128x128 half', '950', 131072, 131072],
    ['Digamma 128x128 float', '950', 0, 0],
  ];
  assert.deepEqual(
    query(cases.map(([call, chip]) => ({ query: 'scratch', call, chip }))).map(({ min, max }) => [min, max]),
    cases.map((row) => row.slice(2)),
  );
});

test("a call's scratch may share a buffer's address, and makes room if it is the larger", () => {
  const all = [...buffers('64x256', 'float', 'ping', 'pong'), ...buffers('14336', 'float', 'best')];
  const plan = (...calls) => ({ buffers: all, calls });
  const [inside, typed, larger, unknown] = budgets(
    plan({ call: 'Sort n=4096 float', shares: 'pong' }),
    plan('Sort n=4096 float shares=pong'),
    plan({ call: 'Sort n=8224 float', shares: 'ping' }, 'Erf ping'),
    plan({ call: 'Sort n=4096 float', shares: 'pang' }),
  );
  assert.equal(inside.verdict, 'UB fits, with 7,936 bytes free.');
  assert.deepEqual(typed, inside);
  assert.deepEqual(budgets(inside.plan)[0], inside);
  assert.deepEqual(
    scratchParts(larger).map(({ offset, bytes }) => [offset, bytes]),
    [
      [0, 65792],
      [65792 + 65536 + 57344, 768],
    ],
  );
  assert.match(unknown.error, /call 1: it cannot share with "pang"/);
});

test('the gate passes only what it was given and could compute', () => {
  const status = (...args) => pipescope(['tiling', ...args, '--fail-if-over']).status;
  const small = ['plan', '--buffer', 'x:32x128:half'];
  const file = scratch(
    'gate.json',
    JSON.stringify({
      variables: [{ name: 'N', value: 64 }],
      buffers: buffers('N x 1024', 'half', 'x'),
      calls: ['Erf x'],
    }),
  );
  assert.deepEqual([status(...small), status('plan', file)], [0, 0]);
  assert.equal(status(...small, '--message', TILELANG), 1);
  assert.equal(status('plan', file, '--scratch', 'max'), 1);
  assert.equal(status('plan', '--buffer', 'x:999999:half', '--call', 'ReduceSum 8x128 half'), 1);
  for (const args of [
    ['plan'],
    ['plan', scratch('empty.json', '{"buffers": []}')],
    ['plan', '--message', TILELANG],
    ['message', TILELANG],
    ['list'],
    ['plan', file, 'NN=4096'],
    [...small, '--api-reserve', '--no-api-reserve'],
    [...small, '--call', 'ReduceSum 8x128 half'],
    [...small, '--call', 'Gelu 32 int8'],
    [...small, '--call', 'ReduceMax 8x512 int64', '--chip', '950'],
  ])
    assert.equal(status(...args), 2, args.join(' '));
});

test('a key that a plan repeats is refused, at every level', () => {
  const buffer = '{"name": "x", "shape": "8"}';
  for (const [key, text] of [
    ['buffers', `{"buffers": [${buffer}], "buffers": [{"name": "y", "shape": "999999"}]}`],
    ['Chip', `{"chip": "950", "Chip": "910B", "buffers": [${buffer}]}`],
    ['shape', '{"buffers": [{"name": "x", "shape": "8", "shape": "999999"}]}'],
    ['value', `{"variables": [{"name": "N", "value": 1, "value": 2}], "buffers": [${buffer}]}`],
    ['call', '{"calls": [{"call": "Erf 8", "call": "Erf 9"}]}'],
  ]) {
    assert.match(
      refusal(['tiling', 'plan', scratch('twice.json', text)]),
      new RegExp(`twice\\.json.* has "${key}" twice`),
    );
    assert.match(budgets(text)[0].error, /twice/);
  }
  assert.match(refusal(['tiling', 'plan', '--buffer', 'x:8:half:float']), /"type" twice/);
});
