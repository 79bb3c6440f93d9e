// The layout of one struct.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { expectAll, layoutOf, macroStruct } from './support/headers.mjs';
import { query } from './support/pipescope.mjs';

// Expected offsets are those of a C compiler for a 64-bit machine.
const STRUCTS = [
  ['uint8_t a; float b; long long c;', 'a u8 0, b f32 4, c i64 8'],
  [
    'typedef struct { short a[2], b; unsigned char c; double d; } T;',
    'a[0] i16 0, a[1] i16 2, b i16 4, c u8 6, d f64 8',
  ],
  ['#pragma pack(push, 1)\nstruct T { bool a; uint32_t b; };\n#pragma pack(pop)', 'a u8 0, b u32 1'],
  ['struct T { char a; int b; } __attribute__((packed));', 'a i8 0, b i32 1'],
  ['struct T { char a; short b __attribute__((__packed__)); int c; };', 'a i8 0, b i16 1, c i32 4'],
  ['#pragma pack(2)\n#pragma pack(push, 1)\n#pragma pack(pop)\nstruct T { char a; int b; };', 'a i8 0, b i32 2'],
  [
    '#define A 16\nstruct alignas(B) T final { char a; alignas(A) int b; alignas(long) int c; };',
    'a i8 0, b i32 16, c i32 24',
  ],
  ['typedef unsigned short S; using L = std::int64_t; typedef struct { S a; L b; } T;', 'a u16 0, b i64 8'],
  ['\ufeff#define N \\\r\n 2\r\nstruct T { char a[N]; };', 'a[0] i8 0, a[1] i8 1'],
  [
    '#include "x.h"\n#define N (1 + 1)\nnamespace n {\nconstexpr int K = N * 1;\nenum class E : uint8_t { A, B };\nstruct In { E e; int64_t v = 0; };\nclass T { public: /* c */ In in[K]; // d\n int get() const { return 1; } half h{}; }; }',
    'in[0].e u8 0, in[0].v i64 8, in[1].e u8 16, in[1].v i64 24, h u16 32',
  ],
  [
    'BEGIN_TILING_DATA_DEF(In)\nTILING_DATA_FIELD_DEF(int32_t, v);\nEND_TILING_DATA_DEF;\nBEGIN_TILING_DATA_DEF(T)\nTILING_DATA_FIELD_DEF_ARR(uint16_t, 2, a);\nTILING_DATA_FIELD_DEF_STRUCT(In, in);\nTILING_DATA_FIELD_DEF(float, f)\nEND_TILING_DATA_DEF;\nREGISTER_TILING_DATA_CLASS(Op, T)',
    'a[0] u16 0, a[1] u16 2, in.v i32 8, f f32 16',
  ],
  // What is added to a base that is not plain old data goes into the padding at its end.
  ['struct B { long a; int b = 0; }; struct T : B { int c; };', 'a i64 0, b i32 8, c i32 12'],
  ['struct B { long a; int b; B() {} }; struct T : public B { int c; };', 'a i64 0, b i32 8, c i32 12'],
  ['struct B { long a; int b; }; struct T : B { int c; };', 'a i64 0, b i32 8, c i32 16'],
  [
    'struct E {}; struct A { char a; }; struct B { int b; }; struct T : E, A, B { E e; char c; };',
    'a i8 0, b i32 4, c i8 9',
  ],
  [
    'struct T { char a; struct In { int v; } in; struct { short w; }; enum { X, Y } e; };',
    'a i8 0, in.v i32 4, w i16 8, e i32 12',
  ],
  ['struct [[gnu::packed]] T { char a; int b; alignas(8) short c; };', 'a i8 0, b i32 1, c i16 8'],
  ['#define TIGHT __attribute__((packed))\nstruct T { char a; int b; } TIGHT;', 'a i8 0, b i32 1'],
  ['#define P 2\n#pragma pack(P)\nstruct T { char a; int b; };', 'a i8 0, b i32 2'],
  ['_Pragma("pack(push, 1)") struct T { char a; int b; };', 'a i8 0, b i32 1'],
  [
    '#define F(type, name) type name##_; type get_##name() { return 1; }\nstruct T { F(char, a) F(long, b) };',
    'a_ i8 0, b_ i64 8',
  ],
  ['#define ALL(...) __VA_ARGS__;\nstruct T { ALL(int a, b) };', 'a i32 0, b i32 4'],
  [
    'struct T { T() : a{1}, b(2) {} int a; bool operator==(const T &) const; static int n; template <class U> U as() { return U(); } using I = short; I b; friend class X; static_assert(true, "}"); };',
    'a i32 0, b i16 4',
  ],
  ['struct T { __gm__ Unknown *p; uint8_t m[2][2]; };', 'p u64 0, m[0] u8 8, m[1] u8 9, m[2] u8 10, m[3] u8 11'],
  [
    'const char *s = "struct X { // /*"; auto r = R"(" { )"; char c = \'{\';\nstruct T { int a; // \\\n int gone;\n int b; };',
    'a i32 0, b i32 4',
  ],
  ['```cpp\nstruct T { int a; };\n```', 'a i32 0'],
  ['TILING_DATA_FIELD_DEF(uint8_t, a);\nTILING_DATA_FIELD_DEF(uint64_t, b);', 'a u8 0, b u64 8'],
  [`#pragma pack(1)\n${macroStruct('T', 'uint8_t, a', 'uint64_t, b')}`, 'a u8 0, b u64 8'],
];

