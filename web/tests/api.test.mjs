// The JavaScript API, in Node.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Pipescope, PipescopeError } from '../../build/pipescope.mjs';
import { analyze } from '../../engine/tests/support/pipescope.mjs';

const SAMPLE = 'samples/mixed.s';

async function openSample() {
  const session = await Pipescope.open();
  session.addFile(SAMPLE, readFileSync(SAMPLE));
  return session;
}

test('it reports what the native command line does', async () => {
  const { run, code } = (await openSample()).analyze();
  const native = analyze([SAMPLE], { builds: ['optimised'] });
  assert.deepEqual({ run, code }, { run: native.run, code: native.code });
});

test('an export comes in pieces that make up its text, and an error in the writer leaves the session sound', async () => {
  const session = await openSample();
  session.analyze({ edits: { blocks: 20 } });
  for (const format of ['trace', 'csv']) {
    const [request, pieces] = [{ query: 'export_timeline', format }, []];
    const full = () => assert.fail('the disk is full');
    assert.throws(() => session.stream(request, full), /the disk is full/);
    assert.deepEqual(
      session.stream(request, (piece) => pieces.push(piece)),
      { notes: [] },
    );
    assert.ok(pieces.length > 1 && pieces.every(({ length }) => length < 300_000), format);
    assert.equal(Buffer.concat(pieces).toString(), session.request(request).text);
  }
});

test('typed columns hold what JSON ones do, and outlive the next request', async () => {
  const session = await openSample();
  session.analyze();
  const typed = session.request({ query: 'timeline' }).columns;
  const plain = session.request({ query: 'timeline', columns: 'json' }).columns;
  assert.ok(typed.start instanceof Float64Array && typed.start.length > 0);
  for (const name of ['label', 'cause', 'kind']) assert.deepEqual([...typed[name]], plain[name]);
});

test('a failure is thrown with its place, and the session goes on until it is closed', async () => {
  const session = await openSample();
  const isLocated = (error) => error instanceof PipescopeError && error.kind === 'input' && error.line === 2;
  assert.throws(() => session.addFile('launch.json', '{"blocks": 1,\n?}'), isLocated);
  assert.equal(session.analyze().run.outcome, 'ends');
  session.close();
  assert.throws(() => session.analyze(), /closed/);
});
