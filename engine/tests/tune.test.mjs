// The tuner offers only launches that do the same work.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze, corpus, needsCorpus, printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';

const quick = { builds: ['optimised'] };
const copying = (body = '', tileBytes = 512) =>
  scratch(
    `tuned${body.length}-${tileBytes}.s`,
    `.chip Ascend910B3\n.blocks 4\n.arg x\n.arg y\n.arg tileBytes, u32, ${tileBytes}\n.arg tiles, u32, 16
.kernel k, vector
    for i in 0..tiles
        let offset = (BLOCKID * tiles + i) * tileBytes
        copy UB(0), x + offset, tileBytes
        sync MTE2, MTE3
        copy y + offset, UB(0), tileBytes
        sync MTE3, MTE2
    endfor
${body}
    END\n`,
  );

test('with no --vary it moves fields together, and the best point holds when it is run', () => {
  const path = copying();
  const { baseline, best, points, gain_cycles: gain } = printedJson(['tune', path], quick);
  assert.deepEqual(baseline, { values: { blocks: 4, tileBytes: 512, tiles: 16 }, cycles: analyze([path]).run.cycles });
  const { blocks, tileBytes, tiles } = best.values;
  assert.equal(blocks * tileBytes * tiles, 4 * 512 * 16);
  assert.ok(best.cycles < baseline.cycles / 3 && gain === baseline.cycles - best.cycles);
  const again = analyze([path, '--blocks', `${blocks}`, '--set', `tileBytes=${tileBytes}`, '--set', `tiles=${tiles}`]);
  assert.equal(again.run.cycles, best.cycles);
  assert.ok(points.some(({ problem }) => problem));
});

test('given values make a grid, in which faster points that write less do not count', () => {
  const args = ['tune', copying(), '--vary', 'tiles=1,4', '--vary', 'tileBytes=512,2048'];
  const { best, points } = printedJson(args);
  assert.deepEqual([best.values, points.length], [{ tiles: 4, tileBytes: 2048 }, 4]);
  assert.ok(points[0].cycles < best.cycles);
  assert.match(points[0].problem, /writes 2,048 bytes of y, where the given launch writes 32,768/);
  assert.match(printed(args), /Set tiles = 4, tileBytes = 2048 in the host code/);
  assert.deepEqual(printedJson([...args, '--jobs', '1'], quick).points, points);
});

test('a plain sweep marks those points too, and keeps their time', () => {
  const args = ['sweep', copying(), '--vary', 'blocks=2,4'];
  const [half, whole] = printedJson(args).points;
  assert.deepEqual([half.writes_other_bytes, half.cycles > 0, whole.problem], [true, true, undefined]);
  assert.match(printed(args), /BROKEN: It writes 16,384 bytes of y/);
});

test('a shorter sum fills the same output, and does not count', () => {
  const path = scratch(
    'sum.s',
    `.chip Ascend910B3\n.blocks 1\n.arg x\n.arg y\n.arg rows, u32, 8\n.kernel k, vector
for i in 0..rows\ncopy UB(0), x + i * 512, 512\nsync MTE2, VECTOR\nvec_exp.f32 UB(512), UB(0), 128\nsync VECTOR, MTE2\nendfor
sync VECTOR, MTE3\ncopy y, UB(512), 512\nEND\n`,
  );
  const { best, baseline, points, sentence } = printedJson(['tune', path, '--vary', 'rows=4']);
  assert.deepEqual(best, baseline);
  assert.match(points[0].problem, /reads less of x/);
  assert.match(sentence, /^No sound point is faster/);
});

test('a broken launch, a wrong field and a wrong value are refused', () => {
  assert.match(refusal(['tune', copying('wait_flag MTE2, VECTOR, 5')]), /only a sound launch can be tuned/);
  assert.match(refusal(['tune', copying(), '--vary', 'tile_count']), /tileBytes/);
  assert.match(refusal(['tune', copying(), '--vary', 'tiles=1.5']), /"1.5" is no count/);
  const [, answer] = query([{ query: 'analyze' }, { query: 'tune_point', values: {} }], { files: [copying()] });
  assert.match(JSON.stringify(answer), /must give a number for each field/);
});

for (const [name, ...inputs] of [
  ['CenZhihan_LLM4AscendC/AddCustom.4becc8.run', 'x=float32:4096', 'y=float32:4096'],
  ['CenZhihan_LLM4KERNEL_From_LT/SwishCustom.645c2d.run', 'x=float32:8x2048'],
  ['wendy12022_mycode/SigmoidCustom.7f9380.run', 'x=float16:8x2048'],
]) {
  test(`${name} gets faster, and its output is still covered`, needsCorpus, () => {
    const args = [corpus(name), ...inputs.flatMap((input) => ['--input', input])];
    const { best, baseline } = printedJson(['tune', ...args], quick);
    assert.ok(best.cycles < 0.6 * baseline.cycles);
    const { blocks, tileNum } = best.values;
    const tuned = analyze([...args, '--blocks', `${blocks}`, '--set', `tileNum=${tileNum}`], quick);
    assert.deepEqual(
      tuned.findings.filter(({ severity }) => severity !== 'advice'),
      [],
    );
    assert.deepEqual(
      [tuned.run.cycles, tuned.run.gm_write_bytes],
      [best.cycles, analyze(args, quick).run.gm_write_bytes],
    );
  });
}
