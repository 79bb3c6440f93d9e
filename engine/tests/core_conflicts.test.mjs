// Races between cores, the scalar cache, hazards within a pipe, and what a kernel leaves behind.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertClean, assertFinds, check, faultsOf } from './support/checked_kernels.mjs';

const ROWS = { x: 'input float32 4x256', y: 'output float32 4x256', w: 'workspace float32 4x256' };
const LINES = { y: 'inout int32 4x16', w: 'inout int32 4x16' };
const NEXT = '(BLOCKID + 1) % BLOCKDIM';
const SYNC_ALL = 'barrier ALL; cross_set MTE3, 14, mode=0; cross_wait 14';
const move = (to, from, bytes = 1024) =>
  `copy a, ${from}, ${bytes}; sync MTE2, MTE3; copy ${to}, a, ${bytes}; sync MTE3, MTE2`;
const PUT = move('w + BLOCKID * 1024', 'x + BLOCKID * 1024');
const TAKE = move('y + BLOCKID * 1024', `w + ${NEXT} * 1024`);
const atomically = (code) => `let plain = CTRL; let adding = plain | 0x40; MOV CTRL, adding; ${code}; MOV CTRL, plain`;

test('a barrier of all blocks orders only what its pipe has finished, and only what follows its wait', () => {
  assertClean(check(`${PUT}; ${SYNC_ALL}; ${TAKE}`, ROWS));
  assertFinds(
    check(`${PUT}; ${TAKE}`, ROWS),
    'race',
    'error',
    /block 0 vector writes 1 KiB from w\[0, 0:256\] that .* block 3 vector reads/,
  );
  assertFinds(
    check(`${PUT}; cross_set VECTOR, 14, mode=0; cross_wait 14; ${TAKE}`, ROWS),
    'race',
    'error',
    /no flag orders/,
  );
  assertFinds(
    check(`${PUT}; cross_set MTE3, 14, mode=0; ${TAKE}; cross_wait 14`, ROWS),
    'race',
    'error',
    /no flag orders/,
  );
});

test('a slot that is filled again needs a second barrier', () => {
  const rounds = (after) =>
    `for round in 0..3; ${move('w + BLOCKID * 1024', 'x + round * 1024')}; ${SYNC_ALL}; ${TAKE}; ${after}; endfor`;
  assertClean(check(rounds(SYNC_ALL), ROWS));
  assertFinds(check(rounds('barrier ALL'), ROWS), 'race', 'error', /that .* reads/);
});

test('order passes from vector cores through their cube cores to other blocks', () => {
  const core = '(BLOCKID * 2 + SUBBLOCKID)';
  const mixed = (between) =>
    check(
      {
        cube: `cross_wait 12; ${between}; cross_set FIXP, 13`,
        vector: `${move(`w + ${core} * 1024`, `x + ${core} * 1024`)}; cross_set MTE3, 12; cross_wait 13
      ${move(`y + ${core} * 1024`, `w + (${core} + 2) % 4 * 1024`)}`,
      },
      ROWS,
      { blocks: 2 },
    );
  assertClean(mixed('cross_set FIXP, 11, mode=0; cross_wait 11'));
  assertFinds(mixed(''), 'race', 'error', /block 0 vector 0 .* block 1 vector 0/);
});

test('a flag between the two vector cores of a block orders them', () => {
  const swapped = (between) =>
    check(
      {
        cube: '',
        vector: `${move('w + (BLOCKID * 2 + SUBBLOCKID) * 1024', 'x + SUBBLOCKID * 1024')}; ${between}
      ${move('y + (BLOCKID * 2 + SUBBLOCKID) * 1024', 'w + (BLOCKID * 2 + 1 - SUBBLOCKID) * 1024')}`,
      },
      ROWS,
      { blocks: 2 },
    );
  assertClean(swapped('cross_set MTE3, 3, mode=1; cross_wait 3'));
  assertFinds(swapped(''), 'race', 'error', /block 0 vector . .* block 0 vector/);
});

