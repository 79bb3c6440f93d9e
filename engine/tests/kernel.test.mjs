import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { analyze, pipescope, query, refusal, scratch } from './support/pipescope.mjs';

const COPY = `.arg x
.arg tiling, hex="0001000002000000"
.blocks 2
.kernel copier, vector
  let at = tiling
  LDP.b32 X1, X2, [at, 0]
  for i in 0..X2
    copy x, UB(0), X1
  endfor
  END`;
const kernel = assembled(COPY, undefined, 'copier');
const LAUNCH = {
  version: 1,
  kernel: 'copier',
  chip: 'Ascend910B3',
  blocks: 3,
  args: [{ buffer: 'x' }, { buffer: 'tiling', fields: [{ u32: 64 }, { u32: 5 }] }],
};
const launchFile = (changes) => scratch('launch.json', JSON.stringify({ ...LAUNCH, ...changes }, null, 1));

test('the samples do the work that their sources say', () => {
  const [single, double] = ['add-single', 'add-double'].map((name) => analyze([`samples/${name}.s`]).run);
  assert.equal(single.gm_read_bytes, 2 * single.gm_write_bytes);
  assert.equal(double.gm_write_bytes, single.gm_write_bytes);
  assert.ok(double.cycles < single.cycles);
  assert.equal(analyze(['samples/mixed.s']).run.macs, 4 * 6 * 128 ** 3);
});

test('a launch counts whether it is named, dropped, or saved by another editor', () => {
  const { run } = analyze([kernel, '--launch', launchFile()]);
  assert.deepEqual([run.outcome, run.gm_write_bytes, run.assumed], ['ends', 3 * 64 * 5, []]);
  assert.deepEqual(analyze([launchFile(), kernel]).run, run);
  const saved =
    `\ufeff\n${readFileSync(launchFile({ chip: 'ascend910b3' }), 'utf8').replace('blocks', 'Blocks')}\n\n`.replaceAll(
      '\n',
      '\r\n',
    );
  for (const encoding of ['utf8', 'utf16le'])
    assert.deepEqual(analyze([kernel, scratch('saved.txt', Buffer.from(saved, encoding))]).run, run);
});

test('a slower clock takes longer, but memory keeps its speed', () => {
  const [usual, slow] = [{}, { mhz: 900 }].map((changes) => analyze([kernel, launchFile(changes)]).run);
  assert.ok(slow.cycles < usual.cycles && slow.microseconds > usual.microseconds);
});

test('a wrong launch is refused with its cause', () => {
  const wrong = [
    [{ kernel: 'other' }, /no kernel named "other"; it has copier/],
    [{ chip: 'Ascend910B9' }, /launch\.json: no chip is named .* nearest are Ascend910B1/],
    [{ chip: 'Ascend310P3' }, /compiled for the 910B/],
    [{ blocks: 0 }, /launch\.json: "blocks" must be/],
    [{ version: 2 }, /version 2/],
    [{ l2: 'tepid' }, /"cold" or "warm"/],
    [{ args: [{ buffer: 'x' }] }, /too few arguments.* offset 8/],
    [{ args: [{ buffer: 'x' }, { buffer: 'tiling', hex: '40000000' }] }, /"tiling" is too short.* offset 4/],
    [{ args: [{ buffer: 'x', hex: '4' }] }, /args\[0\]: "hex" must be pairs/],
    [{ args: [{ u32: 2 ** 32 }] }, /args\[0\]: "u32" must be a whole number from 0 to 4294967295/],
    [{ args: [7] }, /args\[0\] must be an object/],
  ];
  for (const [changes, message] of wrong)
    assert.match(refusal(['analyze', kernel, '--launch', launchFile(changes)]), message);
  assert.match(
    refusal(['analyze', kernel, scratch('cut.json', JSON.stringify(LAUNCH).slice(0, -9))]),
    /cut\.json: line 1/,
  );
});

test('a launch below a comment or in a Markdown fence is refused, and not ignored', () => {
  for (const above of ['// mine', '```json'])
    assert.match(
      refusal(['analyze', kernel, scratch('pasted.json', `${above}\n${JSON.stringify(LAUNCH)}`)]),
      /pasted\.json: line 1/,
    );
});

test('a file with no code, or with half a kernel, is refused', () => {
  assert.match(refusal(['analyze', assembled('.data\n.word 1', undefined, 'empty')]), /empty\.o has no code/);
  const half = assembled('.function k_mix_aiv, global\ncross_wait 15\nEND', undefined, 'half');
  assert.match(refusal(['analyze', half]), /half\.o holds only the vector half/);
});

