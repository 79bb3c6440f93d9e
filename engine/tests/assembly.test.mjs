import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { assembled, executableSections, reassembled } from './support/assembly.mjs';
import { analyze, pipescope, query, refusal, root, scratch } from './support/pipescope.mjs';

const KIB = 1024;
const MIB = KIB * KIB;
const sample = (name) => readFileSync(join(root, 'samples', `${name}.s`), 'utf8');
const run = (text) => analyze([scratch('program.s', text)]);
const assemble = (texts) => query(texts.map((text) => ({ query: 'assemble', text })));
const work = (report) => [report.run.outcome, report.run.gm_read_bytes, report.run.gm_write_bytes, report.run.macs];
const kernel = (body, core = 'vector') => `.arg x\n.arg n, i32, -7\n.kernel k, ${core}\n${body}\nEND\n`;

for (const [name, ...expected] of [
  ['add-single', 4 * MIB, 2 * MIB, 0],
  ['add-double', 4 * MIB, 2 * MIB, 0],
  ['matmul', 8 * MIB, MIB, 1024 * 512 * 512],
  ['mixed', 4 * (7 * 32 + 6 * 128) * KIB, 3 * MIB, 24 * 128 ** 3],
  ['add-950', 2 * MIB, MIB, 0],
]) {
  test(`${name} does its work with nothing assumed and no hazard`, () => {
    const report = run(sample(name));
    assert.deepEqual(work(report), ['ends', ...expected]);
    assert.deepEqual(report.run.assumed, []);
    assert.deepEqual(
      report.findings.filter(({ severity }) => severity !== 'advice'),
      [],
    );
  });
}

test('double buffering is faster', () => {
  assert.ok(run(sample('add-double')).run.cycles < 0.9 * run(sample('add-single')).run.cycles);
});

test('a sample survives asm, disasm and asm, with its kernels and its launch', () => {
  for (const name of ['mixed', 'add-950']) {
    const [path, launch] = [scratch('first.o'), scratch('first.launch.json')];
    assert.equal(pipescope(['asm', `samples/${name}.s`, '-o', path, '--write-launch', launch]).status, 0);
    const again = reassembled(path);
    assert.deepEqual(executableSections(readFileSync(again.path)), executableSections(readFileSync(path)));
    assert.equal(analyze([again.path, '--launch', launch]).run.cycles, run(sample(name)).run.cycles);
  }
});

// Each value is seen as the length of a copy.
test('an expression has the same value at run time as in the assembler', () => {
  const cases = [
    ['N + 9', 2],
    ['3 - N * 2', 17],
    ['-N / 2', 3],
    ['100 + N % 4', 97],
    ['(N >> 1) + 5', 1],
    ['1 << -N', 128],
    ['N & 0xf0 | 1 ^ 3', 242],
    ['~N', 6],
    ['!N + (N < 0) * 5', 5],
    ['min(N, 3) + max(2KiB, N)', 2041],
    ['(N >= -7) + (N != -7) + (N <= -8) + (N == -7) + (N > 0)', 2],
    ['(N + 0x123456789) >> 24', 0x123],
  ];
  const copies = (n) =>
    cases.map(([text], index) => `copy x, UB(0), ${text.replaceAll('N', n)}, rows=${index + 1}`).join('\n');
  const expected = cases.reduce((sum, [, value], index) => sum + value * (index + 1), 0);
  for (const n of ['n', '(-7)']) assert.equal(run(kernel(copies(n))).run.gm_write_bytes, expected);
});

test('loops and conditions nest, and a loop may run no times', () => {
  const report = run(
    kernel(`
    let total = 0
    for i in 0..5
      for j in i..3
        if (i + j) & 1
          let total = total + 100
        else
          let total = total + 1
        endif
      endfor
    endfor
    for i in n..5000, step=2500
      let total = total + 1000
    endfor
    copy x, UB(0), total`),
  );
  assert.equal(report.run.gm_write_bytes, 3204);
});

test("a subroutine leaves its caller's variables alone, and data can be read", () => {
  const report = run(`${kernel('let kept = 5 + BLOCKID\nCALL fetch\ncopy x, UB(0), X20 + kept')}
    .function fetch
      address_of p, table
      LD.b16 X20, [p, 2]
      RET
    .data
    table: .half 1, 700`);
  assert.equal(report.run.gm_write_bytes, 705);
});

test('strided copies and partial vectors touch exactly their bytes', () => {
  const overflows = (body) =>
    run(kernel(`.buffer top, UB, 1KiB, at=191KiB\n${body}`)).findings.some(({ rule }) => rule === 'buffer-overflow');
  for (const [fits, spills] of [
    ['copy top, x, 64, rows=3, to_stride=480, from_stride=4096', 'copy top, x, 64, rows=3, to_stride=512'],
    ['copy top, x, 33, rows=3, to_stride=480, from_stride=35', 'copy top, x, 65, rows=3, to_stride=480'],
    ['vec_fill.f16 top, 1.5, 511 + 1', 'vec_fill.f16 top, 1.5, 513'],
    ['vec_cast.f16.f32 top, UB(0), 263 + n', 'vec_cast.f16.f32 top, UB(0), 264 + n'],
  ])
    assert.deepEqual([overflows(fits), overflows(spills)], [false, true], fits);
});

