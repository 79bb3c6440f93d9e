// Which struct of a header is the tiling data, and the headers that it includes.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAll, layoutOf, macroStruct } from './support/headers.mjs';
import { analyze, printedJson, query, refusal, scratch } from './support/pipescope.mjs';
import { tiledKernel, words } from './support/tiled_kernel.mjs';

const nameOf = ({ type }) => type;
const one = (name) => macroStruct(name, 'uint32_t, n');
const register = (op, name) => `REGISTER_TILING_DATA_CLASS(${op}, ${name})\n`;
const file = (name, text) => `#line 1 "${name}"\n${text}\n`;
const HOST = `struct FadeCompileInfo { int32_t cores = 0; };
class FadeTiling : public TilingBaseClass {
public:
  explicit FadeTiling(gert::TilingContext *context) : TilingBaseClass(context) {}
  ge::graphStatus DoOpTiling() override;
private:
  std::vector<int64_t> sizes_;
};
struct Shapes { std::map<int, gert::Shape> all; };
template <typename T> static inline T Up(T a, T b) { struct Local { int x; }; return (a + b - 1) / b; }
`;

test('the registered struct is taken, whatever host code stands around it', () => {
  const inner = `${one('Part')}${register('PartOp', 'Part')}`;
  const outer = macroStruct('Whole', 'struct Part, part');
  expectAll(
    [
      [
        `namespace optiling {\n${HOST}${one('A')}${register('Fade', 'A')}${one('B')}struct Params { int p; };}`,
        'optiling::A',
      ],
      [`${inner}${outer}${register('Fade', 'Whole')}${HOST}`, 'Whole'],
      [`${one('Part')}${register('FadePartsOp', 'Part')}${outer}${register('Fade', 'Whole')}`, 'Whole'],
      [`${inner}${outer}${HOST}`, 'Whole'],
      [`${one('A')}${register('Fade', 'A')}${register('FadeGrad', 'A')}`, 'A'],
      [`${one('A')}${one('B')}`, /more than one struct.*--struct-type.*: A, B$/],
      [inner, /only host code or inner structs.*: Part$/],
      [`#include "fade_data.h"\n${HOST}`, /only host code.*not found: fade_data\.h/],
      [`#include "fade_data.h"\n${one('A')}${register('Fade', 'Elsewhere')}`, /"Elsewhere" is not known.*fade_data\.h/],
    ],
    nameOf,
  );
});

