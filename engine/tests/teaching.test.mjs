// Stepping through a core, and the judging of exercises.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { judge } from './support/exercises.mjs';
import { corpus, needsCorpus, query, readTable, root, shared } from './support/pipescope.mjs';

const sample = (name) => readFileSync(join(root, 'samples', name), 'utf8');
const kernel = (body) =>
  `.chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n.kernel k, vector\n.buffer a, UB, 4096\n${body.replaceAll('; ', '\n')}\nEND\n`;
const state = (members) => ({ query: 'core_state', ...members });
const pipe = (answer, name) => answer.pipes.find((each) => each.name === name);

function ask(text, requests, setup = {}) {
  const opening = [
    { query: 'add_file', path: 'k.s', text },
    { query: 'analyze', setup },
  ];
  return query([...opening, ...requests]).slice(2);
}

test('a step shows the registers before the next instruction, with their marks', () => {
  const text = kernel('MOV X5, 7; ADD X5, X5, X5; MOV X6, PARA_BASE; LD X6, [X6, 0]; LD X7, [X6, 0]');
  const [first, second, last, back] = ask(
    text,
    [1, 2, 99, 1].map((step) => state({ step })),
  );
  assert.match(first.next.text, /^ADD/);
  assert.deepEqual(first.registers[5], { value: '0x7', changed: true });
  assert.equal(second.registers[5].value, '0xe');
  assert.deepEqual([last.step, last.steps, last.next], [6, 6, undefined]);
  assert.match(last.registers[6].place, /^x/);
  assert.equal(last.registers[7].mark, 'data');
  assert.deepEqual(back, first);
});

test('registers are right far into a long run, and a quick request does not run again', () => {
  const text = kernel('MOV X5, 0; MOVX8 X6, 25000; top: ADD X5, X5, 1; JUMPCMP.LT.u64 X5, X6, top');
  const steps = [300002, 102, 400002];
  const [quick, ...answers] = ask(text, [
    state({ step: 300002, quick: true }),
    ...steps.map((step) => state({ step })),
  ]);
  assert.equal(quick.registers, undefined);
  assert.deepEqual(
    answers.map(({ registers }) => Number(registers[5].value)),
    [150000, 50, 200000],
  );
});

test('queues, flags and moving bytes follow the schedule', () => {
  const text = kernel('copy a, x, 4096; sync MTE2, MTE3, 3; copy y, a, 4096');
  const [issued] = ask(text, [state({ step: 999 })]);
  const [arrived] = ask(text, [state({ time: issued.time + 50 })]);
  const [copy, set] = pipe(arrived, 'MTE2').ops;
  assert.deepEqual([copy.state, set.state], ['running', 'queued']);
  assert.deepEqual(copy.regions.map(({ memory, writes, bytes }) => [memory, writes, bytes]).sort(), [
    ['GM', false, 4096],
    ['UB', true, 4096],
  ]);
  assert.deepEqual(
    pipe(arrived, 'MTE3').ops.map((op) => op.state),
    ['waiting', 'queued'],
  );
  const time = arrived.next_event_time;
  const [raised, taken, ended] = ask(
    text,
    [time, time + 1, arrived.end].map((at) => state({ time: at })),
  );
  assert.deepEqual(raised.flags, [{ from: 'MTE2', to: 'MTE3', number: 3, sets: 1 }]);
  assert.equal(taken.flags[0].sets, 0);
  assert.equal(taken.previous_event_time, time);
  assert.deepEqual(
    ended.pipes.map(({ length }) => length),
    [0, 0, 0, 0],
  );
});

test('a hang leaves its wait stuck, with the rest behind it', () => {
  const [answer] = ask(kernel('wait_flag MTE3, MTE2; copy a, x, 4096'), [state({ time: 1e9 })]);
  assert.deepEqual(
    pipe(answer, 'MTE2').ops.map((op) => op.state),
    ['stuck', 'queued'],
  );
});

test('bad requests for a state are refused', () => {
  for (const answer of ask(kernel('NOP'), [state({ core: 1 }), state({ event: 1e6 }), state({ step: -1 })]))
    assert.match(answer.error, /core_state/);
});