test('scalars become the bits of their element type', () => {
  const constantOf = ({ listing }) => listing[0].instructions.map(({ text }) => text).join('; ');
  const [half, single, tiny] = assemble([
    'vec_fill.f16 0, -2.5, 128',
    'vec_fill.f32 0, 2, 64',
    'vec_fill.f16 0, 6e-8, 128',
  ]).map(constantOf);
  assert.match(half, /MOV X\d, 0xc100/);
  assert.match(single, /MOVK X\d, 0x4000, lane=1/);
  assert.match(tiny, /MOV X\d, 1;/);
});

test('the listing maps each line to its instructions', () => {
  const [{ listing, launch }] = assemble(['.blocks 2\n\n.kernel k\n  sync MTE2, V, 1 ; wait\n  END']);
  assert.deepEqual(
    listing.map(({ line, instructions }) => [
      line,
      ...instructions.map(({ address, text, pipe }) => `${address} ${text} ${pipe}`),
    ]),
    [
      [4, '0x0 SET_FLAG.MTE2.V 1 MTE2', '0x4 WAIT_FLAG.MTE2.V 1 VECTOR'],
      [5, '0x8 END FLOWCTRL'],
    ],
  );
  assert.deepEqual(launch, { version: 1, kernel: 'k', chip: launch.chip, blocks: 2, args: [] });
});

test('a kernel from assembly is not told to compile with -g', () => {
  assert.equal(run(sample('add-single')).source_lines, undefined);
});

test('an error names its line, its column and its cause', () => {
  const cases = [
    ['NOP\n  FROB X1', 2, 3, /FROB is not an instruction/],
    ['ADD X1, X2', 1, 1, /ADD.\{s64\|u64\|f32\} Xd, Xn, Xm/],
    ['ADD X1, X2, 4096', 1, 13, /0 to 4095/],
    ['JUMP nowhere', 1, 6, /nowhere is not defined/],
    ['JUMPCMP.EQ X1, 0, far\n.space 4096\nfar: END', 1, 19, /cannot reach/],
    ['; nothing yet', 1, 1, /no instruction/],
    ['a: NOP\na: NOP', 2, 1, /already in use/],
    ['A = 1 / 0', 1, 1, /divides by zero/],
    ['A = (1 + 2', 1, 5, /never closed/],
    [`A = ${'('.repeat(10000)}`, 1, 70, /nested deeper/],
    ['A = BLOCKID', 1, 5, /constant is needed/],
    ['for i in 0..4\nNOP', 1, 1, /no endfor/],
    ['if 1\nendfor', 2, 1, /no for is open/],
    ['copy 0, GM(0), 32', 1, 6, /memory of this address is not known/],
    ['copy L1(0), GM(0), 33', 1, 20, /multiple of 32/],
    ['copy UB(0), GM(0), 32, rows=5000', 1, 29, /0 to 4095/],
    ['copy UB(0), GM(0), 32, row=2', 1, 24, /no option/],
    ['vec_add 0, 0, 0, 64', 1, 8, /element type must follow/],
    ['set_flag MTE2, VECTR', 1, 16, /VECTOR CUBE/],
    ['set_flag MTE2, VECTOR, 8', 1, 24, /0 to 7/],
    ['.chip Ascend9', 1, 7, /not a known chip/],
    ['.space 64MiB\n.space 1', 2, 1, /limit of 64 MiB/],
    ['; 中文\nEND，', 2, 4, /number or a name/],
    [Array.from({ length: 30 }, (_, index) => `let v${index}_ = 1`).join('\n'), 30, 1, /no register is free/],
  ];
  assemble(cases.map(([text]) => text)).forEach(({ errors: [error] }, index) => {
    const [text, line, column, message] = cases[index];
    assert.match(error.message, message);
    assert.deepEqual([error.line, error.column], [line, column], text.slice(0, 40));
  });
  assert.match(refusal(['analyze', scratch('bad.s', '.kernel k\n FROB')]), /bad\.s: line 2, column 2: FROB/);
  assert.match(refusal(['disasm', scratch('notes.txt', 'Some words.')]), /notes\.txt/);
});

