import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsShared, query, shared } from './support/pipescope.mjs';

const vectors = (kind) =>
  readFileSync(shared('vectors/superkernel.jsonl'), 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((line) => line.kind === kind);

// July's vectors list only what differs from the defaults.
function completeJuly(changed) {
  const json = structuredClone(vectors('defaults')[0].json);
  for (const [name, value] of Object.entries(changed)) (json[name] ?? json.inner_options[name]).value = value;
  return json;
}

test("both releases validate options as the vendor's option manager does", needsShared, () => {
  const lines = vectors('options');
  assert.equal(lines.length, 168);
  const ask = (release) => query(lines.map(({ soc, options }) => ({ query: 'fusion_options', release, soc, options })));
  const [may, july] = [ask('2026-05'), ask('2026-07')];
  const [defaults] = vectors('defaults');
  assert.equal(
    JSON.stringify(query([{ query: 'fusion_options', release: '2026-07' }])[0].json),
    JSON.stringify(defaults.json),
  );
  lines.forEach(({ options, v2026_05, v2026_07: { changed, ...rest } }, index) => {
    assert.deepEqual(may[index], v2026_05, JSON.stringify(options));
    assert.deepEqual(july[index], { json: completeJuly(changed), ...rest }, JSON.stringify(options));
  });
});

test("patterns match as the vendor's do", needsShared, () => {
  const lines = vectors('match');
  assert.equal(lines.length, 550);
  const ask = (release) => query(lines.map(({ pattern, name }) => ({ query: 'fusion_match', release, pattern, name })));
  const [may, july] = [ask('2026-05'), ask('2026-07')];
  lines.forEach((line, index) => {
    const found = [may[index].matches, july[index].matches, july[index].invalid ?? null];
    assert.deepEqual(found, [line.v2026_05, line.v2026_07, line.invalid_2026_07], JSON.stringify(line));
  });
});

test("option strings are read as the vendor's compiler reads them", needsShared, () => {
  const lines = vectors('string');
  assert.equal(lines.length, 96);
  const answers = query(lines.map(({ text }) => ({ query: 'fusion_string', text })));
  lines.forEach(({ text, ge, aclgraph }, index) => assert.deepEqual(answers[index], { ge, aclgraph }, text));
});
