// Each lesson passes what it asks for, however that is written, and fails what it does not.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judge } from '../../engine/tests/support/exercises.mjs';
import { programOf } from '../views/learn/lesson.ts';
import { LESSONS } from '../views/learn/lessons/index.ts';

// An attempt is made by replacing parts of the starting program or of the solution. ";" ends a line.
const edited =
  (version) =>
  (...replacements) =>
  (lesson) =>
    replacements.reduce(
      (text, [part, replacement]) => {
        const changed = text.replace(part, replacement.replaceAll(';', '\n'));
        assert.notEqual(changed, text, `${lesson.id} has no ${part}`);
        return changed;
      },
      programOf(lesson, version),
    );
const [start, solution] = [edited('start'), edited('solution')];

const BODY = /copy a, x[^]*(?=END)/;
const eachTile = (write) => ['a', 'b', 'c'].map((tile, index) => write(tile, `${index} * TILE`)).join(';');
const copyIn = (tile, offset) => `copy ${tile}, x + ${offset}, TILE`;
const compute = (tile) => `vec_exp.f32 ${tile}, ${tile}, COUNT`;
const copyOut = (tile, offset) => `copy y + ${offset}, ${tile}, TILE`;
const withFlags = (...tile) =>
  `${copyIn(...tile)}; sync MTE2, VECTOR; ${compute(...tile)}; sync VECTOR, MTE3; ${copyOut(...tile)}`;
const inOneStep = (count) =>
  `copy tiles, x, ${count} * TILE; barrier ALL; vec_exp.f32 tiles, tiles, ${count} * COUNT; barrier ALL; copy y, tiles, ${count} * TILE;`;
const count = (elements) => [/COUNT = \d+/, `COUNT = ${elements}`];
const LOAD_W = 'load_matrix.f16 w_l1, w, N, N';
const LISTS = /\[\d[\d, ]*\]/g;