test('a message that is polled for orders two blocks, and a mere read does not', () => {
  const tensors = { ...ROWS, flags: 'workspace int32 4x8' };
  const post = 'vec_fill.f32 b, 1.0, 8; sync VECTOR, MTE3; copy flags + BLOCKID * 32, b, 32';
  const look = `let theirs = flags + ${NEXT} * 32; let seen = 0; again:; DCCI theirs, kind=2; LD.b32 seen, [theirs, 0]`;
  const poll = `${look}; JUMPCMP.EQ.u64 seen, 0, again`;
  assertClean(check(`${PUT}; ${post}; ${poll}; ${TAKE}`, tensors));
  assertFinds(check(`${post}; ${PUT}; ${poll}; ${TAKE}`, tensors), 'race', 'error', /from w\[/);
  assertFinds(check(`${PUT}; ${post}; ${look}; ${TAKE}`, tensors), 'race', 'error', /from w\[/);
});

test('atomics need no order among themselves, but do against a plain store', () => {
  const sum = atomically(move('y', 'x + BLOCKID * 1024'));
  const clear = 'if BLOCKID == 0; vec_fill.f32 b, 0.0, 256; sync VECTOR, MTE3; copy y, b, 1024; endif';
  const tensors = { x: ROWS.x, y: 'output float32 256' };
  assertClean(check(`${clear}; ${SYNC_ALL}; ${sum}`, tensors));
  assert.ok(
    faultsOf(check(`${clear}; barrier ALL; ${sum}`, tensors)).some(
      ({ rule, severity }) => rule === 'race' && severity === 'error',
    ),
  );
});

test('stores of the same values are no race, though they lie elsewhere in each tile', () => {
  const tile = (from, factor) => `let at = min(BLOCKID * 1024, 3040); copy a, x + ${from}, 1024; sync MTE2, VECTOR
    vec_muls.f32 b, a, ${factor}, 256; sync VECTOR, MTE3; copy y + at, b, 1024`;
  const tensors = { x: ROWS.x, y: 'output float32 1016' };
  assertClean(check(tile('at', '2.0'), tensors));
  assertFinds(check(tile('BLOCKID * 1024', '2.0'), tensors), 'race', 'error', /both write 32 B from y\[760:768\]/);
  assertFinds(check(tile('at', 'BLOCKID'), tensors), 'race', 'error', /both write/);
});

test('the same work on two cores costs time, and is wrong if it is done in place', () => {
  const again = (to) =>
    `copy a, x + BLOCKID / 2 * 1024, 1024; sync MTE2, VECTOR; vec_exp.f32 a, a, 256; sync VECTOR, MTE3; copy ${to} + BLOCKID / 2 * 1024, a, 1024`;
  assertFinds(
    check(again('y'), { x: ROWS.x, y: 'output float32 2x256' }),
    'duplicate-work',
    'warning',
    /write y 2.00 times over, which costs up to 50% of the time, or [\d,]+ cycles/,
  );
  assertFinds(check(again('x'), { x: 'inout float32 2x256' }), 'race', 'error', /reads/);
});

test('blocks that are a wave apart may share a workspace, but not an output', () => {
  const slots = (to) =>
    check(
      move(`${to} + BLOCKID % 40 * 32`, 'x + BLOCKID * 32', 32),
      { x: ROWS.x, y: 'inout float32 320', w: ROWS.w },
      { blocks: 80 },
    );
  assertClean(slots('w'));
  assert.match(slots('w').checks.unchecked.join(), /40 or more apart/);
  assertFinds(slots('y'), 'race', 'error', /block 0 .* block 40/);
});

const store = (at, value = 'BLOCKID') => `let place = ${at}; let value = ${value}; ST.b32 value, [place, 0]`;
const load = (at) => `let source = ${at}; let loaded = 0; LD.b32 loaded, [source, 0]`;
const FLUSH = 'DCCI place, kind=2';

test('a scalar store reaches another core only through a DCCI of its line before the flag', () => {
  const passed = (before, after = '') =>
    check(
      `${store('w + BLOCKID * 64')}; ${before}; ${SYNC_ALL}; ${after}; ${move('y + BLOCKID * 64', `w + ${NEXT} * 64`, 64)}`,
      LINES,
    );
  assertClean(passed(FLUSH));
  assertClean(passed('DCCI y, all=1, kind=2'));
  assertFinds(passed('DCCI y, kind=2'), 'stale-cache', 'error', /leaves w\[0, 0\] in its core's cache/);
  assertFinds(passed('', FLUSH), 'stale-cache', 'error', /no DCCI/);
});

test('a scalar load finds a line that was cached before the write', () => {
  const reread = (between) =>
    check(
      `${load(`w + ${NEXT} * 64`)}; ${SYNC_ALL}; ${move('w + BLOCKID * 64', 'y + BLOCKID * 64', 64)}; ${SYNC_ALL}
    ${between}; LD.b32 loaded, [source, 4]`,
      LINES,
    );
  assertClean(reread('DCCI source, kind=2'));
  assertFinds(reread(''), 'stale-cache', 'warning', /may read an old value of w\[0, 1\]/);
});

test('a line is written back whole, over stores and transfers of other cores', () => {
  const inTurn = (between) =>
    `for turn in 0..2; if BLOCKID == turn; ${store('y + BLOCKID * 4')}; ${FLUSH}; endif; ${between}; endfor`;
  assertClean(check(inTurn(SYNC_ALL), LINES, { blocks: 2 }));
  assertFinds(check(inTurn(''), LINES, { blocks: 2 }), 'cache-line-sharing', 'warning', /same 64-byte line/);
  const beside = (offset) =>
    check(`if BLOCKID == 0; ${store('y')}; ${FLUSH}; else; ${move(`y + ${offset}`, 'w', 32)}; endif`, LINES, {
      blocks: 2,
    });
  assertClean(beside(64));
  assertFinds(beside(32), 'cache-line-sharing', 'warning', /ST.b32 .* MOV_UB_TO_OUT|MOV_UB_TO_OUT.* ST.b32/);
});

test('a core orders its own scalar stores and transfers by a flag and a DCCI', () => {
  const row = move('y + BLOCKID * 64', 'w + BLOCKID * 64', 64);
  const own = store('y + BLOCKID * 64');
  assertClean(check(`${row}; sync MTE3, SCALAR; ${own}; ${FLUSH}`, LINES));
  assertFinds(check(`${row}; ${own}; ${FLUSH}`, LINES), 'race', 'error', /SCALAR .* and MTE3/);
  assertClean(check(`${own}; ${FLUSH}; ${row}`, LINES));
  assertFinds(check(`${own}; ${row}; ${FLUSH}`, LINES), 'stale-cache', 'warning', /may land over/);
});

test('transfers of one pipe may overlap only if they bring the same bytes, or are far apart', () => {
  const loads = (between, from) =>
    check(
      `copy a, x, 512; ${between}; copy a + 256, ${from}, 512; sync MTE2, MTE3; copy y, a, 768`,
      { x: ROWS.x, y: 'output float32 192' },
      { blocks: 1 },
    );
  assertFinds(loads('', 'x + 1024'), 'race', 'warning', /both write 256 B of UB from 0x100/);
  assertClean(loads('', 'x + 256'));
  assertClean(loads('for i in 0..16; copy b + i * 32, x, 32; endfor', 'x + 1024'));
});

test('a counter of a cross-core flag holds 15 sets', () => {
  const ahead = (sets, slow) => {
    const wait = 'for spin in 0..2000; endfor';
    return check(
      {
        cube: `${slow === 'cube' ? '' : 'barrier ALL'}; for i in 0..${sets}; ${slow === 'cube' ? wait : ''}; cross_set FIXP, 2; endfor`,
        vector: `${slow === 'vector' ? wait : ''}; for i in 0..${sets}; cross_wait 2; endfor; ${move('y + SUBBLOCKID * 32', 'w', 32)}`,
      },
      LINES,
      { blocks: 1 },
    );
  };
  assertClean(ahead(15, 'vector'));
  assertFinds(ahead(16, 'vector'), 'flag-overflow', 'error', /more than 15 sets of cross-core flag 2/);
  assertFinds(ahead(16, 'cube'), 'flag-overflow', 'warning', /^Nothing keeps/);
});

test('what a kernel leaves for the next is named', () => {
  const ending = (code) => check(`${move('y + BLOCKID * 64', 'w', 64)}; ${code}`, LINES);
  assertFinds(
    ending('cross_set MTE3, 5, mode=0'),
    'flag-left-set',
    'warning',
    /cross-core flag 5 .* takes 0 of its 1 sets/,
  );
  assertFinds(ending('let half = 255; MOVEMASK half'), 'mask-left', 'warning', /part of the vector mask/);
  assertFinds(ending('let adding = CTRL | 0x40; MOV CTRL, adding'), 'mask-left', 'warning', /atomic mode/);
});

test('SyncAll on more blocks than cores names both counts', () => {
  const hang = assertFinds(
    check(SYNC_ALL, LINES, { blocks: 41 }),
    'deadlock',
    'error',
    /all 41 blocks, but Ascend910B3 has 40 vector cores/,
  );
  assert.match(hang.remedy, /at most 40 blocks/);
  assert.doesNotMatch(faultsOf(check(`if BLOCKID > 0; ${SYNC_ALL}; endif`, LINES))[0].message, /has 40/);
});

test('an event that is set twice in a row hangs a barrier of all pipes', () => {
  const set = (event) => `set_flag MTE3, MTE2, ${event}`;
  const outcome = (sets, barrier = 'barrier ALL') =>
    check(
      `${sets.map(set).join('; ')}; ${barrier}; ${sets.map((event) => `wait_flag MTE3, MTE2, ${event}`).join('; ')}`,
      LINES,
    ).run.outcome;
  assert.deepEqual(
    [outcome([0, 0]), outcome([0, 1]), outcome([0, 1, 0]), outcome([0, 0], '')],
    ['deadlock', 'ends', 'ends', 'ends'],
  );
});

test('on random strided accesses between barriers, races and gaps are those that a look at each byte finds', () => {
  const [BLOCKS, SIZE] = [3, 2048];
  let state = 1;
  const below = (limit) => (state = (state * 48271) % 2147483647) % limit;
  const outcomes = new Set();
  for (let round = 0; round < 30; round++) {
    const [lines, written] = [[], new Set()];
    let races = false;
    for (let phase = 0; phase < 3; phase++) {
      const touched = new Map();
      for (let block = 0; block < BLOCKS; block++) {
        const [length, rows, writes] = [32 + below(40), 1 + below(3), below(3) > 0];
        const stride = length + below(400);
        const start = below(SIZE - (rows - 1) * stride - length);
        const copy = writes
          ? `copy a, x + ${block * 1024}, 1024; sync MTE2, MTE3; copy y + ${start}, a, ${length}, rows=${rows}, from_stride=96, to_stride=${stride}`
          : `copy b, y + ${start}, ${length}, rows=${rows}, from_stride=${stride}, to_stride=96`;
        lines.push(`if BLOCKID == ${block}`, copy, 'endif');
        for (let i = 0; i < rows * length; i++) {
          const byte = start + Math.floor(i / length) * stride + (i % length);
          races ||= touched.has(byte) && (writes || touched.get(byte));
          touched.set(byte, writes || touched.get(byte));
          if (writes) written.add(byte);
        }
      }
      lines.push(SYNC_ALL);
    }
    const report = check(
      lines.join('; '),
      { x: ROWS.x, y: `output uint8 ${SIZE}` },
      { blocks: BLOCKS, builds: ['optimised'] },
    );
    const messageOf = (rule) => report.findings.find((finding) => finding.rule === rule)?.message;
    assert.equal(messageOf('race') !== undefined, races, lines.join('\n'));
    assert.ok(messageOf('unwritten-output').startsWith(`${(SIZE - written.size).toLocaleString('en')} of`));
    outcomes.add(races);
  }
  assert.equal(outcomes.size, 2);
});