test('a text reads the same with a byte order mark, CRLF and other case', () => {
  const plain = 'top: ADD.s64 X1, X2, 0x1F\nsync MTE2, VECTOR\nJUMP top\nEND\n';
  const saved = '\ufeff\r\n# note\r\ntop:\tadd.S64 x1,x2,#0X1f // sum\r\nSYNC mte2 , vector\r\njump top\r\nend';
  const [first, second] = [plain, saved].map((text) => executableSections(readFileSync(assembled(text))));
  assert.deepEqual(second, first);
});

test('an unknown word stays a .word, and an unconfirmed name is marked', () => {
  assert.match(reassembled(assembled('.word 0xffffffff\nEND')).text, /^ {4}\.word 0xffffffff/m);
  const { text } = reassembled(assembled('.chip 310P1\n.word 0x85401008\nEND'));
  assert.match(text, /VADD.*\?$/m);
  assert.doesNotMatch(text, /END.*\?$/m);
});

test('relocations, far branches and data addresses are kept as labels', () => {
  const object = '.relocatable\n.kernel k\n.relocate 283, f\nCALL .\nEND\n.function f\nRET\n';
  assert.match(reassembled(assembled(object)).text, /\.relocate 283, f\n {4}CALL/);
  assert.equal(run(object).run.outcome, 'ends');
  const linked = reassembled(
    assembled(`${kernel('ADRP X1, (t >> 12) - (. >> 12)\nLD.b8 X1, [X1]\ncopy x, UB(0), X1')}.data\nt: .byte 77`),
  ).text;
  assert.equal(run(linked.replace('ADRP', `${'NOP\n'.repeat(1500)}ADRP`)).run.gm_write_bytes, 77);
  const far = reassembled(assembled('MOV X1, 2\nMOVK X1, 0, lane=1\nJUMP X1\nTRAP\nEND')).text;
  assert.equal(run(far.replace('TRAP', 'TRAP\nTRAP')).run.outcome, 'ends');
});

test('the inspector accounts for every bit, and says how sure it is', () => {
  const [add, unknown, borrowed, long, bad] = query([
    { query: 'encoding', word: '0x85401009' },
    { query: 'encoding', word: 'ffffffff' },
    { query: 'encoding', word: '0x85401009', chip: '910A' },
    { query: 'encoding', word: '0xffffffe80000000104060000000e005d', chip: '950PR_9589', context: 'simt' },
    { query: 'encoding', word: '0x185401009' },
  ]);
  for (const { fields, width } of [add, unknown, long])
    assert.equal(
      fields.flatMap(({ bits }) => bits).reduce((sum, [high, low]) => sum + high - low + 1, 0),
      width,
    );
  assert.deepEqual([add.text, add.mask, add.pipe], ['VSUB.f16 X0, X1, X0, X2', '0xfe000003', 'VECTOR']);
  assert.deepEqual([...new Set(add.fields.map(({ certainty }) => certainty))], ['confirmed', 'reported', 'unknown']);
  assert.deepEqual(
    [unknown.name, borrowed.name, borrowed.certainty, long.name],
    ['.word', 'VSUB.f16?', 'inferred', 'IADD.i'],
  );
  assert.match(JSON.stringify(bad), /has 32 bits/);
});

test('the manual names every directive and pseudo-instruction that the help has', () => {
  const manual = readFileSync(join(root, 'docs/assembly.md'), 'utf8');
  const [{ entries }] = query([{ query: 'instruction_help' }]);
  assert.ok(entries.some(({ name, summary }) => name === 'MMAD' && summary.includes('L0C')));
  assert.deepEqual(
    entries.filter(({ kind, name }) => kind !== 'instruction' && !manual.includes(`\`${name}`)),
    [],
  );
  for (const [, program] of manual.matchAll(/```asm\n(.*?)```/gs)) assert.equal(run(program).run.outcome, 'ends');
});

test('disassemble names its analysis as every other request does', () => {
  const added = (name) => ({ query: 'add_file', path: `${name}.s`, text: `.kernel ${name}\nEND\n` });
  const [byAnalysis, bySlot] = query([
    added('first'),
    added('second'),
    { query: 'analyze', files: [0] },
    { query: 'analyze', files: [2], analysis: 'other' },
    { query: 'disassemble', analysis: 'other' },
    { query: 'disassemble', slot: 'other' },
  ]).slice(-2);
  assert.match(byAnalysis.text, /\.function second/);
  assert.deepEqual(bySlot, byAnalysis);
});

test('a number that .arg names is set by that name', () => {
  const text = '.blocks 1\n.arg x\n.arg trips, u32, 2\n.arg gain, f32, 1.5\n.arg far, i64, -1';
  const file = scratch('named.s', `${text}\nfor i in 0..trips\ncopy UB(0), x, 32\nendfor\nEND`);
  assert.equal(analyze([file]).run.gm_read_bytes, 64);
  for (const field of ['trips', 'arguments+8'])
    assert.equal(analyze([file, '--set', `${field}=5`, '--set', 'gain=2', '--set', 'far=3']).run.gm_read_bytes, 160);
});
