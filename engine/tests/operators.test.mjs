// From shapes to a launch, through an operator's own tiling function.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { SAMPLE_OPERATOR, SAMPLE_OPERATOR_FOLDER } from './support/operators.mjs';
import { analyze, corpus, needsCorpus, pipescope, printed, query, refusal } from './support/pipescope.mjs';
import { scratch, shared } from './support/pipescope.mjs';
import { unpack } from './support/review.mjs';
import { tiledKernel } from './support/tiled_kernel.mjs';

const NATIVE = { builds: ['optimised'] };
const X = { name: 'x', dtype: 'float16', shape: [8, 2048] };
const SHAPES = ['--input', 'x=float16:8x2048', '--chip', 'Ascend910B3'];
const launchFile = (name, members) => scratch(name, JSON.stringify({ version: 1, chip: 'Ascend910B3', ...members }));

test('shapes give the same launch as options, as a launch file and among the files', () => {
  const { host, run, subject, findings } = analyze([SAMPLE_OPERATOR, ...SHAPES]);
  assert.deepEqual(
    [subject.title, host.tiling_key, host.blocks, host.tiling_hex, host.outputs],
    ['LeakyReluSample', '1', 4, '0040000000100000001000000ad7233c', [{ ...X, name: 'y', source: 'inferred' }]],
  );
  assert.deepEqual([run.basis, run.assumed, run.gm_write_bytes], ['modelled', [], 8 * 2048 * 2]);
  assert.deepEqual(
    findings.filter(({ severity }) => severity !== 'advice'),
    [],
  );
  const launch = launchFile('shapes.json', { op: 'LeakyReluSample', inputs: [X] });
  const unnamed = launchFile('unnamed.json', { inputs: [X] });
  for (const operands of [
    [SAMPLE_OPERATOR, '--launch', launch],
    [SAMPLE_OPERATOR, unnamed],
    [SAMPLE_OPERATOR_FOLDER, ...SHAPES],
  ])
    assert.deepEqual(analyze(operands, NATIVE).run, run, operands.join(' '));
  assert.match(printed(['analyze', SAMPLE_OPERATOR, ...SHAPES], NATIVE), /Outputs +y=float16:8x2048 \(inferred\)/);
});

test('with no shapes it starts on some that are marked as assumed', () => {
  const { host, run } = analyze([SAMPLE_OPERATOR], NATIVE);
  assert.deepEqual([host.inputs[0].is_assumed, run.basis, run.outcome], [true, 'assumed', 'ends']);
  assert.ok(run.assumed.some((sentence) => sentence.startsWith('x = float')));
});

test('options go over a launch member by member, and a field over the answer', () => {
  const launch = launchFile('base.json', { inputs: [X], attrs: { slope: 0.5 } });
  const { host } = analyze([SAMPLE_OPERATOR, '--launch', launch, '--input', 'x=float32'], NATIVE);
  assert.deepEqual([host.inputs[0].dtype, host.inputs[0].shape], ['float32', X.shape]);
  assert.ok(host.tiling_hex.endsWith('0000003f'), 'the slope of the launch stays');
  const { run } = analyze([SAMPLE_OPERATOR, ...SHAPES, '--set', 'totalLength=4096', '--blocks', '1'], NATIVE);
  assert.equal(run.gm_write_bytes, 8192);
});

test('a refusal has what the function logged, and a slip names what there is', () => {
  for (const [options, message] of [
    [['--attr', 'slope=2'], /refuses these shapes.*slope is 2/s],
    [['--input', 'z=float16:8'], /no input named "z"; it has x/],
    [['--attr', 'slop=1'], /no attribute named "slop"; it has slope/],
    [['--attr', 'slope=steep'], /slope is of type float/],
    [['--input', 'x=int8:8'], /It takes: x=float16 y=float16; x=float32 y=float32/],
    [['--input', 'x=float16:8', '--input', 'x=float16:16'], /x is given 2 times/],
    [['--input', 'x=float16:16,384'], /16,384/],
    [['--op', 'Other'], /Other/],
    [['--launch', launchFile('both.json', { inputs: [X], args: [] })], /cannot also have "args"/],
  ])
    assert.match(refusal(['analyze', SAMPLE_OPERATOR, ...options]), message);
});

