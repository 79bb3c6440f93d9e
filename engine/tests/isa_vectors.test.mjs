// The description against the vendor's opcode tables and simulator logs, and against real files.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { executableSections, reassembled } from './support/assembly.mjs';
import { analyze, corpus, needsCorpus, needsShared, query, readTable, scratch, shared } from './support/pipescope.mjs';

const A2 = 'Ascend910B3';
const A5 = 'Ascend950PR_9589';
const builds = ['optimised'];
const inspect = (chip, words) =>
  query(
    words.map(({ word, context }) => ({ query: 'encoding', chip, word, context })),
    { builds },
  );
const stem = (name) => name.split('.')[0];

// Where the vendor's table has a slip, or a placeholder in a name: its name, and ours.
const CORRECTED = new Map([
  ['MIN.u32', 'MIN.u64'],
  ['MOV_L0C32_TO_L0C16', 'MOV_L1_TO_L0C16'],
  ['HEBCE_{SRC}_TO_OUT', 'HEBCE_SRC_TO_OUT'],
  ['MMAD_MX.e1m2e1m2', 'MMAD_MX'],
  ['VCMP', 'VCMPVS.s32'],
  ['VSHLI', 'VSHL.'],
  ['FMUL.i', 'IMAD.i'],
  ['LOAD_L1_TO_L1_2D', 'LOAD_L1_TO_L0A_2D.wide'],
]);

function namesAgree(ours, theirs) {
  const fixed = theirs.replace(/\.(type|triggerp|pipe\.V)$/, '');
  return (
    `${ours}.`.startsWith(`${fixed}.`) ||
    ours.startsWith(CORRECTED.get(theirs) ?? '\0') ||
    (/^FIX_L0C/.test(ours) && ours.replace('type2', 's32') === theirs)
  );
}

// A wait holds the second pipe of its name; the vendor's table puts HWAIT_FLAG on the first.
const pipeIsStated = (row) => row.pipe !== '*' && row.pipe_rule !== 'spr' && !row.mnemonic.startsWith('HWAIT');
// The 950's table has wrong values for most JUMPCMP rows with the offset in a register.
const isSlip = (row, chip) => row.note.startsWith('never') || (chip === A5 && /^JUMPCMPI?\./.test(row.mnemonic));

for (const [chip, file] of [
  [A2, 'opcodes-a2.tsv'],
  [A5, 'opcodes-a5.tsv'],
  ['Ascend310P1', 'opcodes-310p.tsv'],
]) {
  test(`every row of ${file} decodes to its name and pipe`, needsShared, () => {
    const rows = readTable(shared('facts/kernel', file)).map((row) => ({
      ...row,
      mask: BigInt(row.mask),
      value: BigInt(row.value),
    }));
    const words = rows
      .filter((row) => !isSlip(row, chip))
      .flatMap((row) => {
        const width = row.value >> 23n === 0x2an && row.context === 'main' ? 64n : BigInt(row.width);
        // Free bits that hold pipes or conditions are left 0, since not all their values exist.
        const noise = /triggerp|pipe|CROSS_CORE$|JUMPCMP$/.test(row.mnemonic) ? [0n] : [0n, 0x12481248n, 0x0d370d37n];
        return noise
          .map((bits) => BigInt.asUintN(Number(width), row.value | (bits & ~row.mask)))
          .map((bits) => ({
            word: bits.toString(16),
            context: row.context,
            row: rows.find(
              (other) =>
                other.context === row.context && other.width === row.width && (bits & other.mask) === other.value,
            ),
          }));
      })
      .filter(({ row }) => !isSlip(row, chip));
    const wrong = inspect(chip, words).flatMap((answer, index) => {
      const { row, word } = words[index];
      const agrees = namesAgree(answer.name, row.mnemonic) && (!pipeIsStated(row) || answer.pipe === row.pipe);
      return agrees ? [] : [`${word}: ${answer.name} on ${answer.pipe}, not ${row.mnemonic} on ${row.pipe}`];
    });
    assert.deepEqual(wrong, []);
  });
}

const SIMULATOR_PIPES = { FC: 'FLOWCTRL', VEC: 'VECTOR', RVECLD: 'VECTOR', RVECST: 'VECTOR', RVECEX: 'VECTOR' };
const registersIn = (text) => [...new Set(text.match(/\bX\d+\b/g))].sort();

test('words from simulator logs agree on operation, pipe and registers', needsShared, () => {
  const rows = readTable(shared('vectors/words-a2.tsv')).filter((row) => row.table_mnemonic);
  inspect(A2, rows).forEach((answer, index) => {
    const row = rows[index];
    assert.ok(namesAgree(answer.name, row.table_mnemonic), `${row.word}: ${answer.name}`);
    const goesThroughTwoPipes = row.sim_operands.includes('SPR:PADDING');
    if (!goesThroughTwoPipes) assert.equal(answer.pipe, SIMULATOR_PIPES[row.sim_pipe] ?? row.sim_pipe, row.word);
    // The simulator prints no register for a flag's number or a branch's offset.
    if (/FLAG|JUMP/.test(row.sim_name))
      assert.ok(
        registersIn(row.sim_operands).every((name) => answer.reads.includes(name)),
        row.word,
      );
    else assert.deepEqual(registersIn(answer.text), registersIn(row.sim_operands), row.word);
    for (const [, field, register] of row.sim_operands.matchAll(/\bX([DN]):(X\d+)/g))
      assert.equal(answer.fields.find(({ name }) => name === `X${field.toLowerCase()}`).text, register, row.word);
  });
});

