// Accesses that leave the `.buffer` that they are made from.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { query } from './support/pipescope.mjs';

const HEAD = '.blocks 2; .arg x; .kernel k, vector; .buffer a, UB, 1024, at=1024; .buffer b, UB, 1024';

function outside(body) {
  const text = `${HEAD}; ${body}; END`.replaceAll('; ', '\n');
  const [, { findings }] = query([
    { query: 'add_file', path: 'k.s', text },
    { query: 'analyze', setup: {} },
  ]);
  return findings.filter(({ rule }) => rule === 'outside-buffer');
}

test('an access outside its buffer is one warning, which names the buffer and the bytes', () => {
  const [finding, ...others] = outside('for i in 0..3; let at = b + i * 1024; copy at, x, 1024; endfor');
  assert.match(finding.message, /reaches 1,024 bytes past the end of the buffer "b", which holds 1 KiB/);
  assert.deepEqual([finding.severity, finding.count, others], ['warning', 4, []]);
  for (const [body, message] of [
    ['copy a, x, 1056', /32 bytes past the end of the buffer "a"/],
    ['copy x, a - 64, 64', /starts 64 bytes before the buffer "a"/],
    ['vec_add.f32 a, a, b + 32, 256', /32 bytes past the end of the buffer "b"/],
  ])
    assert.match(outside(body)[0].message, message);
});

test('a neighbour, a variable that changes buffers and a plain address are no overruns', () => {
  const swapping = 'let p = a; for i in 0..2; copy p, x, 1024; let p = b; endfor';
  const plain = 'copy UB(8192), x, 64; vec_add.f32 a, b, UB(8192), 256; copy UB(b + 1024), x, 64';
  assert.deepEqual(outside(`copy a + 1024, x, 1024; ${swapping}; ${plain}`), []);
});

test("another kernel's buffers are no neighbours", () => {
  assert.equal(outside('copy b + 1024, x, 64; END; .kernel other, vector; .buffer wide, UB, 8192').length, 1);
});