test("the kernel's operator and tiling key select among the registered structs", () => {
  const text = [
    ['Fade', 'A'],
    ['Fade_10', 'B'],
    ['FadeGrad', 'C'],
    ['FadeGrad_18446744073709551615', 'D'],
  ]
    .map(([op, name]) => one(name) + register(op, name))
    .join('');
  const keyedOnly = one('B') + register('Fade_10', 'B');
  const withDefault = file('b.h', `#include "a.h"\n${keyedOnly}`) + file('a.h', one('A') + register('Fade', 'A'));
  expectAll(
    [
      [text, 'A', { kernel: 'Fade_3f9c_1', tiling_key: 1 }],
      [text, 'B', { kernel: 'Fade_3f9c_10', tiling_key: 10 }],
      [text, 'C', { kernel: 'fade_grad_10', tiling_key: 10 }],
      [text, 'D', { kernel: 'FadeGrad_3f9c', tiling_key: '18446744073709551615' }],
      [text, /more than one struct.*: A, C$/, { kernel: 'Other_1', tiling_key: 1 }],
      [text, 'D', { kernel: 'Fade_1', type: 'D' }],
      [text, /no one struct called E.*A, B, C, D/, { type: 'E' }],
      [withDefault, 'B'],
      [withDefault, 'A', { kernel: 'Fade_1', tiling_key: 1 }],
    ],
    nameOf,
  );
  const [{ note }] = query([{ query: 'tiling_struct', text: keyedOnly, tiling_key: 3 }]);
  assert.match(note, /only for other tiling keys than this kernel's, 3/);
});

test('plain structs are told from host structs, and the kernel may register them', () => {
  const plain = 'namespace n { struct A { int a; }; struct B { int b; }; struct C { int c; }; }\n';
  const kernel = (body) => `${plain}using namespace n;\nextern "C" __global__ void k(GM_ADDR t) { ${body} }`;
  const keyed = kernel(
    'REGISTER_TILING_DEFAULT(n::A); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR >= 10 && (TILING_KEY_VAR & 1)", B);',
  );
  expectAll(
    [
      [keyed, 'n::A', { tiling_key: 12 }],
      [keyed, 'n::B', { tiling_key: 11 }],
      [
        kernel('REGISTER_TILING_DEFAULT(A); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == BIG", B);'),
        /: n::A, n::B$/,
        { tiling_key: 1 },
      ],
      [kernel('REGISTER_TILING_DEFAULT(A); if (x) { GET_TILING_DATA_WITH_STRUCT(C, d, t); }'), /: n::A, n::C$/],
      [`${plain}int f(Context *c) { auto *d = c->GetTilingData<n::B>(); }`, 'n::B'],
      [plain, /: n::A, n::B, n::C$/],
      [`struct FadeTilingData { int a; };\nstruct Params { int p; };\n${HOST}`, 'FadeTilingData'],
      ['struct BaseTilingData { int a; }; struct FadeTiling { BaseTilingData base; };', 'FadeTiling'],
      ['struct FadeTilingData { int a; }; struct Run { FadeTilingData data; int b; };', /: FadeTilingData, Run$/],
      [
        'struct FadeTilingData { int a; }; class Kernel { public: void Init(); private: FadeTilingData data; };',
        'FadeTilingData',
      ],
      ['struct Params { int p; }; struct FadeTilingData { Missing m; };', /"Missing" is not known/],
      [`struct Params { int p; };\n${HOST}`, /only host code/],
    ],
    nameOf,
  );
});

test('headers that are joined in one text may come in any order', () => {
  const outer = file(
    'outer.h',
    `#include "lib/inner.h"\n#include "lib/inner.h"\n${macroStruct('T', 'struct In, in', 'int, b')}${register('Fade', 'T')}`,
  );
  const inner = file(
    'inner.h',
    `#pragma once\n#include "outer.h"\n${one('In')}${one('Other')}${register('Copy', 'Other')}`,
  );
  const probing = file(
    'p.h',
    '#if __has_include("x/n.h")\n#include "x/n.h"\n#else\n#include "m.h"\n#endif\nstruct T { char a[N]; };',
  );
  expectAll(
    [
      [outer + inner, 'in.n u32 0, b i32 8'],
      [inner.replace('#include "outer.h"', '') + outer, 'in.n u32 0, b i32 8'],
      [outer, /^outer\.h: line 4: the type "In" is not known.*not found: lib\/inner\.h$/],
      [probing + file('m.h', '#ifndef M_H_\n#define M_H\nconst int N = 1;\n#endif'), 'a[0] i8 0'],
    ],
    layoutOf,
  );
});

const kernelNamed = (name) => [
  scratch(`${name}.s`, tiledKernel().replace('tiled', name)),
  ...['--tiling', scratch('tiling.bin', words(256, 5))],
];
const kernel = kernelNamed('tiled');
const fieldNames = (...args) => printedJson(['launch', ...args]).fields.map(({ name }) => name);

test('the command finds includes beside a header and from the folders above it, or is given them', () => {
  const header = scratch(
    'ops/fade/host/t.h',
    '#include "../kernel/sizes.h"\n#include "missing.h"\nstruct T { Word sizes[N]; };',
  );
  scratch('ops/fade/kernel/sizes.h', '#include "common/inc/count.h"\n#include "../host/t.h"\nusing Word = Base;');
  scratch('ops/common/inc/count.h', 'constexpr int N = 2;');
  assert.match(
    refusal(['launch', ...kernel, '--struct', header]),
    /sizes\.h: line 3: the type "Base".*not found: missing\.h/,
  );
  const more = scratch('elsewhere/missing.h', '');
  const base = scratch('elsewhere/base.h', 'typedef unsigned Base;');
  assert.deepEqual(fieldNames(...kernel, ...[header, more, base].flatMap((path) => ['--struct', path])), [
    'sizes[0]',
    'sizes[1]',
  ]);
});

test("the command takes the struct of the kernel's key, and says so; --struct-type overrides that", () => {
  const text = `${macroStruct('A', 'int, a', 'int, b')}${macroStruct('B', 'int, c', 'int, d')}`;
  const fade = (key) => kernelNamed(`Fade_${'3f9c'.repeat(8)}_${key}`);
  const header = ['--struct', scratch('keys.h', text + register('Fade', 'A') + register('Fade_7', 'B'))];
  assert.deepEqual(fieldNames(...fade(7), ...header), ['c', 'd']);
  assert.deepEqual(fieldNames(...fade(8), ...header), ['a', 'b']);
  assert.deepEqual(fieldNames(...fade(8), ...header, '--struct-type', 'B'), ['c', 'd']);
  assert.match(analyze([...fade(7), ...header]).notes.join(), /B is taken.*tiling key 7/);
  assert.match(refusal(['launch', ...kernel, '--struct-type', 'B']), /no header was given/);
});

test('comments in UTF-8, UTF-16 and GBK are passed over, in a header and in its include', () => {
  const around = (comment) =>
    Buffer.concat([Buffer.from('struct In { int a; // '), comment, Buffer.from('\r\n int b; };')]);
  const utf8 = around(Buffer.from('总长度'));
  const endsInBackslash = Buffer.from([0xd7, 0xdc, 0xd5, 0x5c]);
  for (const content of [utf8, Buffer.from(`\ufeff${utf8}`, 'utf16le'), around(endsInBackslash)]) {
    assert.deepEqual(fieldNames(...kernel, '--struct', scratch('coded/in.h', content)), ['a', 'b']);
    const outer = scratch('coded/out.h', '#include "in.h"\nstruct T { In in; };');
    assert.deepEqual(fieldNames(...kernel, '--struct', outer), ['in.a', 'in.b']);
  }
});

test('a text that is marked as stored by version 0.1.0 has the layout that it had there', () => {
  const marked = (text) => `#pragma pipescope rules_0_1\n${text}`;
  expectAll(
    [
      [`${one('A')}${register('Fade', 'A')}struct FadeCompileInfo { long cores; };`, 'cores i64 0'],
      [
        'struct T {\n#ifdef WIDE\n int a;\n#else\n short b;\n#endif\n#if 0\n char c;\n#endif\n};',
        'a i32 0, b i16 4, c i8 6',
      ],
      [`#pragma pack(1)\n${macroStruct('T', 'uint8_t, a', 'uint64_t, b')}`, 'a u8 0, b u64 1'],
      ['namespace x { const int N = 1; } namespace y { const int N = 2; struct T { char a[N]; }; }', 'a[0] i8 0'],
      ['#ifdef A\n#define N 1\n#else\n#define N 2\n#endif\nstruct T { char a[N]; };', 'a[0] i8 0'],
      ['struct B { long a; int b = 0; }; template <class U> struct T : B { int c; };', 'a i64 0, b i32 8, c i32 16'],
    ].map(([text, layout]) => [marked(text), layout]),
    layoutOf,
  );
});