test('words from cube kernels agree on operation and registers', needsShared, () => {
  const rows = readTable(shared('vectors/words-cube.tsv'));
  inspect(A2, rows).forEach((answer, index) => {
    const row = rows[index];
    assert.ok(namesAgree(answer.name, row.table_mnemonic), row.word);
    for (const [, name, text] of row.fields_decoded_by_isa_md.matchAll(/(\w+)=(\w+)/g)) {
      const field = answer.fields.find((each) => each.name === (name === 'register' ? 'Xt' : name));
      assert.equal(name === 'pipe' ? String(Number(field.value)) : field.text, text, `${row.word} ${name}`);
    }
  });
});

// Such as Vd[8] and Sn[6], but not the second half of a pair, which the simulator also prints.
const simdRegistersIn = (text) =>
  [...text.matchAll(/\b([VPSA])[dnmg]\[(\d+)\]/g)].map(([, file, number]) => file + number);

for (const file of ['words-a5.tsv', 'words-a5-more.tsv']) {
  test(`${file} agrees on names and on established fields`, needsShared, () => {
    // The logs show only the first word of VF.
    const rows = readTable(shared('vectors', file)).map((row) => ({
      ...row,
      word: row.table_mnemonic === 'VF' ? `15e00005${row.word.slice(2)}` : row.word,
      context: row.sim_name.startsWith('SIMT') ? 'simt' : row.sim_name.startsWith('RV_') ? 'simd' : 'main',
    }));
    inspect(A5, rows).forEach((answer, index) => {
      const row = rows[index];
      const ours = answer.fields.map((field) => field.text);
      assert.ok(namesAgree(answer.name, row.table_mnemonic), `${row.word}: ${answer.name}`);
      const printed = [...registersIn(row.sim_operands), ...simdRegistersIn(row.sim_operands)];
      const unestablished = (name) =>
        (answer.name.startsWith('VCI') && name === 'S0') || (stem(answer.name) === 'STI_IO' && name === 'X0');
      for (const name of printed)
        assert.ok(ours.includes(name) || unestablished(name), `${row.word}: ${name} is not in ${answer.text}`);
      const field = (name) => Number(answer.fields.find((each) => each.name === name)?.value ?? 0);
      for (const [pattern, name] of [
        [/instr_num : (\d+)/, 'past_body'],
        [/last: (\d)/, 'last'],
        [/#offset=(\d+)/, 'blocks'],
        [/#p=(\d)/, 'post'],
        [/#sa=(\d+)/, 'count'],
      ]) {
        const match = pattern.exec(row.sim_operands);
        if (match) assert.equal(field(name), Number(match[1]), `${row.word} ${name}`);
      }
      const type = /^Dtype: (\w+)/.exec(row.sim_operands);
      if (type) assert.equal(answer.name.split('.')[1], type[1].toLowerCase(), row.word);
    });
  });
}

const corpusFiles = (chips) =>
  readTable(shared('corpus/manifest.tsv')).filter((row) => row.kind === 'kernel' && chips.includes(row.chip));

test('every corpus file decodes, and its text assembles to the same code', needsCorpus, () => {
  for (const { file, chip } of corpusFiles(['a2', '950', '310b', '310p', '910a'])) {
    const { text, path } = reassembled(corpus(file), { builds });
    assert.deepEqual(executableSections(readFileSync(path)), executableSections(readFileSync(corpus(file))), file);
    if (['310p', '910a'].includes(chip)) continue;
    // Only the 310B has filler that is no instruction.
    assert.doesNotMatch(text, chip === '310b' ? /\.word (?!0xffffffff)/ : /\.word/, file);
    // Each function closes with a return, an end or a jump, and never in the middle of an instruction.
    for (const [, last] of text.matchAll(/^ {4}(\S+).*\n\.end$/gm))
      assert.match(last, /^(END|RET|SEND|TRAP|JUMP|NOP|CALL)/, file);
  }
});

test('a reassembled case runs as the original does, and still works with its code moved', needsCorpus, () => {
  const work = ({ run }) => [run.outcome, run.gm_read_bytes, run.gm_write_bytes, run.macs];
  for (const row of readTable(shared('cases/cases.tsv')).filter(({ instructions }) => instructions < 2e6)) {
    const run = (path) => analyze([path, '--launch', shared('cases', `${row.name}.launch.json`)], { builds });
    const original = run(corpus(row.elf));
    const { text, path } = reassembled(corpus(row.elf), { builds });
    assert.equal(run(path).run.cycles, original.run.cycles, row.name);
    if (text.includes('.bolt.org.text')) continue;
    let labels = 0;
    const moved = text.replace(/^\.L\w+:$/gm, (label) => (labels++ % 16 || labels > 100 ? label : `    NOP\n${label}`));
    assert.deepEqual(work(run(scratch('moved.s', moved))), work(original), row.name);
  }
});