test('structs are laid out as the compiler does', () => {
  expectAll(STRUCTS, layoutOf);
});

test('a struct that cannot be read gets its line and cause', () => {
  const cases = [
    ['struct T {\n int a\n int b;\n};', 2, /";" is missing after "a"/],
    ['struct T {\n int a[N];\n};', 2, /the constant "N" is not known/],
    ['struct T {\n\n int a : 3; };', 3, /bit fields/],
    ['struct T {\n int a;', 2, /ends in the middle/],
    ['struct T { int a[4096][4096]; };', 1, /limit/],
    ['int a; /* b', 1, /never closed/],
    ['a ) (', 1, /no struct/],
    ['using P = int[4];\nstruct T { P a; };', 2, /"P" is not known/],
    ['struct T { int a;\n alignas(B) int b; };', 2, /alignment cannot be computed/],
    ['// nothing', 1, /no struct/],
    ['struct T {\n union { int a; float b; }; };', 2, /union/],
    ['template <int N>\nstruct T { int a[N]; };', 2, /template/],
    ['struct T { int a;\n COMMON_FIELDS(x)\n int b; };', 2, /the macro "COMMON_FIELDS" is not known/],
    ['struct T { char a; int b;\n} PACKED;', 2, /the macro "PACKED" is not known/],
    ['struct TIGHT T { char a; int b; };', 1, /the macro "TIGHT" is not known/],
    ['struct T { int a;\n#include "fields.def"\n};', 2, /in another file.*fields\.def/],
    ['struct T { int a; };\nstruct T { long a; };', 2, /defined twice/],
    ['const int N = 1;\nconst int N = 2;\nstruct T { int a[N]; };', 2, /N is defined twice/],
    ['enum __attribute__((packed)) E { A };\nstruct T { E e; };', 1, /packed enum/],
    ['constexpr int N = Up(3, 2);\nstruct T { int a[N]; };', 1, /cannot be computed at "Up"/],
    ['struct T { int a[4 / 0]; };', 1, /cannot be computed/],
    ['constexpr float N = 2.5;\nstruct T { int a[N * 2]; };', 1, /cannot be computed/],
    ['namespace other { const int N = 2; }\nstruct T { int a[N]; };', 2, /"N" is not known/],
    ['#include "dims.h"\nconst int N = 2;\nstruct T { int a[dims::N]; };', 3, /"N" is not known.*dims\.h/],
  ];
  query(cases.map(([text]) => ({ query: 'tiling_struct', text }))).forEach(({ error, line }, index) => {
    assert.match(error, cases[index][2]);
    assert.equal(line, cases[index][1], error);
  });
});

test('a struct cut short or with a token left out is read or refused, and never crashes', () => {
  const texts = STRUCTS.flatMap(([text]) => {
    const pieces = text.split(/\b/);
    return pieces.flatMap((_, index) => [
      pieces.slice(0, index).join(''),
      pieces.filter((_, other) => other !== index).join(''),
    ]);
  });
  const answers = query(texts.map((text) => ({ query: 'tiling_struct', text })));
  assert.equal(answers.filter(({ fields, failed }) => fields?.length > 0 || failed === 'input').length, texts.length);
});

