// The engine writes what report.schema.json declares, no more and no less. `analyze` and `query` check each report
// that any test gets against the schema, so this file looks for the members and inputs that others may not reach.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { kernelFile } from './support/gates.mjs';
import { inputSets, LEAF, sample, writeSet } from './support/input_sets.mjs';
import { buildFolder, librariesOf, SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, corpus, needsCorpus, needsShared, printed, query } from './support/pipescope.mjs';
import { readTable, root, scratch, shared } from './support/pipescope.mjs';
import { boardFiles, EXECUTIONS, launchTable, logPair, MODEL_LAUNCHES } from './support/profiles.mjs';
import { SCALE, topoJson } from './support/pypto.mjs';
import { misfits, unusedMembers } from './support/schemas.mjs';
import { tiledKernel } from './support/tiled_kernel.mjs';

const NATIVE = { builds: ['optimised'] };
const json = JSON.stringify;
const withSetup = (setup, ...files) => [...files, '--setup', json(setup)];

function stoppedTrace() {
  const path = scratch('stopped.json');
  printed(['export', 'samples/add-double.s', '--instruction-limit', '100', '-o', path], NATIVE);
  return path;
}

function faultyOperator(fault) {
  const library = librariesOf('faults').find((name) => name.includes('x86'));
  return [buildFolder('faults', [library]).folder, '--input', 'x=64', '--attr', `fault=${fault}`];
}

// The operands of `analyze`, for members that no input set gives.
const RARE_CASES = {
  'an operator': () => [SAMPLE_OPERATOR],
  'a long launch, zoomed into': () => [
    scratch('zoomed.s', readFileSync(`${root}/samples/add-double.s`, 'utf8').replace(/^TILES = \d+/m, 'TILES = 20000')),
    ...['--setup', '{"zoom": {"block": 1, "cycle": 3000}}'],
  ],
  'tiling data that does not fit': () => faultyOperator('room'),
  'a tiling function that gives no answer': () => faultyOperator('division'),
  'values that are not as expected': () => [
    kernelFile('root.s', 'copy a, x, 32\nsync MTE2, VECTOR\nvec_sqrt.f32 a, a, 8\nsync VECTOR, MTE3\ncopy y, a, 32'),
    ...['--input', '--expect'].flatMap((option, i) => [
      option,
      `${'xy'[i]}=float32:${scratch('a.bin', 'a'.repeat(32))}`,
    ]),
  ],
  'values that are not finite': () => [
    kernelFile(
      'large.s',
      'copy a, x, 32\nsync MTE2, VECTOR\nvec_muls.f32 a, a, 1e30, 8\nsync VECTOR, MTE3\ncopy y, a, 32',
    ),
    ...['--input', `x=float32:${scratch('a.bin', 'a'.repeat(32))}`, '--output-shape', 'y=float32:8'],
  ],
  'a value that nothing wrote': () => [
    kernelFile('idle.s', 'copy a, x, 32'),
    ...['--expect', `y=float32:${scratch('a.bin', 'a'.repeat(32))}`],
  ],
  'a wrong value from the scalar unit': () => [
    kernelFile('store.s', 'let to = y\nlet seven = 7\nST.b32 seven, [to, 0]'),
    ...['--expect', `y=int32:${scratch('a.bin', 'a'.repeat(32))}`],
  ],
  'a long launch': () => ['samples/add-double.s', '--blocks', '9000'],
  'a mangled name': () => [scratch('mangled.s', '.kernel _Z3addPf, vector\n    END\n')],
  'a sampled gain': () => [kernelFile('long.s', 'let sum = 0\nfor i in 0..100000\nlet sum = sum * 3 + i\nendfor')],
  'a what-if': () => withSetup({ what_if: 'no-double-buffering:UB' }, 'samples/add-single.s'),
  'a hang that rests on tensor data': () => [
    kernelFile(
      'hangs.s',
      'MOV X0, PARA_BASE\nLD.b64 X1, [X0, 0]\nLD.b8 X2, [X1, 0]\nif X2 == 0\nwait_flag MTE2, MTE3\nendif',
    ),
  ],
  'a hang with a wait that is never issued': () => [
    kernelFile(
      'unissued.s',
      'wait_flag MTE3, VECTOR\nset_flag VECTOR, MTE3\nbarrier ALL\nwait_flag VECTOR, MTE3\nset_flag MTE3, VECTOR',
    ),
  ],
  'a race that rests on assumed arguments': () => [
    assembled(tiledKernel('copy UB(0), GM(X1), 64\ncopy GM(X2), UB(0), 64'), NATIVE),
  ],
  'an operation of unknown length': () => [
    scratch('opaque.s', sample('add-950.s').replace(/^\s*END$/m, 'MMAD_MX X0, X1, X2, X3\nEND')),
  ],
  'a trace that is cut off': () => [stoppedTrace()],
  'a log that the emulator does not reproduce': () =>
    logPair('wrong', 'core0.veccore0', EXECUTIONS.with(0, EXECUTIONS[0].with(6, 'XD:X1=0x101, IMM:0x100,'))),
  'a profile that names its chip': () => [
    ...boardFiles('board', 'add'),
    scratch('board/dump/op_basic_info.txt', 'Op Name=add\nBlock Dim=2\nRun Soc Version=Ascend910B3\n'),
  ],
  'a whole model': () => [launchTable('op_summary.csv', MODEL_LAUNCHES)],
  'an operator with its tensors': () => [
    SAMPLE_OPERATOR,
    scratch(
      'tensors.csv',
      'Op Name,Task Type,Task Duration(us),Block Dim,Input Shapes,Output Shapes,OP Type,Input Data Types\n' +
        'LeakyReluSample,AI_VECTOR_CORE,5,1,8,8,LeakyReluSample,FLOAT\n',
    ),
  ],
  'a leaf with a quirk': () => [
    scratch('quirk.json', json({ [SCALE]: { ...LEAF, tiles: LEAF.tiles.map((tile) => ({ ...tile, shape: [64] })) } })),
  ],
  'a graph that PyPTO would refuse': () => [scratch('cycle/topo.json', topoJson([100, 1], [100, 0]))],
  'a pattern that matches nothing': () =>
    withSetup({ fusion: { options: { dcci_disable_on_kernel: ['none'] } } }, 'samples/fused.json'),
};