// What each attempt does, how it is made, and the criteria that it misses.
const ATTEMPTS = {
  pipes: [
    ['is the start', start(), 'overlap time'],
    ['orders the lines between two barriers otherwise', solution([/(.*copy c.*\n)(.*\n)(.*\n)/, '$3$2$1']), ''],
    ['keeps a last barrier', solution(['END', 'barrier ALL; END']), ''],
    ['uses flags', start([BODY, `${eachTile(withFlags)};`]), ''],
    ['deletes every barrier', start([/barrier ALL/g, '']), 'sound'],
    ['only lets a copy in join a copy out', start([/barrier ALL\n\n/g, '']), ''],
    [
      'groups like steps',
      start([BODY, `${[copyIn, compute, copyOut].map(eachTile).join('; barrier ALL;')};`]),
      'overlap',
    ],
    [
      'makes one large tile',
      start([/\.buffer a[^]*(?=END)/, `.buffer tiles, UB, 3 * TILE; ${inOneStep(3)}`]),
      'overlap',
    ],
    ['leaves out the last element', solution(['c, c, COUNT', 'c, c, COUNT - 1']), 'work'],
    ['shrinks the tiles', start(count(1024)), 'work overlap'],
  ],
  flags: [
    ['is the start', start(), 'sound'],
    ['uses sync', solution([/set_flag.*/g, ''], [/wait_flag/g, 'sync']), ''],
    ['numbers its flags', solution([/_flag.*/g, '$&, i']), ''],
    ['uses barriers', solution([/set_flag.*/g, ''], [/wait_flag.*/g, 'barrier ALL']), 'time'],
    ['uses one barrier', solution([/set_flag MTE2.*/, ''], [/wait_flag MTE2.*/, 'barrier ALL']), 'time'],
    ['uses the other barrier', solution([/set_flag VECTOR.*/, ''], [/wait_flag VECTOR.*/, 'barrier ALL']), 'time'],
    ['makes one large tile', start([/for i[^]*(?=END)/, inOneStep(4)]), 'time'],
    ['guards one handover', solution([/.*VECTOR, MTE3/g, '']), 'sound'],
    ['turns a flag round', solution([/MTE2, VECTOR/g, 'VECTOR, MTE2']), 'sound'],
    ['sets before the copy', solution([/(.*copy tile.*\n)(.*\n)/, '$2$1']), 'sound'],
  ],
  deadlock: [
    ['is the start', start(), 'sound work'],
    [
      'skips the first wait and the last set',
      start([/wait_flag.*/, 'if i > 0; $&; endif'], [/set_flag.*/, 'if i < 3; $&; endif']),
      '',
    ],
    ['waits at the end of the loop', start([/wait_flag.*/, ''], ['set_flag', 'sync']), ''],
    ['uses a barrier', start([/wait_flag.*/, ''], [/set_flag.*/, 'barrier ALL']), ''],
    [
      'is slow but right',
      start([/wait_flag.*/, ''], [/(set_flag|sync).*/g, 'barrier ALL'], count(2048), ['0..4', '0..16']),
      '',
    ],
    ['leaves the flag raised', start(['for i', 'set_flag MTE3, MTE2; for i']), 'sound'],
    ['deletes the backward flag', start([/.*MTE3, MTE2/g, '']), 'sound'],
    ['sets just before each wait', start([/set_flag.*/, ''], ['wait_flag', 'sync']), ''],
    ['runs no tile', start(['0..4', '0..0']), 'sound work'],
  ],
  'double-buffering': [
    ['is the start', start(), 'buffers overlap time'],
    ['takes the remainder', solution(['i & 1', 'i % 2']), ''],
    [
      'has four buffers',
      solution(['2 * TILE', '4 * TILE'], ['i & 1', 'i & 3'], [/(.*MTE3, MTE2), 1/g, '$&; $1, 2; $1, 3']),
      '',
    ],
    [
      'names two buffers',
      solution(
        [/\.buffer.*/, '.buffer ping, UB, TILE; .buffer pong, UB, TILE'],
        [/let tile.*/, 'let tile = ping; if half; let tile = pong; endif'],
      ),
      '',
    ],
    ['keeps the small buffer', solution(['2 * TILE', 'TILE']), 'sound'],
    ['has one large buffer', start(count(49152), ['0..12', '0..2']), 'buffers overlap'],
    ['only doubles the buffer', start(['UB, TILE', 'UB, 2 * TILE']), 'buffers overlap time'],
    ['shares one flag', start(['UB, TILE', 'UB, 2 * TILE'], ['half * TILE', '(i & 1) * TILE']), 'overlap time'],
    ['has two flags for one half', solution([' + half * TILE', '']), 'sound buffers'],
    ['forgets the last wait', solution(['wait_flag MTE3, MTE2, 1', '']), 'sound'],
  ],
  'tile-size': [
    ['is the start', start(), 'time'],
    ['is a little larger', start(count(2048)), 'time'],
    ['is half the solution', start(count(8192)), 'time'],
    ['writes the size otherwise', start(count('TOTAL / 16')), ''],
    ['does not fit', start(count(32768)), 'sound work'],
    ['drops the tail', start(count(24576)), 'work'],
    ['shrinks the tensor', start(['262144', '8192']), 'work'],
    ['hides the size from the buffer', solution(['2 * TILE', '4096']), 'sound'],
  ],
  cube: [
    ['is the start', start(), 'reads'],
    ['keeps w in L1 only', start([LOAD_W, ''], ['for i', `${LOAD_W}; for i`]), ''],
    ['loads w in the first turn', start([LOAD_W, `if i == 0; ${LOAD_W}; endif`]), ''],
    ['never loads w', start([LOAD_W, '']), 'sound work'],
    ['loads x once', solution(['x + i * TILE', 'x']), 'work'],
    ['forgets the sync', solution(['sync MTE2, MTE1', '']), 'sound'],
    ['does fewer tiles', start(['0..6', '0..3']), 'work'],
  ],
  'cube-and-vector': [
    ['is the start', start(), 'signals time'],
    ['has a flag for each tile', solution([/(cross_.*)READY/g, '$1i']), ''],
    ['signals before the sync', solution([/(.*sync FIXP.*\n)(.*\n)/, '$2$1']), ''],
    [
      'signals every second tile',
      solution([/cross_set.*/, 'if i & 1; $&; endif'], [/cross_wait.*/, 'if !(i & 1); $&; endif']),
      'signals time',
    ],
    ['signals from a pipe that waits for the store', solution(['cross_set FIXP', 'cross_set CUBE']), ''],
    ['signals from a pipe that does not', solution(['cross_set FIXP', 'cross_set MTE1']), 'sound'],
    ['signals before the store', solution([/(.*store_matrix.*\n.*\n)(.*\n)/, '$2$1']), 'sound signals'],
    ['moves only the set', start([/endfor\n(.*cross_set.*)/, '$1; endfor']), 'sound'],
    ['moves only the wait', start([/(cross_wait.*\n)(.*\n)/, '$2$1']), 'sound work signals time'],
    ['deletes both', start([/cross_.*/g, '']), 'sound signals'],
    [
      'only speeds up the vector cores',
      start(['UB, HALF', 'UB, 8 * HALF'], [/rows, (?!UB)/g, 'rows + i * HALF, '], ['sync MTE3, MTE2', '']),
      'signals time',
    ],
  ],
  'task-graphs': [
    ['is the start', start(), 'edges'],
    ['counts down in every list', start([LISTS, '[13, 12, 11, 10, 9, 8, 7, 6, 5, 4]']), ''],
    ['mends one list', start(['5, 4, 6', '4, 5, 6']), 'edges'],
    ['drops a successor', solution([/, 13\]/g, ']']), 'work edges'],
    ['empties the lists', start([LISTS, '[]']), 'work'],
    ['changes a time', solution(['9000', '900']), 'work'],
  ],
};

for (const lesson of LESSONS)
  test(`the lesson "${lesson.id}" judges by what it asks`, () => {
    const attempts = [['is the solution', solution(), ''], ...ATTEMPTS[lesson.id]];
    const texts = attempts.map(([, make]) => make(lesson));
    const missed = judge(programOf(lesson, 'solution'), texts, lesson.goal, { builds: ['optimised'] });
    assert.deepEqual(
      attempts.map(([what], index) => `${what}: ${missed[index]}`),
      attempts.map(([what, , wanted]) => `${what}: ${wanted}`),
    );
  });

test("a conclusion quotes the learner's figures, and an exercise names its time target if it has one", () => {
  for (const { id, fileName, goal, en, zh } of LESSONS) {
    assert.doesNotMatch(en.conclusion + zh.conclusion, /\{(solution|speedup)/, id);
    const limitsTime = fileName.endsWith('.s') && goal?.limit_time !== false;
    assert.deepEqual(
      [en.exercise.includes('time target'), zh.exercise.includes('时间目标')],
      [limitsTime, limitsTime],
      id,
    );
  }
});