test('a length may be any integer constant expression', () => {
  const above = `#define TWICE(x) ((x) * 2)
#define SUM 2 + 1
namespace a::b { constexpr size_t N = 0x3; enum Axis { X, Y = 4, Z }; enum class Kind : uint8_t { P, Q, COUNT }; }
namespace c { static const int N{7}, M = N + 1; inline constexpr auto WRAPPED = uint8_t(260); }
namespace alias = a::b;
struct Pair { long p; char q; static constexpr int N = 9; };
constexpr uint8_t NARROW = 258;
const int N = 11;
using namespace a;
using c::M;
`;
  const lengths = {
    '(1 + 2) * (7 - 3) / 2 % 4': 2,
    '1 << 2 + 1 | 1': 9,
    '~0u >> 29': 7,
    '-7 / 2 + 5': 2,
    '-1 < 1u ? 3 : 4': 4,
    '0 ? 1 : 0 ? 2 : 3': 3,
    "0b11 + 010 + 1'0 + 0xAull": 31,
    'static_cast<size_t>(3) * (int)2 + uint32_t{1}': 7,
    'sizeof(Pair) + alignof(Pair) + sizeof(unsigned short) + sizeof(NARROW)': 27,
    'sizeof(TCubeTiling) / sizeof(int32_t)': 50,
    'std::max(2, std::min(9, 5))': 5,
    'TWICE(TWICE(N))': 44,
    'SUM * 2': 4,
    'a::b::N + c::N + ::N': 21,
    'b::Z + alias::Axis::Y + static_cast<int>(b::Kind::COUNT)': 11,
    'Pair::N + M + NARROW + c::WRAPPED': 23,
    '(0 && UNKNOWN) + !0 + (2 >= 2) + (3 != 3) + (6 & 3 ^ 1)': 5,
  };
  expectAll(
    Object.entries(lengths).map(([length, count]) => [
      `${above}struct T { char a[${length}]; };`,
      count,
      { type: 'T' },
    ]),
    ({ bytes }) => bytes,
  );
});

test('a name means what it does in its own namespace', () => {
  const text = `const int N = 1; using Word = int;
namespace x { const int N = 2; using Word = long; namespace y { struct A { Word a[N]; }; } }
namespace z { struct B { Word b[N]; }; }
namespace x { namespace { const int K = 3; } struct C { Word c[K]; }; }`;
  expectAll(
    Object.entries({ A: 16, B: 4, 'x::C': 24 }).map(([type, bytes]) => [text, bytes, { type }]),
    ({ bytes }) => bytes,
  );
});

test('a condition is decided where the text can decide it, and else refused only if the layout needs it', () => {
  const under = (condition, above = '') => `${above}\nstruct T {\n${condition}\n long a;\n#else\n char a;\n#endif\n};`;
  const needs = (macro) => new RegExp(`depends on the macro ${macro},`);
  expectAll(
    [
      [under('#if 0'), 1],
      [under('#ifdef WIDE', '#define WIDE'), 8],
      [under('#ifdef WIDE', '#undef WIDE'), 1],
      [under('#if V >= 2 && !defined(OLD)', '#define V 3\n#undef OLD'), 8],
      [under('#if defined OTHER || 1'), 8],
      [under('#if 0\n int b;\n#elif __cplusplus >= 201103L'), 8],
      [under('#if V > 2', '#ifndef V\n#define V 2\n#endif'), 1],
      [under('#ifdef WIDE'), needs('WIDE')],
      [under('#if 1 && ARCH == 220'), needs('ARCH')],
      [under('#if V > 2', '#ifdef NEW\n#define V 3\n#else\n#define V 2\n#endif'), needs('NEW')],
      ['#ifndef T_H\nstruct T { int a; };\n#endif', 4],
      ['#if !defined(T_H)\n#define T_H\nconst int N = 2;\n#endif\nstruct T { int a[N]; };', 8],
      ['#ifdef __cplusplus\nextern "C" {\n#endif\nstruct T { int a; };\n#ifdef __cplusplus\n}\n#endif', 4],
      ['struct T { int a;\n#ifdef DEBUG\n void print() const {}\n#endif\n};', 4],
      [
        '#ifdef NPU\n#define FN __aicore__\n#else\n#define FN\n#endif\nstruct T { int a; FN int f() { return a; } };',
        4,
      ],
      [
        '#ifdef NPU\n#define MORE int b;\n#else\n#define MORE\n#endif\nstruct T { int a; MORE int f(); };',
        needs('NPU'),
      ],
      ['#ifdef BIG\nconst int N = 8;\n#else\nconst int N = 4;\n#endif\nstruct T { int a[N]; };', needs('BIG')],
      ['#ifdef BIG\nusing I = long;\n#else\nusing I = int;\n#endif\nstruct T { I a; };', needs('BIG')],
      ['#ifdef BIG\nstruct T { long a; };\n#else\nstruct T { int a; };\n#endif', needs('BIG')],
      ['enum { A,\n#ifdef BIG\n B,\n#endif\n N };\nstruct T { int a[N]; };', needs('BIG')],
      ['#ifdef TIGHT\n#pragma pack(1)\n#endif\nstruct T { char a; int b; };', needs('TIGHT')],
      ['#ifdef TIGHT\n#pragma pack(8)\n#endif\nstruct T { char a; int b; };', 8],
      [macroStruct('T', 'int, a', 'int, b').replace(/.*b\);/, '#ifdef WIDE\n$&\n#endif'), needs('WIDE')],
      [`#if 0\n${macroStruct('T', 'int, 9, a')}#endif\n${macroStruct('T', 'int, a')}`, 8],
    ],
    ({ bytes }) => bytes,
  );
});