// One function writes every trail, one every source line, and one all numbers.
const byWriter = (path) =>
  path
    .replace(/^values\.(expected\[\]\.first|non_finite\[\])\./, 'trail.')
    .replace('trail.steps[].source.', 'findings[].source.')
    .replace('trail.steps[].result.', 'trail.steps[].operands[].');

test('every declared member is written for some input', () => {
  const cases = [
    ...Object.entries(inputSets()).map(([name, files]) => writeSet(name, files)),
    ...Object.values(RARE_CASES).map((operands) => operands()),
  ];
  const reports = cases.map((operands) => analyze(operands, NATIVE));
  assert.deepEqual(
    unusedMembers('report', reports, byWriter),
    [],
    'add an input to RARE_CASES, or take them out of the schema',
  );
});

test('a member that is undeclared, missing or of the wrong type does not fit', () => {
  const report = analyze(['samples/add-single.s'], NATIVE);
  const runWith = (members) => ({ run: { ...report.run, ...members } });
  for (const [change, misfit] of [
    [{ extra: 1 }, '/extra is not declared'],
    [runWith({ bound: { ...report.run.bound, extra: 1 } }), '/run/bound/extra is not declared'],
    [{ findings: [{ ...report.findings[0], extra: 1 }] }, '/findings/0/extra is not declared'],
    [{ subject: { ...report.subject, kind: 'other' } }, '/subject/kind must be equal to one of the allowed values'],
    [{ incomplete: undefined }, "must have required property 'incomplete'"],
    [{ version: 2 }, '/version must be equal to constant'],
    [runWith({ cycles: null }), '/run/cycles must be number'],
    [runWith({ stop_address: 16 }), '/run/stop_address must be string'],
  ])
    assert.deepEqual(misfits('report', { ...report, ...change }), [misfit]);
});

// Analyses each subject of the files, of which there must be one at least.
function assertSubjectsFit(...files) {
  const [{ subjects }] = query([{ query: 'files' }], { files, ...NATIVE });
  assert.ok(subjects.length > 0, files.join());
  const requests = subjects.map(({ id }) => ({ query: 'analyze', setup: { subject: id } }));
  for (const report of query(requests, { files, ...NATIVE })) assert.equal(report.error, undefined, files.join());
}

test('the report of each sample fits', () => assertSubjectsFit(`${root}/samples`));

test('so do those of real profiles, task graphs and fused kernels', needsShared, () => {
  const foldersIn = (parent) =>
    readdirSync(shared(parent), { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) => shared(parent, name));
  const profiles = foldersIn('real').filter((folder) => /\/(board|sim)-[^/]*$/.test(folder));
  assert.ok(profiles.length > 0);
  for (const folder of [...profiles, ...foldersIn('real/pypto'), shared('real/superkernel/fused')])
    assertSubjectsFit(folder);
});

// bare_kernels.test.mjs has the corpus's other kernels, and cases.test.mjs its launches.
test('so do those of real host files, packages and halves of mixed kernels', needsCorpus, () => {
  const rows = readTable(shared('corpus/manifest.tsv')).filter(
    ({ kind, writes_gm }) => kind === 'host' || kind === 'archive' || writes_gm === 'half',
  );
  const request = { query: 'analyze', setup: { instruction_limit: 10_000 } };
  const answers = rows.flatMap(({ file }) => query([request], { files: [corpus(file)], ...NATIVE }));
  assert.ok(answers.filter(({ run }) => run).length > 0.9 * rows.length);
});
