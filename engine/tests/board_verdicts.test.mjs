// The checks beside kernels from bug reports, and beside what boards said of real ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { faultsOf } from './support/checked_kernels.mjs';
import { analyze, corpus, needsCorpus, needsShared, readTable, scratch, shared } from './support/pipescope.mjs';

const NATIVE = { builds: ['optimised'] };
const errorsOf = (report) => faultsOf(report).filter(({ severity }) => severity === 'error');

test('each kernel from a bug report has its finding, and its twin has none', needsShared, () => {
  const rows = readTable(shared('faults/kernels/checks.tsv')).filter(({ expect }) => !expect.startsWith('advice'));
  assert.ok(rows.length > 40);
  for (const { input, launch, expect, rule } of rows) {
    const report = analyze([shared('faults/kernels', input), '--launch', shared('faults/kernels', launch)], NATIVE);
    const rules = faultsOf(report).map((fault) => fault.rule);
    assert.ok(expect === 'clean' ? rules.length === 0 : rules.includes(rule), `${input}: ${rules}`);
  }
});

// What runs billions of instructions, or takes seconds, gets a smaller batch.
function smaller({ op, inputs, note }) {
  const given = JSON.parse(note.match(/output shape, (\[[\d,]+\])/)?.[1] ?? 'null');
  const tensors = JSON.parse(inputs);
  if (/Pooling1d/.test(op)) return [[{ ...tensors[0], shape: [4, 8, 256] }], [4, 8, 257]];
  if (/Pooling3d/.test(op)) return [[{ ...tensors[0], shape: [2, 4, 8, 8, 16] }], [2, 4, 4, 4, 8]];
  const batch = (shape) => (shape.reduce((a, b) => a * b) > 2 ** 25 ? [shape[0] / 32, ...shape.slice(1)] : shape);
  return [tensors.map((tensor) => ({ ...tensor, shape: batch(tensor.shape) })), given && batch(given)];
}

test(
  'from a package and shapes, what failed visibly on a board has an error, and what passed has none',
  needsCorpus,
  () => {
    const rows = readTable(shared('operators/verdicts.tsv')).filter(
      ({ visible, op }) => visible !== 'values-only' && !/^Arg/.test(op),
    );
    assert.ok(rows.length > 15);
    for (const row of rows) {
      const [inputs, shape] = smaller(row);
      const outputs = shape ? [{ name: /Matrix/.test(row.op) ? 'c' : 'y', shape }] : undefined;
      const launch = scratch('verdict.json', JSON.stringify({ version: 1, op: row.op, inputs, outputs }));
      const report = analyze([corpus(row.package), '--launch', launch], NATIVE);
      const rules = errorsOf(report).map(({ rule }) => rule.replace('buffer-overflow', 'out-of-bounds'));
      assert.equal(report.run.outcome, 'ends', row.package);
      assert.ok(row.board === 'passed' ? rules.length === 0 : rules.includes(row.visible), `${row.package}: ${rules}`);
    }
  },
);

// Their tiling functions take one shape alone. A run that is cut short leaves no output "unwritten".
test('the arg-max and arg-min kernels that passed have no error', needsCorpus, () => {
  for (const row of readTable(shared('operators/verdicts.tsv')).filter(({ op }) => /^Arg/.test(op))) {
    const shapes = ['--input', 'x=float32:128x4096x4095', '--output-shape', 'y=128x4095'];
    const report = analyze([corpus(row.package), ...shapes, '--instruction-limit', '2000000'], NATIVE);
    assert.deepEqual([report.run.outcome, errorsOf(report)], ['limit', []], row.package);
  }
});

test('no error rests on an output shape that only copies the input', needsCorpus, () => {
  const pooling = readTable(shared('operators/verdicts.tsv')).find(({ op }) => /Pooling3d/.test(op));
  const [gap] = faultsOf(analyze([corpus(pooling.package), '--input', 'x=float32:1x1x1x1x15'], NATIVE));
  assert.deepEqual([gap.rule, gap.severity, gap.is_suspected_error], ['unwritten-output', 'warning', true]);
});
