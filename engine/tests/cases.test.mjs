// Real kernels with real launches must do exactly the work that their sources say.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze, corpus, needsCorpus, readTable, shared } from './support/pipescope.mjs';

const TOO_LONG_TO_SANITIZE = 10e6;

test('every case gives its outcome and work', needsCorpus, async (t) => {
  for (const row of readTable(shared('cases/cases.tsv'))) {
    await t.test(row.name, () => {
      const builds =
        Number(row.instructions) > TOO_LONG_TO_SANITIZE && !process.env.PIPESCOPE_BUILDS
          ? ['optimised', 'wasm']
          : undefined;
      const { run, code } = analyze([corpus(row.elf), '--launch', shared(`cases/${row.name}.launch.json`)], { builds });
      assert.equal(run.outcome, row.outcome, run.stop_cause);
      assert.equal(code.unknown, 0);
      assert.deepEqual(run.assumed, []);
      if (row.outcome !== 'ends') return;
      for (const key of ['gm_read_bytes', 'gm_write_bytes', 'macs']) assert.equal(run[key], Number(row[key]), key);
    });
  }
});