test('for a bare kernel shapes describe the buffers, and a launch by shapes asks for the package', () => {
  const kernel = scratch('tiled.s', tiledKernel());
  const { args } = JSON.parse(printed(['launch', kernel, '--input', 'arg0=float16:8x64', '--json'], NATIVE)).launch;
  assert.deepEqual(args[0], { buffer: 'arg0', dtype: 'float16', shape: [8, 64], role: 'input' });
  const launch = launchFile('by-shapes.json', { inputs: [X] });
  assert.match(refusal(['analyze', kernel, '--launch', launch]), /needs the operator's package/);
  assert.equal(pipescope(['analyze', kernel, launch, '--fail-on', 'error'], NATIVE).status, 2);
});

test('a gate and a comparison run the operator on the shapes given', () => {
  assert.equal(pipescope(['analyze', SAMPLE_OPERATOR, ...SHAPES, '--fail-on', 'warning'], NATIVE).status, 0);
  const refused = launchFile('refused.json', { inputs: [X], attrs: { slope: 2 } });
  assert.equal(pipescope(['summary', SAMPLE_OPERATOR, refused, '--fail-on', 'error'], NATIVE).status, 2);
  const sides = [SAMPLE_OPERATOR, SAMPLE_OPERATOR_FOLDER];
  const compared = pipescope(['diff', ...sides, ...SHAPES, '--fail-if-slower', '0'], NATIVE);
  assert.deepEqual([compared.status, /same time/.test(compared.stdout)], [0, true], compared.stderr);
});

test('a review carries the launch that results, and the tiling library only with source', () => {
  const { run } = analyze([SAMPLE_OPERATOR, ...SHAPES], NATIVE);
  for (const options of [[], ['--with-source']]) {
    const link = printed(['share', SAMPLE_OPERATOR, ...SHAPES, ...options], NATIVE).trim();
    const { document } = unpack(link);
    const hasLibrary = document.main.files.some(({ path }) => path.endsWith('.so'));
    const opened = analyze([link], NATIVE);
    assert.deepEqual([hasLibrary, 'host' in opened, opened.run.cycles], [options.length > 0, hasLibrary, run.cycles]);
  }
});

const STOPS = { trap: /reaches the trap/, 'reads tensor contents': /reads the contents of/ };

function checkAnswer(line, answer) {
  if (line.refused) return assert.match(answer.error, /refuses these shapes/);
  if (line.stopped in STOPS) return assert.match(answer.error, STOPS[line.stopped]);
  assert.equal(answer.error, undefined);
  const { host, findings } = answer;
  const rules = findings.map(({ rule }) => rule);
  if (line.stopped) return assert.deepEqual([host.tiling_hex, rules], [undefined, ['host-division-by-zero']]);
  assert.deepEqual(
    [host.architecture, host.tiling_key, host.blocks, host.tiling_hex, host.workspace, host.kernel, host.tiling_room],
    [
      line.host,
      String(line.tiling_key),
      line.blocks,
      line.tiling_hex,
      line.workspace[0] ?? 0,
      line.kernel ?? undefined,
      line.tiling_room,
    ],
  );
  assert.deepEqual(
    host.outputs.map(({ name, dtype, shape }) => ({ name, dtype, shape })),
    line.given_outputs ?? line.outputs ?? [],
  );
  assert.deepEqual(
    ['host-tiling-overflow', 'host-missing-kernel', 'host-block-count'].map((rule) => rules.includes(rule)),
    ['tiling_room' in line, !line.kernel, line.blocks === 0],
  );
}

test('every answer and refusal of the real packages is reproduced', needsCorpus, () => {
  const lines = readFileSync(shared('operators/operators.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const packages = [...new Set(lines.map((line) => line.package))];
  const files = packages.map((name) => corpus(name));
  const [{ files: listed }] = query([{ query: 'files' }], { files, ...NATIVE });
  const requests = lines.map(({ package: name, op, chip, inputs, attrs, given_outputs: outputs }) => ({
    query: 'analyze',
    files: [listed.find(({ path }) => path === corpus(name)).id],
    setup: { launch: { op, chip, inputs, attrs, outputs }, checks: 'off', instruction_limit: 100 },
  }));
  const answers = query(requests, { files });
  for (const [index, line] of lines.entries())
    try {
      checkAnswer(line, answers[index]);
    } catch (error) {
      assert.fail(`line ${index + 1}, ${line.package}: ${error.message}`);
    }
});
