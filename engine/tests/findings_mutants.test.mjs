// Working kernels have no error, and show one when their flags are taken out.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { analyze, corpus, needsCorpus, pipescope, readTable, root, scratch, shared } from './support/pipescope.mjs';

const NOP = 0x41400000;
const VECTOR_FLAGS = ['MTE2.V', 'V.MTE2', 'V.MTE3', 'MTE3.V'];
const CUBE_FLAGS = ['MTE2.MTE1', 'MTE1.MTE2', 'MTE1.M', 'M.MTE1', 'M.F', 'F.M'];
const builds = ['optimised']; // the cases' own test runs them in the others

const errors = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);

function realCase(name) {
  const row = readTable(shared('cases/cases.tsv')).find((candidate) => candidate.name === name);
  return [corpus(row.elf), '--launch', shared(`cases/${name}.launch.json`)];
}

function assembled(name) {
  const args = [scratch(`${name}.o`), '--launch', scratch(`${name}.launch.json`)];
  assert.equal(pipescope(['asm', join(root, 'samples', `${name}.s`), '-o', ...args], { builds }).status, 0);
  return args;
}

function checkMutants([path, ...launch], flags, options) {
  const listing = pipescope(['disasm', path], { builds }).stdout;
  const without = (...names) => {
    const lines = listing
      .split('\n')
      .filter((line) => names.includes(line.trim().split(' ')[0].replace('FLAGI', 'FLAG')));
    const words = new Set(lines.map((line) => Number(line.match(/; 0x\w+ (0x\w{8})/)[1])));
    assert.ok(words.size > 0, `there is no ${names}`);
    const bytes = readFileSync(path);
    for (let at = 0; at + 4 <= bytes.length; at += 4)
      if (words.has(bytes.readUInt32LE(at))) bytes.writeUInt32LE(NOP, at);
    return analyze([scratch('mutant.o', bytes), ...launch], options);
  };
  assert.deepEqual(errors(analyze([path, ...launch], options)), []);
  for (const flag of flags) {
    const hung = without(`SET_FLAG.${flag}`);
    assert.deepEqual([hung.run.outcome, ...errors(hung)], ['deadlock', 'deadlock'], `without the sets of ${flag}`);
    assert.match(hung.checks.hang.waiters.at(-1).reason, /which nothing sets/);
    assert.deepEqual(
      [...new Set(errors(without(`SET_FLAG.${flag}`, `WAIT_FLAG.${flag}`)))],
      ['race'],
      `without ${flag}`,
    );
  }
}

test('the add sample needs each of its flags', () => checkMutants(assembled('add-double'), VECTOR_FLAGS, { builds }));
test('the 950 sample races through its vector function, surely where that loads and probably where it stores', () => {
  checkMutants(assembled('add-950'), ['MTE2.V', 'V.MTE2'], { builds });
  const text = readFileSync(join(root, 'samples', 'add-950.s'), 'utf8').replace(/^.*VECTOR, MTE3.*$/gm, '');
  const [{ rule, severity }] = analyze([scratch('add-950-mutant.s', text)]).findings;
  assert.deepEqual([rule, severity], ['race', 'warning']);
});
test('the matmul sample needs each of its flags', () => checkMutants(assembled('matmul'), CUBE_FLAGS));
for (const name of ['llm4-add', 'pypto-copy-hidden'])
  test(`${name} needs each of its flags`, needsCorpus, () => checkMutants(realCase(name), VECTOR_FLAGS, { builds }));

test('no case has an error, but the one that hangs', needsCorpus, () => {
  for (const { name, outcome } of readTable(shared('cases/cases.tsv')))
    assert.deepEqual(errors(analyze(realCase(name), { builds })), outcome === 'ends' ? [] : ['deadlock'], name);
});

test(
  'real kernels stay correct, and gain as simulated, without the flags and barriers called needless',
  needsCorpus,
  () => {
    for (const name of [
      'pypto-gate-proj',
      'pypto-rope-qkv',
      'hamming-topk',
      'pypto-q-seed',
      'ptoisa-ring-attn-t256-d64',
    ]) {
      const [path, ...launch] = realCase(name);
      const needless = analyze([path, ...launch], { builds }).findings.filter(({ rule }) =>
        rule.startsWith('needless'),
      );
      assert.ok(needless.length > 0, name);
      const addresses = new Set(needless.flatMap((finding) => finding.addresses.map(Number)));
      const before = analyze(
        [path, ...launch, '--setup', JSON.stringify({ what_if: needless.map((finding) => finding.what_if) })],
        { builds },
      );
      const lines = pipescope(['disasm', path], { builds }).stdout.split('\n');
      const edited = lines.map((line) =>
        addresses.has(Number(line.match(/; (0x\w+) 0x\w{8}/)?.[1])) ? '    NOP' : line,
      );
      const after = analyze([scratch('edited.s', edited.join('\n')), ...launch], { builds });
      const faults = ({ findings }) => findings.filter(({ severity }) => severity !== 'advice').map(({ rule }) => rule);
      assert.deepEqual(
        faults(after).filter((rule) => !faults(before).includes(rule)),
        [],
        name,
      );
      assert.ok(Math.abs(after.run.cycles - before.what_if.cycles) < 0.02 * before.run.cycles, name);
    }
  },
);

test('ptoisa-dequant-deadlock shows its cycle', needsCorpus, () => {
  const { hang } = analyze(realCase('ptoisa-dequant-deadlock')).checks;
  assert.deepEqual(
    [hang.is_cycle, ...hang.waiters.map(({ instruction }) => instruction)],
    [true, 'WAIT_FLAG.MTE3.V', 'WAIT_FLAG.V.MTE3'],
  );
});

test('hamming-topk is blamed on its 16-byte bursts', needsCorpus, () => {
  const advice = analyze(realCase('hamming-topk')).findings.find(({ severity }) => severity === 'advice');
  assert.equal(advice.rule, 'short-bursts');
  assert.match(advice.message, /16-byte bursts/);
});
