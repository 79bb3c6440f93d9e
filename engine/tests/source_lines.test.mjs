// Time by source line, and error lines.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { debugKernel, lineOf, SOURCE } from './support/debug_kernel.mjs';
import { deviceElf } from './support/elf.mjs';
import { analyze, pipescope, query, refusal, scratch } from './support/pipescope.mjs';

const kernel = debugKernel();
const source = scratch('project/add.cpp', `\ufeff${SOURCE.replaceAll('\n', '\r\n')}`);
const ask = (files, ...requests) => query([{ query: 'analyze' }, ...requests], { files }).slice(1);
const linesOf = (path) => ({ query: 'source_lines', path });

test("each line has its instructions' cycles, and a library's go to the line that called it", () => {
  const requests = [
    { query: 'code', first: 0, count: 999 },
    linesOf('/project/add.cpp'),
    linesOf('/cann/tikcpp/impl/copy.h'),
  ];
  const [code, own, library] = ask([kernel.path], ...requests);
  assert.deepEqual(
    own.lines.map(({ line }) => line),
    [3, 5, 6, 7],
  );
  for (const { line, cycles, executions } of own.lines) {
    const parts = code.lines.filter((instruction) => lineOf(instruction) === line);
    assert.ok(
      cycles > 0 && Math.abs(cycles - parts.reduce((sum, part) => sum + part.cycles, 0)) <= parts.length,
      `line ${line}`,
    );
    assert.equal(executions, Math.max(...parts.map((part) => part.executions)));
  }
  assert.equal(library.lines[0].cycles, 0);
  assert.ok(library.lines[0].inclusive_cycles > 0);
});

test('the source whose path fits best gives the text, and one that is too short is pointed out', () => {
  const other = scratch('elsewhere/add.cpp', '#include <cstdio>\n');
  const [{ files }, own] = ask([kernel.path, source, other], { query: 'source_files' }, linesOf('/project/add.cpp'));
  assert.deepEqual(
    files.map((file) => [file.is_library, file.has_text]),
    [
      [false, true],
      [true, false],
    ],
  );
  assert.deepEqual([own.text, own.warning], [SOURCE, undefined]);
  assert.match(ask([kernel.path, other], linesOf('/project/add.cpp'))[0].warning, /code on line 7/);
});

test('the report quotes the hottest lines, and an event names its line', () => {
  assert.match(pipescope(['analyze', kernel.path, source]).stdout, /MTE2 +add\.cpp:5 +DataCopy\(xLocal/);
  const [{ columns }] = ask([kernel.path], { query: 'timeline' });
  const [{ details }] = ask([kernel.path], {
    query: 'event',
    event: columns.address.indexOf(Number(kernel.copyAddress)),
  });
  assert.deepEqual(
    details.filter(({ name }) => /Source|Inlined/.test(name)).map(({ value }) => value),
    ['add.cpp:5 (add)', 'DataCopy'],
  );
});

test('a kernel with no lines says which flag adds them', () => {
  const { available, advice } = analyze([kernel.plain]).source_lines;
  assert.equal(available, false);
  assert.match(advice, /Compile it with -g/);
});

const FUNCTIONS = [
  ['k_0', 0],
  ['k_1_mix_aic', 0x200],
  ['k_1_mix_aiv', 0x840],
];
const several = scratch(
  'several.o',
  deviceElf({
    code: Buffer.alloc(0x1000),
    functions: FUNCTIONS.map(([name, address]) => ({ name, address, size: address ? 0x640 : 0x200 })),
    flags: 0x940000,
  }),
);
const locate = (text, ...more) => JSON.parse(pipescope(['locate', several, '--error', text, '--json', ...more]).stdout);
const VECTOR = 'there is an aivec error, core id is 9';
const PCS = 'dump info: pc start: 0x124000001840, current: 0x124000001900';

for (const [title, text, address, isExact] of [
  ['current alone', `${VECTOR}, error code = 0, ${PCS}, mte error info: 0x600000024`, '0x900', false],
  [
    'the transfer unit',
    `${VECTOR}, error code = 0x800000, ${PCS}, vec error info: 0x1, mte error info: 0x600000024`,
    '0x890',
    true,
  ],
  ['the scalar unit', `${VECTOR}, error code = 0x10, ${PCS}, ccu error info : 0x3000025`, '0x894', true],
  [
    'the fixpipe',
    `error code = 0, ${PCS}. errorStr: FIXP write. fixp_error0 info: 0x26, fixp_error1 info: 0x6`,
    '0x898',
    true,
  ],
  [
    'a timeout',
    `error code = 0, ${PCS}. errorStr: timeout. fixp_error0 info: 0x26, fixp_error1 info: 0x6`,
    '0x900',
    false,
  ],
  ['recorded bits that lead nowhere', `error code = 0x800000, ${PCS}, mte error info: 0xff00000024`, '0x900', false],
  ["the 950's decimal code", `error code = 341, ${PCS}, su error info: 0x1, ccu error info: 0x3000025`, '0x900', false],
  ['a folded line in capitals', 'PC\r\nSTART: 0X124000001840,\r\nCURRENT:\r\n0X1240000018A0', '0x8a0', false],
  ['text from a web page', PCS.replaceAll(' ', '\u00a0'), '0x900', false],
  [
    'its own line in a long log',
    `symbol: x\ncurrent=4\nerror code:507035\n${VECTOR}, error code = 0x10, ${PCS}, ccu error info: 0x3000025`,
    '0x894',
    true,
  ],
  [
    'two cores',
    `${VECTOR}, error code = 0x800000, ${PCS}\n${VECTOR}, ${PCS}, mte error info: 0x600000024`,
    '0x900',
    false,
  ],
  ['two entries', 'first pc start: 0x1200, second pc start: 0x1840, current: 0x1848', '0x848', false],
  ["the kernel's name", 'pc start: 0x1200, current: 0x1208\nfault kernel_name=k_1_mix_aic, id=0', '0x208', false],
  ["the runtime's offset", 'Error PC information. coreId=6, coreType=1, fixedPCOffset=0xd8.', '0x918', true],
  ["the runtime's symbol", 'fixedPCOffset=0x1240.\nError symbol information. symbol=k_1_mix_aic+0x40.', '0x240', true],
])
  test(`an error line is located by ${title}`, () => {
    const found = locate(text);
    assert.deepEqual([found.address, found.is_exact, found.doubts], [address, isExact, []]);
  });

test('an error line that does not fit is doubted or refused', () => {
  assert.match(
    locate('kernel_name=other, pc start: 0x1010, current: 0x1018', '--kernel', 'k_0').doubts.join(),
    /names other.*another build/,
  );
  const refused = (text) => refusal(['locate', several, '--error', text]);
  assert.match(refused('pc start: 0x1000, current: 0x1008'), /several kernels fit/);
  assert.match(refused('pc start: 0x1840, current: 0x9840'), /offset 0x8000 from k_1_mix_aiv/);
  assert.match(refused('pc start: 0x1840'), /not an AI Core error line/);
});

test('the terminal marks the instruction and its line', () => {
  const input = `pc start: 0x124000000000, current: 0x${(0x124000000000 + Number(kernel.copyAddress)).toString(16)}`;
  const { stdout } = pipescope(['locate', kernel.path, '--log', '-'], { input });
  assert.match(stdout, new RegExp(`> +${kernel.copyAddress} +MOV_OUT_TO_UB`));
  assert.match(stdout, /> \/project\/add\.cpp:5 +add/);
});
