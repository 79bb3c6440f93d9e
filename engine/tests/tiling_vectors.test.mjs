import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, query, shared } from './support/pipescope.mjs';

const vectors = (name) =>
  readFileSync(shared('vectors', name), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

function checkAll(name, lines, request, keys) {
  const answers = query(lines.map((line) => ({ query: name, ...request(line) })));
  const wrong = lines.flatMap((line, index) => {
    const differs = keys(line).some((key) => JSON.stringify(answers[index][key]) !== JSON.stringify(line[key]));
    return differs ? [`${JSON.stringify(line)} gave ${JSON.stringify(answers[index])}`] : [];
  });
  assert.deepEqual(wrong.slice(0, 10), [], `${wrong.length} of ${lines.length} differ`);
}

test("Broadcast gives the vendor's answer to every vector", needsShared, () => {
  const lines = vectors('broadcast.jsonl');
  assert.equal(lines.length, 1202);
  checkAll(
    'broadcast',
    lines,
    ({ arch, src, dst, type_size, reuse }) => ({ arch, src, dst, type_size, reuse }),
    (line) => ['status', 'min', 'max', 'error', 'notes', ...('exact_max' in line ? ['exact_min', 'exact_max'] : [])],
  );
});

test("the 61 other calculators give the vendor's answer to every vector", needsShared, () => {
  const lines = vectors('tmpsize.jsonl');
  assert.equal(new Set(lines.map((line) => line.api)).size, 61);
  checkAll(
    'scratch',
    lines,
    ({ api, arch, args }) => ({ api, arch, args }),
    () => ['status', 'min', 'max', 'warning', 'exact_max'],
  );
});

test('every refusal of a shape or type comes with a call that works', needsShared, () => {
  const broadcasts = vectors('broadcast.jsonl').map(({ arch, src, dst, type_size }) => ({
    api: 'Broadcast',
    arch,
    args: { src, dst, type_size },
  }));
  const calls = [...broadcasts, ...vectors('tmpsize.jsonl')].map(({ api, arch, args }) => ({
    query: 'scratch_explain',
    api,
    arch,
    args,
  }));
  const faulty = query(calls).filter(({ remarks }) =>
    remarks.some(({ kind, code }) => ['refusal', 'error'].includes(kind) && code !== 'architecture'),
  );
  const hopeless = ({ api, arch }) => (api === 'Broadcast' && arch === 3002) || (api === 'Round' && arch > 3000);
  const mendable = faulty.filter((answer) => !hopeless(answer));
  assert.ok(mendable.length > 500);
  assert.deepEqual(
    mendable.filter(({ nearest }) => !nearest).map(({ call, arch }) => `${call} on ${arch}`),
    [],
  );
  for (const answer of query(
    mendable.map(({ nearest, arch }) => ({ query: 'scratch_explain', call: nearest.call, arch })),
  )) {
    assert.ok(answer.least >= 0 && !answer.nearest, JSON.stringify(answer));
  }
});
