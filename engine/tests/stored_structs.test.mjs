// Reviews that version 0.1.0 made with a struct that is now read otherwise. Each sets 3 tiles of 1,024 bytes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze } from './support/pipescope.mjs';

for (const name of ['conditions', 'last', 'packed', 'cube']) {
  test(`a stored review keeps its values: ${name}`, () => {
    const { run, notes = [] } = analyze([`engine/tests/inputs/stored-structs/struct-${name}.pipescope`]);
    assert.equal(run.gm_write_bytes, 2 * 3 * 1024);
    assert.equal(/as version 0\.1\.0 read it/.test(notes.join()), name !== 'cube');
  });
}