test('the endless loop is the outer one, not a finite one within or before it', () => {
  const text = kernel('for i in 0..5; NOP; endfor; top: MOV X9, 1; for j in 0..5; NOP; endfor; JUMP top');
  const [{ loop }, { lines }] = ask(text, [{ query: 'endless_loop' }, { query: 'code' }], { instruction_limit: 5000 });
  const textAt = (address) => lines.find((line) => line.address === address).text;
  assert.match(textAt(loop.first), /^MOV X9/);
  assert.match(textAt(loop.last), /^JUMP /);
});

test('on real kernels, each core steps to its end and its pipes drain', needsCorpus, () => {
  for (const row of readTable(shared('cases/cases.tsv')).filter((_, index) => index % 8 === 0)) {
    const files = [corpus(row.elf), shared(`cases/${row.name}.launch.json`)];
    const requests = [{ query: 'analyze', setup: { checks: 'off' } }, state({ step: 20 }), state({ time: 1e12 })];
    const [{ run }, early, late] = query(requests, { files });
    if (run?.outcome !== 'ends') continue;
    assert.equal(early.registers.length, 32, row.name);
    assert.equal(late.registers.length, 32, row.name);
    assert.equal(late.step, late.steps, row.name);
    assert.ok(
      late.pipes.every(({ length }) => length === 0),
      row.name,
    );
  }
});

test('an exercise needs the same scalar operands', () => {
  const scaled = (factor) =>
    sample('add-double.s')
      .replace('.blocks 8', '.blocks 1')
      .replace(/vec_add.*/, `$&\n barrier VECTOR\n vec_muls.f32 z_local + slot, z_local + slot, ${factor}, ELEMENTS`);
  assert.deepEqual(judge(scaled(2.5), [scaled(2.5), scaled(3.5)], { slack: 1 }), ['', 'work']);
});

test('an exercise needs the same results, however they are tiled', () => {
  const solution = sample('add-double.s').replace('.blocks 8', '.blocks 1');
  const cases = [
    [solution.replace('TILES = 8', 'TILES = 16').replace('= 8192', '= 4096'), ''],
    [solution.replace('TILES = 8', 'TILES = 7'), 'work'],
    [solution.replace('vec_add', 'vec_mul'), 'work'],
    [solution.replace(/vec_add.*/, ''), 'sound work'],
    [solution.replace('y_block + offset', 'y_block'), 'work'],
    [solution.replace(/.*_flag MTE2, VECTOR.*/g, ''), 'sound'],
    [solution.replace('.blocks 1', '.blocks 2').replace('TILES = 8', 'TILES = 4'), 'launch'],
  ];
  assert.deepEqual(
    judge(
      solution,
      cases.map(([text]) => text),
      { slack: 1 },
    ),
    cases.map(([, missed]) => missed),
  );
  assert.deepEqual(judge(solution, [sample('add-single.s').replace('.blocks 8', '.blocks 1')]), ['time']);
});

test('an exercise counts each byte of a last, partial block', () => {
  const copied = (bytesIn, bytesOut) => kernel(`copy a, x, ${bytesIn}; sync MTE2, MTE3; copy y, a, ${bytesOut}`);
  const attempts = [copied(128, 100), copied(100, 99), copied(99, 100), copied(128, 128)];
  assert.deepEqual(judge(copied(100, 100), attempts, { limit_time: false }), ['', 'work', 'work', 'work']);
});

test('a program that was not checked is not sound, and an unknown technique is refused', () => {
  const check = { query: 'check_exercise', solution: 'main' };
  const requests = [check, { ...check, techniques: ['magic'] }];
  const [unchecked, refused] = ask(sample('add-single.s'), requests, { checks: 'off' });
  assert.deepEqual(unchecked.criteria[0], {
    name: 'sound',
    is_met: false,
    sentence: 'The setup turns the checks off.',
  });
  assert.match(refused.error, /"techniques" may list "overlap"/);
});