test('a kernel that never ends is a result', () => {
  const { run, schedules } = analyze([
    scratch('spin.s', '.blocks 1\nagain: JUMP again'),
    '--instruction-limit',
    '5000',
  ]);
  assert.equal(run.outcome, 'limit');
  assert.equal(run.instructions, 5000);
  assert.ok(schedules[0].events > 0);
});

test('a launch that passes the usual limit is reported for its start', () => {
  const long = scratch('long.s', '.blocks 1\n.arg x\n.kernel long, vector\nfor i in 0..1000000000\nendfor\nEND');
  const { run } = analyze([long, '--step'], { builds: ['optimised'] });
  assert.equal(run.outcome, 'limit');
  assert.equal(run.instructions, 20_000_000);
  assert.match(JSON.stringify(run), /limit of 200,000,000 instructions; the figures are for its first 20,000,000/);
});

test('a failed request leaves the last analysis as it was', () => {
  const [first, failed, again] = query(
    [{ query: 'analyze' }, { query: 'analyze', setup: { chip: 'none' } }, { query: 'report' }],
    { files: [kernel, launchFile()] },
  );
  assert.equal(failed.failed, 'input');
  assert.deepEqual(again, first);
});

test('a transfer shows its bytes and addresses, and a product its M, K and N', () => {
  const files = ['samples/mixed.s'];
  const [, { labels, columns }] = query([{ query: 'analyze' }, { query: 'timeline' }], { files });
  const first = (name) => ({
    query: 'event',
    event: columns.label.findIndex((label) => labels[label].startsWith(name)),
  });
  const [, ...events] = query([{ query: 'analyze' }, first('MOV_OUT_TO_L1'), first('MMAD')], { files });
  const [copy, product] = events.map(({ details }) =>
    Object.fromEntries(details.map(({ name, value }) => [name, value])),
  );
  assert.equal(copy.Bytes, '32,768');
  assert.match(copy.Reads, /^GM w\+0x0/);
  assert.equal(product['M × K × N'], '128 × 128 × 128');
});

test('constants can be listed, chosen and overridden, and the error band goes with the board set only', () => {
  const timed = (...options) => analyze([kernel, launchFile(), ...options]).run;
  const [board, simulator, slow] = [
    timed(),
    timed('--constants', 'simulator'),
    timed('--constant', 'write_latency=5000'),
  ];
  assert.ok(board.error_band.low_cycles < board.cycles && board.cycles < board.error_band.high_cycles);
  assert.match(board.error_band.reason, /launches under 10 us timed on boards/);
  assert.notEqual(simulator.cycles, board.cycles);
  assert.ok(slow.cycles > board.cycles + 4000);
  assert.ok(!simulator.error_band && !slow.error_band && slow.unchecked);
  assert.match(pipescope(['constants']).stdout, /latency_spread .*fitted/);
  assert.match(refusal(['analyze', kernel, '--constant', 'write_rate=0']), /"write_rate" must be a number from 1/);
  assert.match(refusal(['analyze', kernel, '--constant', 'speed=1']), /none named "speed"/);
});

test('the terminal report has the verdict, the pipes and the costliest instructions', () => {
  const { stdout } = pipescope(['analyze', kernel]);
  for (const part of [/Time +[\d,]+ cycles.*assumed/, /Assumed +chip/, /MTE3 .*#+\.* +\d+%/, /MOV_UB_TO_OUT/])
    assert.match(stdout, part);
});

test('the terminal report keeps long lists short, and says nothing of speed after a hang', () => {
  const fields = Array.from({ length: 12 }, (_, index) => `LD.b32 X2, [X1, ${4 * index}]\nADD X3, X3, X2`).join('\n');
  const loop = 'for i in 0..X3\nbarrier VECTOR\nendfor\nEND';
  const many = scratch('many.s', `MOV X0, PARA_BASE\nLD.b64 X1, [X0, 0]\n${fields}\n${loop}`);
  const hidden = analyze([many]).run.assumed.length - 8;
  assert.match(pipescope(['analyze', many]).stdout, new RegExp(`blocks = \\d+\\n +and ${hidden} more, which`));
  const hang = pipescope(['analyze', scratch('hang.s', '.blocks 1\nwait_flag MTE2, VECTOR\nEND')]).stdout;
  assert.match(hang, /Outcome +deadlock/);
  assert.doesNotMatch(hang, /Bound by|Perfect overlap/);
});