// The size of each as a kernel's compiler has it, and its last field.
const VENDOR_STRUCTS = `
LogSoftMaxTiling 64 tailReduceSize
SoftMaxTiling 64 tailReduceSize
TConv3DApiTiling 312 resvered3
TConv3DBpFilterTiling 216 singleCoreCin
Conv3DBpFilterParams 4 totalL1Size
TConv3DBpFilterBasicBlockTiling 12 singleCoreK
Conv3DBackpropFilterTilingData 240 basicBlockTiling.singleCoreK
TConv3DBackpropInputTiling 280 singleCoreCin
Conv3DBackpropInputTilingData 280 conv3DDxTiling.singleCoreCin
Mc2ServerCfg 16 reserved[7]
Mc2HcommCfg 280 reduceType
Mc2InitTiling 64 reserved[63]
Mc2CcTiling 512 reserved[511]
TCubeTiling 200 mxTypePara
BatchNormTiling 80 castHalfOutRepStride
DeepNormTiling 104 lastDimValueBack
GroupNormTiling 120 smallShape
LayerNormGradBetaTiling 80 reserved
LayerNormGradTiling 120 lastDimValueBackMulTwo
LayerNormTiling 104 lastDimValueBack
LayerNormSeparateTiling 104 rValueBack
RmsNormTiling 48 tailBsLength
UnPadTiling 32 widthFractalTail
PadTiling 104 reserved
TopkTiling 112 vreducehalfValMask7
ConfusionTransposeTiling 72 param17
`;

test("all of the vendor's structs are known, in plain structs and in the macros", () => {
  const rows = VENDOR_STRUCTS.trim()
    .split('\n')
    .map((row) => row.split(' '));
  assert.equal(rows.length, 26);
  const lastTwo = ({ fields }) => `${fields.at(-2).name} ${fields.at(-1).offset}`;
  expectAll(
    rows.flatMap(([type, bytes, last]) => [
      [`struct T { AscendC::tiling::${type} v; char end; };`, `v.${last} ${bytes}`],
      [macroStruct('T', 'char, start', `struct ${type}, v`, 'char, end'), `v.${last} ${8 + Math.ceil(bytes / 8) * 8}`],
    ]),
    lastTwo,
  );
});

test('text that would take long is refused at a limit', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join('');
  const including = Array.from({ length: 40 }, (_, n) => `#line 1 "${n}.h"\n${`#include "${n + 1}.h"\n`.repeat(2)}`);
  expectAll(
    [
      [`${doubling}M40`, /expand past the limit/],
      [including.join(''), /expand past the limit/],
      ['namespace a {'.repeat(99), /nested deeper than the limit/],
      ['struct a {'.repeat(99), /nested deeper than the limit/],
      ['#if 1\n'.repeat(99), /nested deeper than the limit/],
      ['#line 1 "a.h"\n;\n'.repeat(300), /limit of 256 files/],
      [`#define A B\n#define B A\nstruct T { int A[${'('.repeat(5000)}1${')'.repeat(5000)}]; };`, 'A[0] i32 0'],
    ],
    layoutOf,
  );
});
