// The shared folder lists files that were once misread, each with a command and the marks of a right answer.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { corpus, needsCorpus, pipescope, shared } from './support/pipescope.mjs';

test('every listed file gets its right answer', needsCorpus, () => {
  const lines = readFileSync(shared('faults/files/checks.jsonl'), 'utf8').trim().split('\n');
  assert.ok(lines.length > 30);
  for (const { input, args, stdin, status, stdout_has, stdout_lacks } of lines.map((line) => JSON.parse(line))) {
    const filled = args.map((arg) => arg.replace('{in}', shared('faults/files', input)).replace('{corpus}', corpus()));
    const result = pipescope(filled, { input: stdin });
    assert.equal(result.status, status, `${input}: ${result.stderr}`);
    for (const pattern of stdout_has) assert.match(result.stdout, new RegExp(pattern), input);
    for (const pattern of stdout_lacks) assert.doesNotMatch(result.stdout, new RegExp(pattern), input);
  }
});
