// From the runtime's error logs to causes and instructions. The logs are written here, in the runtime's formats.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { deviceElf } from './support/elf.mjs';
import { printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';

const FUNCTIONS = [
  { name: 'k_0', address: 0, size: 0x200 },
  { name: 'k_1_mix_aic', address: 0x200, size: 0x640 },
  { name: 'k_1_mix_aiv', address: 0x840, size: 0x640 },
  { name: '_Z4bodyPf.vector_simt_entry', address: 0xe80, size: 0x180 },
];
// Its words are no instructions, so that any unit may have failed anywhere.
const elf = (filler) => deviceElf({ code: Buffer.alloc(0x1000, filler), functions: FUNCTIONS, flags: 0x940000 });
const several = scratch('several.o', elf(0xff));
const locate = (text, ...more) => printedJson(['locate', several, '--error', text, ...more]);
const alone = (...texts) => query(texts.map((text) => ({ query: 'locate_error', text })));

const VECTOR = 'there is an aivec error, core id is 9';
const PCS = 'dump info: pc start: 0x124000001840, current: 0x124000001900';
const hex = (number) => (number ? `0x${number.toString(16)}` : '0');

// Each unit has recorded another address: the cube entry + 0x10, the ccu + 0x20, and so on.
function report910({ masks, core = 9, pcs = PCS, cause = 'A unit failed.', block = 37 }) {
  return `The error from device(chipId:0, dieId:0), serial number is 2, there is an exception of aivec error, \
core id is ${core}, error code = ${hex(masks[0])}, ${pcs}, vec error info: 0x600000020, mte error info: 0x60000001c, \
ifu error info: 0x1, ccu error info: 0x3000018, cube error info: 0x6000014, biu error info: 0, para base: 0x1000.[FUNC:Print]
        TraceBack (most recent call last):
       The extend info: errcode:(${masks.map(hex).join(', ')}) errorStr: ${cause} fixp_error0 info: 0x24, \
fixp_error1 info: 0x6, fsmId:0, tslot:1, thread:0, ctxid:0, blk:${block}, sublk:1, subErrType:4.[FUNC:Print]\n`;
}

const report950 = (codes, cause = 'A unit failed.') => `the error is aivec error, core id is 1, error code = ${codes}, \
${PCS}, sc error info: 0xffff, su error info: 0x7a000614,0x1000, mte error info: 0x51c0000000020618, \
vec error info: 0x1870007efefa, cube error info: 0x62000001810, l1 error info: 0x62400001810, mte error: 0x80000000.
The extend info: errcode:(${codes}) errorStr: ${cause} subErrType: 0x4.`;

const MTE = [0x800000n, 0n, 0n];
const named = (name) => `kernel execute failed, fault kernel_name=${name}, fault kernel info ext=none, program id=0.\n`;
const dump = (core, fields) => `[Dump][Exception] Error PC information. coreId=${core}, coreType=1, ${fields}.\n`;
const STARTS = 'originalStartPC=0x124000001840, fixedStartPC=0x124000001000, originalCurrentPC=0x124000001900';

for (const [title, text, address, isExact] of [
  ['current alone', `${VECTOR}, error code = 0, ${PCS}, mte error info: 0x600000024`, '0x900', false],
  ['the transfer unit', report910({ masks: MTE }), '0x870', true],
  ['its first line alone', `${VECTOR}, error code = 0x10, ${PCS}, ccu error info : 0x3000025`, '0x894', true],
  [
    'a cause that names the fixpipe',
    `error code = 0, ${PCS}. errorStr: FIXP write. fixp_error0 info: 0x26, fixp_error1 info: 0x6`,
    '0x898',
    true,
  ],
  ['a timeout', report910({ masks: [0, 0, 0], cause: 'timeout or trap error.' }), '0x900', false],
  ['recorded bits that lead nowhere', `error code = 0x800000, ${PCS}, mte error info: 0xff00000024`, '0x900', false],
  ["the 950's decimal code", report950('95'), '0x860', true],
  ['a folded line in capitals', 'PC\r\nSTART: 0X124000001840,\r\nCURRENT:\r\n0X1240000018A0', '0x8a0', false],
  ['text from a web page', PCS.replaceAll(' ', '\u00a0'), '0x900', false],
  [
    'its own line in a long log',
    `symbol: x\ncurrent=4\nerror code:507035\nerror_code=1, pc start=0x5000. id=1\n${report910({ masks: MTE })}`,
    '0x870',
    true,
  ],
  [
    'its own registers, of two cores',
    `${VECTOR}, error code = 0x800000, ${PCS}\n${VECTOR}, ${PCS}, mte error info: 0x600000024`,
    '0x900',
    false,
  ],
  ['two entries', 'first pc start: 0x1200, second pc start: 0x1840, current: 0x1848', '0x848', false],
  ["the kernel's name", 'pc start: 0x1200, current: 0x1208\nfault kernel_name=k_1_mix_aic, id=0', '0x208', false],
  [
    "a graph's function",
    'pc start: 0x1200, current: 0x1208\nfault kernel_name=1-2/Add, func_name=k_0, id=0',
    '0x8',
    false,
  ],
  ["the runtime's offset in the file", dump(6, 'fixedPCOffset=0x8d8'), '0x8d8', true],
  ["the runtime's whole line", dump(6, `${STARTS}, fixedCurrentPC=0x124000001870, fixedPCOffset=0x870`), '0x870', true],
  ['its line for a timeout', dump(6, `${STARTS}, fixedCurrentPC=0x124000001900, fixedPCOffset=0x900`), '0x900', false],
  [
    'its offset from the entry',
    dump(6, 'originalStartPC=0x1840, fixedStartPC=0x1840, fixedPCOffset=0x30'),
    '0x870',
    true,
  ],
  ['both its offsets', dump(6, 'fixedStartPC=0x1840, rawPCOffset=0x30, fixedPCOffset=0x870'), '0x870', true],
  ["the runtime's symbol", 'fixedPCOffset=0x1240.\nError symbol information. symbol=k_1_mix_aic+0x40.', '0x240', true],
  ['a symbol with dots', 'coreId=4, coreType=1, symbol=_Z4bodyPf.vector_simt_entry+0x40.', '0xec0', true],
])
  test(`an error is located by ${title}`, () => {
    const found = locate(text);
    assert.deepEqual([found.address, found.is_exact, found.doubts], [address, isExact, []]);
  });

const OFFSETS = { cube: '0x10', ccu: '0x20', mte: '0x30', vec: '0x40', fixpipe: '0x50', none: '0xc0' };
const masksOf = (...bits) => {
  const all = bits.reduce((sum, bit) => sum | (1n << BigInt(bit)), 0n);
  return [0n, 64n, 128n].map((shift) => BigInt.asUintN(64, all >> shift));
};

test("each of the 910B's 192 code bits names its unit", () => {
  const RANGES = {
    cube: '9-19 114-115 126 142',
    ccu: '2-8 64 72 78 94-98 112 120-123 127 133-135 139-140',
    mte: '21-48 73-74 80-93 110-111 113 116-119 124-125 128-132 137-138 144',
    vec: '49-62 65-71 75-77 160-190',
    fixpipe: '100-108 141 143',
  };
  const units = Array(192).fill('none');
  for (const [unit, ranges] of Object.entries(RANGES))
    for (const [first, last = first] of ranges.split(' ').map((range) => range.split('-').map(Number)))
      units.fill(unit, first, last + 1);
  assert.deepEqual(
    alone(...units.map((_, bit) => report910({ masks: masksOf(bit) }))).map((found) => [found.offset, found.is_exact]),
    units.map((unit) => [OFFSETS[unit], unit !== 'none']),
  );
});

test('of several units, the lowest 32 bits decide, and within them the cube comes first', () => {
  const logs = [masksOf(62, 78), masksOf(4, 9), masksOf(23, 126), masksOf(79, 100)].map((masks) =>
    report910({ masks }),
  );
  assert.deepEqual(
    alone(...logs).map(({ unit }) => unit),
    ['vec', 'cube', 'mte', 'fixpipe'],
  );
});

test("the 950's numbers name its units", () => {
  const CASES = [
    [['263'], 'su', '0x10'],
    [['95'], 'mte', '0x20'],
    [['341'], 'vec', '0x30'],
    [['353'], 'vec', '0x30'],
    [['4'], 'cube', '0x40'],
    [['0'], 'cube', '0x40'],
    [['171'], 'l1', '0x50'],
    [['200, 341, 4'], 'vec', '0x30'],
    [['200'], undefined, '0xc0'],
    [['0', 'timeout or trap error.'], undefined, '0xc0'],
  ];
  assert.deepEqual(
    alone(...CASES.map(([report]) => report950(...report))).map(({ unit, offset }) => [unit, offset]),
    CASES.map(([, ...expected]) => expected),
  );
});

test('on older chips "pc start" has a tag, and only the low byte of a unit counts', () => {
  const older = (info) => `The error from device(0), serial number is 1, there is an aicore error, core id is 0, \
error code = 0x800000, dump info: pc start: 0x800124000115000, current: 0x1240001154e4, mte error info: ${info}, \
errorStr: Out of range.\n[ERROR] another message.`;
  const found = alone(older('0x7703000010'), older('0x30000c2'), older('0x7703000010').replace('0x800124', '0x124'));
  assert.deepEqual(
    found.map(({ offset, is_exact: isExact, cause }) => [offset, isExact, cause]),
    ['0x440', '0x308', '0x440'].map((offset) => [offset, false, 'Out of range.']),
  );
});

test('an instruction just before a multiple of 256 KiB is not put after it', () => {
  const [found] = alone('error code = 0x800000, pc start: 0x103ff00, current: 0x1040010, mte error info: 0xff000000fc');
  assert.deepEqual([found.offset, found.is_exact], ['0xf0', true]);
  assert.match(found.method, /256 KiB/);
});

const LOG = report910({ masks: MTE, cause: 'The address is out of range.' }) + named('row_fade_0');

test('a log alone gives the kernel, the offset, the cause and the block', () => {
  const text = printed(['locate', '--log', scratch('plog.log', LOG)]);
  assert.match(
    text,
    /^offset 0x30 from the entry of row_fade_0\nCause: The address is out of range.\n.*core 9.*block 37/,
  );
  const [before] = alone('pc start: 0x1200, current: 0x11f0');
  assert.deepEqual([before.offset, before.doubts.length], ['-0x10', 1]);
  assert.match(
    refusal(['locate', '--log', scratch('other.log', 'Segmentation fault')]),
    /other\.log: this is not an AI/,
  );
});

test('it reads the same when folded at any width, quoted, prefixed or escaped', () => {
  const folded = (width) => LOG.replace(new RegExp(`.{${width}}(?=.)`, 'g'), '$&\r\n');
  const forms = [
    ...Array.from({ length: 90 }, (_, index) => folded(30 + index)),
    folded(72).replace(/^/gm, '> '),
    LOG.replace(/^/gm, '(Worker_TP2 pid=14) ERROR 09-17 05:36:01 [executor.py:654] '),
    LOG.replace(/errcode|errorStr|core id/g, '**$&**').replace('**core id** is', '**core id is**'),
    JSON.stringify({ message: LOG }),
  ];
  const facts = (found) => [found.offset, found.kernel, found.core, found.block, found.cause?.replaceAll(' ', '')];
  alone(...forms).forEach((found, index) =>
    assert.deepEqual(facts(found), ['0x30', 'row_fade_0', 9, 37, 'Theaddressisoutofrange.'], forms[index]),
  );
});

const TWO_KERNELS = [
  report910({ masks: masksOf(62), pcs: 'pc start: 0x5001800, current: 0x5001900' }),
  named('elsewhere_0'),
  ...[3, 4, 5].map((core) => report910({ masks: MTE, core, block: core + 10 })),
  report910({ masks: [0, 0, 0], cause: 'timeout or trap error.' }),
  named('k_1_mix_aiv'),
].join('');

test("cores that fail alike are counted, and the answer is about the user's kernel", () => {
  const found = locate(TWO_KERNELS);
  assert.deepEqual([found.address, found.count, found.core, found.block], ['0x870', 3, 3, 13]);
  assert.deepEqual(
    found.others.map(({ kernel, address, offset, is_exact: isExact }) => [kernel, address, offset, isExact]),
    [
      ['elsewhere_0', undefined, '0x80', true],
      ['k_1_mix_aiv', '0x900', '0xc0', false],
    ],
  );
  assert.match(printed(['locate', several, '--error', TWO_KERNELS]), /Also in the log\n.*elsewhere_0[^]*not exact/);
  assert.equal(alone(TWO_KERNELS)[0].kernel, 'elsewhere_0');
  assert.equal(alone(TWO_KERNELS.replace(named('elsewhere_0'), ''))[0].kernel, undefined);
  assert.equal(printedJson(['locate', '--error', TWO_KERNELS, '--kernel', 'k_1']).count, 3);
});

test("the runtime's answer joins the report of its own core, and its summary adds nothing", () => {
  const found = locate(
    report910({ masks: [0, 0, 0], core: 8 }) +
      report910({ masks: MTE }) +
      dump(9, `${STARTS}, fixedCurrentPC=0x124000001870, fixedPCOffset=0x870`) +
      'Error symbol information. coreId=9, coreType=1, symbol=k_1_mix_aiv+0x30.\n' +
      '[Symbolize] Group[0] oFile=k.o fixedPCOffset=0x870 symbol=k_1_mix_aiv+0x30 source=unknown\n',
  );
  assert.deepEqual([found.address, found.core, found.block, found.count], ['0x870', 9, 37, 1]);
  assert.deepEqual(
    found.others.map(({ core, address }) => [core, address]),
    [[8, '0x900']],
  );
});

test('a log of very many errors says what it leaves out', () => {
  const lines = (count) =>
    Array.from({ length: count }, (_, index) => `pc start: 0x1000, current: ${hex(0x1000 + 4 * index)}`).join('\n');
  const [some, many] = alone(lines(30), lines(3000));
  assert.deepEqual([some.others.length, some.unlisted], [20, 'Other places, not listed: 9.']);
  assert.match(many.unlisted, /first 2048/);
});

test("an instruction that is not the failing unit's is doubted", () => {
  const kernel = assembled('MOV X1, 0\nVABS.f32 X1, X1, X1\nEND');
  const doubts = (word) =>
    printedJson([
      'locate',
      kernel,
      '--error',
      `error code = 0x4000000000000000, pc start: 0x40000, current: 0x40008, vec error info: ${word}`,
    ]).doubts;
  assert.match(doubts(0).join(), /vec unit failed, but MOV is not/);
  assert.deepEqual(doubts(1), []);
});

test('a log that does not fit is doubted or refused', () => {
  const doubts = (...args) => locate(...args).doubts.join();
  assert.match(
    doubts('kernel_name=other, pc start: 0x1010, current: 0x1018', '--kernel', 'k_0'),
    /names other.*another build/,
  );
  assert.match(doubts(`${dump(1, `${STARTS}, fixedPCOffset=0x874`)}symbol=k_1_mix_aiv+0x30.`), /at another address/);
  assert.match(doubts(`${dump(1, `${STARTS}, fixedPCOffset=0x870`)}symbol=other+0x30.`), /names other/);
  assert.match(doubts(PCS, scratch('rebuilt.o', elf(0xfe))), /rebuilt\.o has another build/);
  assert.equal(doubts(PCS, scratch('copy.o', elf(0xff))), '');
  const refused = (text) => refusal(['locate', several, '--error', text]);
  assert.match(refused('pc start: 0x1000, current: 0x1008'), /several kernels fit/);
  assert.match(refused('pc start: 0x1840, current: 0x9840'), /offset 0x8000 from k_1_mix_aiv/);
  assert.match(refused('pc start: 0x1840'), /not an AI Core error line/);
  for (const text of ['symbol=other+0x30.', 'symbol=k_0+0x204.', 'fixedPCOffset=0x4000.'])
    assert.match(refused(text), /has no instruction/);
  assert.match(refusal(['locate', scratch('notes.cpp', '#include <a>'), '--error', PCS]), /no kernel to look in/);
});
