// What leaves Pipescope for other programs: traces, CSV files and drawings.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { printed, scratch } from './support/pipescope.mjs';

const traceOf = (names) =>
  scratch('names.json', JSON.stringify(names.map((name, ts) => ({ ph: 'X', name, pid: name, tid: name, ts, dur: 1 }))));

// Controls, bidirectional controls, separators and non-characters.
const UNSHOWN = [
  0x1, 0x1b, 0x7f, 0x85, 0x9b, 0x61c, 0x200e, 0x200f, 0x2028, 0x2029, 0x202a, 0x202b, 0x202c, 0x202d, 0x202e, 0x2066,
  0x2067, 0x2068, 0x2069, 0xfdd0, 0xfdef, 0xfffe, 0xffff, 0x1fffe, 0x10ffff,
].map((code) => String.fromCodePoint(code));

test('no export holds a character that reorders text or that XML forbids, and Chinese stays', () => {
  for (const some of [UNSHOWN.slice(0, 9), UNSHOWN.slice(9, 17), UNSHOWN.slice(17)]) {
    const tasks = some.map((character, taskId) => ({
      taskId,
      execStart: taskId,
      execEnd: taskId + 1,
      subGraphId: taskId,
      semanticLabel: `左${character}右`,
    }));
    const profile = scratch('labels.json', JSON.stringify([{ blockIdx: 0, coreType: 'AIC', tasks }]));
    const trace = traceOf(tasks.map(({ semanticLabel }) => semanticLabel));
    const outputs = [
      ...['svg', 'dot'].map((format) => printed(['graph', profile, '--format', format])),
      ...[profile, trace].flatMap((file) => [
        printed(['export', file, '--format', 'csv']),
        JSON.parse(printed(['export', file]))
          .traceEvents.flatMap(({ name, args = {} }) => [name, ...Object.values(args)])
          .join(),
      ]),
    ];
    for (const output of outputs) {
      assert.match(output, /左\?+右/);
      assert.deepEqual(
        some.filter((character) => output.includes(character)),
        [],
      );
    }
  }
});

test('the full-width and small forms of the signs that start a formula get an apostrophe in CSV', () => {
  const signs = [...'＝＋－＠﹦﹢﹣﹫−'];
  const leads = ['', '\u3000', '\u00a0 ', '\ufeff', 'a;'];
  const names = leads.flatMap((lead) => signs.map((sign) => `${lead}${sign}1`));
  const csv = printed(['export', traceOf([...names, '甲＝乙']), '--format', 'csv']);
  for (const name of names) assert.ok(csv.includes(`"${name.slice(0, -2)}'${name.slice(-2)}"`), name);
  assert.ok(csv.includes('"甲＝乙"'));
});
