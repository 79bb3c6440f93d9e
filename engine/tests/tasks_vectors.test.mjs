// PyPTO's own functions and simulator gave these answers.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, query, shared } from './support/pipescope.mjs';

const vectors = (name) =>
  readFileSync(shared('vectors', name), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

function expectVectors(file, name, answerKeys) {
  const cases = vectors(file);
  const requests = cases.map((vector) => ({
    query: name,
    ...Object.fromEntries(Object.entries(vector).filter(([key]) => !answerKeys.includes(key))),
  }));
  const answers = query(requests);
  assert.equal(answers.length, cases.length);
  cases.forEach((vector, index) => {
    for (const key of answerKeys)
      assert.deepEqual(answers[index][key], vector[key], `${key} of ${vector.name ?? vector.id}`);
  });
}

test('tile operations cost what they cost in PyPTO', needsShared, () =>
  expectVectors('cycles.jsonl', 'tile_op_cycles', ['cycles', 'error']),
);

test('leaves run cycle for cycle as in PyPTO', needsShared, () =>
  expectVectors('leaf.jsonl', 'leaf', ['core', 'total', 'timeline']),
);

test('the images equal those of PyPTO byte for byte', needsShared, () =>
  expectVectors('topo.jsonl', 'topo_cache', [
    'header',
    'merged',
    'topo_used',
    'topo_hex',
    'bin_hex',
    'ready_hex',
    'error',
  ]),
);

test("totals are within 10% of those of PyPTO's simulator", needsShared, (context) => {
  for (const { name, tasks, total } of vectors('schedule.jsonl')) {
    const rows = tasks.map((task, taskId) => ({
      taskId,
      coreType: task.core,
      execTime: task.cycles,
      successors: task.succ,
    }));
    const [, report] = query([
      { query: 'add_file', path: 'topo.json', text: JSON.stringify(rows) },
      { query: 'analyze' },
    ]);
    const error = report.run.cycles / total - 1;
    context.diagnostic(`${name}: ${(100 * error).toFixed(1)}%`);
    assert.ok(Math.abs(error) <= 0.1, `${name}: ${report.run.cycles} against ${total}`);
  }
});
