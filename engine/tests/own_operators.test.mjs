// From shapes to a launch, on operators of our own: the sample, and those of inputs/operators as each compiler
// builds them for each host.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { libraryPath } from '../../wasm-build/page/operator-files.mjs';
import { sectionOf } from './support/elf.mjs';
import { buildFolder, builtForOperators, librariesOf, SAMPLE_OPERATOR } from './support/operators.mjs';
import { analyze, query, refusal, scratch } from './support/pipescope.mjs';

// The Ascend910B3 has 40 vector cores and 192 KiB of UB.
const CHIP = 'Ascend910B3';
const [CORES, UB_BYTES] = [40, 192 * 1024];

const request = (shapes, subject) => ({ query: 'analyze', setup: { chip: CHIP, subject, shapes } });
const hexOf = (array) => Buffer.from(array.buffer).toString('hex');
const longs = (...values) => hexOf(BigInt64Array.from(values, BigInt));
const product = (shape) => shape.reduce((a, b) => a * b, 1);

function hostOf(answer) {
  assert.ok(answer.host, answer.error);
  return answer.host;
}

describe('the sample', () => {
  const LINE_BYTES = 512;
  const WIDTHS = { float16: 2, float32: 4 };

  test('is small, and gives a timeline with no shape typed', () => {
    assert.ok(statSync(SAMPLE_OPERATOR).size < 40000);
    const { host, run } = analyze([SAMPLE_OPERATOR]);
    assert.deepEqual([host.op, host.inputs[0].is_assumed, run.outcome], ['LeakyReluSample', true, 'ends']);
  });

  test('takes its shape and attribute from the command line', () => {
    const { host } = analyze([SAMPLE_OPERATOR, '--chip', CHIP, '--input', 'x=float16:8x2048', '--attr', 'slope=0.25']);
    assert.equal(host.tiling_hex, hexOf(Uint32Array.of(16384, 4096, 4096)) + hexOf(Float32Array.of(0.25)));
    assert.deepEqual([host.tiling_key, host.blocks], ['1', 4]);
    assert.deepEqual(host.outputs, [{ name: 'y', dtype: 'float16', shape: [8, 2048], source: 'inferred' }]);
  });

  test('moves each byte once and has no fault, on both sides of each threshold', () => {
    // The most that a block takes as one tile.
    const tileBytes = UB_BYTES / 4 - LINE_BYTES;
    const edges = [32, 8192, CORES * 8192, CORES * tileBytes, CORES * 2 * tileBytes];
    const cases = Object.entries(WIDTHS).flatMap(([dtype, width]) =>
      [[1], [1000, 4099], ...edges.flatMap((bytes) => [[bytes / width], [bytes / width + 1]])].map((shape) => ({
        x: { dtype, shape },
        bytes: product(shape) * width,
      })),
    );
    const requests = cases.map(({ x }) => request({ inputs: { x } }));
    query(requests, { files: [SAMPLE_OPERATOR] }).forEach((report, index) => {
      const { x, bytes } = cases[index];
      const { tiling_key: key, blocks } = hostOf(report);
      const faults = report.findings.filter(({ severity }) => ['error', 'warning'].includes(severity));
      const { gm_read_bytes: read, gm_write_bytes: written, outcome } = report.run;
      assert.deepEqual(
        { x, key, read, written, outcome, faults },
        { x, key: bytes > CORES * tileBytes ? '2' : '1', read: bytes, written: bytes, outcome: 'ends', faults: [] },
      );
      assert.ok(blocks <= CORES);
    });
  });

  test('says why it refuses', () => {
    const refused = (...args) => refusal(['analyze', SAMPLE_OPERATOR, ...args]);
    assert.match(refused('--input', 'x=float16:8', '--attr', 'slope=1.5'), /slope is 1\.5, and max/);
    assert.match(refused('--input', 'x=float16:65536x65536'), /x has 4294967296 elements/);
  });
});

// Puts every case to every library of a source, in one session. A case is {name, op, shapes, check(answer, library)}.
function testEachLibrary(source, cases) {
  const { folder, subject } = buildFolder(source);
  const libraries = librariesOf(source);
  const requests = cases.flatMap(({ op, shapes }) => libraries.map((library) => request(shapes, subject(library, op))));
  const answers = query(requests, { files: [folder] });
  for (const { name, check } of cases) {
    const own = answers.splice(0, libraries.length);
    test(name, () => {
      const failures = libraries.flatMap((library, index) => {
        try {
          check(own[index], library);
          return [];
        } catch (error) {
          return `${library}: ${error.message}`;
        }
      });
      assert.ok(failures.length === 0, failures.join('\n'));
    });
  }
}

const TOPICS = ['integers', 'reals', 'loops', 'containers', 'text', 'strings', 'streams', 'statics'];
const PROBLEMS = [
  { shape: [8, 2048], sizes: [48, -5], ratio: 0.3 },
  { shape: [3, 77, 1009, 4231, 5], sizes: [7, 500, 1234567], ratio: -2.75 },
];

function calculation(topic, { shape, sizes, ratio }) {
  const lines = String(execFileSync(builtForOperators('native'), [topic, ratio, ...shape, '/', ...sizes])).split('\n');
  const expected = { tiling_hex: lines.pop(), log: lines.join('\n') };
  return {
    name: `${topic} of ${shape.join('x')} are as a native run has them`,
    op: 'Calculate',
    shapes: { inputs: { x: { shape } }, attrs: { topic, sizes, ratio } },
    check(answer) {
      const { tiling_hex, log } = hostOf(answer);
      assert.deepEqual({ tiling_hex, log: log.trimEnd() }, expected);
    },
  };
}

// Those members of `host` must have these values.
const gives = (expected) => (answer) =>
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, hostOf(answer)[key]])), expected);
const fails = (pattern) => (answer) => {
  assert.equal(answer.failed, 'input');
  assert.match(answer.error, pattern);
};

// JoinTilingData, with each field aligned to its own size.
function joinTiling({ bias, parts, last, weight }) {
  const data = Buffer.alloc(48);
  data.writeUInt8(bias ? 1 : 0, 0);
  data.writeBigInt64LE(BigInt(bias ?? -1), 8);
  data.writeUInt16LE(parts.length, 16);
  parts.forEach((length, index) => data.writeUInt32LE(length, 20 + 4 * index));
  data.writeInt32LE(last, 36);
  data.writeFloatLE(weight, 40);
  return data.toString('hex');
}

const sized = (...shape) => ({ shape });

describe('as each compiler builds them', () => {
  testEachLibrary('operators', [
    ...TOPICS.flatMap((topic) => PROBLEMS.map((problem) => calculation(topic, problem))),
    {
      name: 'an optional input may be left out, and attributes take their defaults',
      op: 'Join',
      shapes: { inputs: { x: sized(5), bias: null, parts: [sized(6)], last: sized(7) } },
      check: gives({
        tiling_hex: joinTiling({ parts: [6], last: 7, weight: 0.75 }),
        tiling_key: '0',
        blocks: 3,
        workspace: 20,
      }),
    },
    {
      name: 'a dynamic input has several tensors, and a key has 64 bits',
      op: 'Join',
      shapes: {
        inputs: { x: sized(5), bias: sized(2, 9), parts: [sized(6), sized(10, 10), sized()], last: sized(7) },
        attrs: { exact: true, blocks: 11, weights: [1, 2, 0.5] },
      },
      check: gives({
        tiling_hex: joinTiling({ bias: 18, parts: [6, 100, 1], last: 7, weight: 3.5 }),
        tiling_key: '10000000000000000001',
        blocks: 11,
      }),
    },
    {
      name: "a function reads an input's values",
      op: 'Pad',
      shapes: { inputs: { x: sized(100), paddings: { values: [1, 20, -3, 4000] } } },
      check: gives({ tiling_hex: longs(4118) }),
    },
    {
      name: 'values that were not given are asked for',
      op: 'Pad',
      shapes: { inputs: { x: sized(100), paddings: sized(4) } },
      check: fails(/reads the contents of paddings/),
    },
    {
      name: 'an operator with no OpDef is found, and its TilingParse runs first',
      op: 'Registered',
      shapes: { inputs: { x: sized(4, 25) }, attrs: { axis: -2 } },
      check: gives({ tiling_hex: longs(100, UB_BYTES, -2), blocks: CORES }),
    },
  ]);
});

describe('faults of the host code', () => {
  const kept = scratch('kept.txt', '');
  const faulty = (fault, check) => ({
    name: fault,
    op: 'Faulty',
    shapes: {
      inputs: { x: sized(1000), bias: null },
      outputs: { y: sized(1000) },
      attrs: { fault, path: kept },
    },
    check,
  });

  // The one finding about the host, or none.
  const finds = (expected, pattern) => (answer) => {
    hostOf(answer);
    const found = answer.findings.filter(({ rule }) => rule.startsWith('host-'));
    assert.deepEqual(
      found.map(({ severity, rule }) => `${severity} ${rule}`),
      expected ? [expected] : [],
    );
    if (expected) assert.match(found[0].message, pattern);
  };

  testEachLibrary('faults', [
    faulty('none', finds()),
    faulty('room', finds('error host-tiling-overflow', /64 bytes.* room for 16/)),
    faulty('key', finds('error host-missing-kernel', /key is 7/)),
    faulty('no-blocks', finds('error host-block-count', /0 blocks/)),
    // Only x86-64 traps.
    faulty('division', (answer, library) =>
      finds(`${library.includes('x86') ? 'error' : 'warning'} host-division-by-zero`, /by zero at .*tile/)(answer),
    ),
    faulty('uninitialised', finds('warning host-uninitialised', /: 4, the first at offset 4/)),
    faulty('loop', fails(/instructions/)),
    faulty('recursion', fails(/stack/)),
    faulty('allocation', fails(/memory/)),
    faulty('unlink', fails(/calls unlink/)),
    faulty('dlopen', fails(/calls dlopen/)),
    faulty('system-call', fails(/system call/)),
    faulty('pointer', fails(/0x123456789ab0/)),
    faulty('null', fails(/null pointer/)),
    faulty('exception', fails(/std::runtime_error: no tile fits/)),
    faulty('range', fails(/out_of_range: .*which is 2/)),
  ]);

  test('the file that they tried to remove is still there', () => assert.ok(existsSync(kept)));
});

describe('a library that cannot be loaded is named, with the cause', () => {
  const LIBRARY = 'faults-gcc-x86_64-O2';
  const [MACHINE, SEGMENT_TABLE, SEGMENT_SIZE] = [18, 32, 40];
  const SYSCALL = Buffer.of(0x0f, 0x05);
  function spanOf(bytes, name) {
    const section = sectionOf(bytes, name);
    return [bytes.indexOf(section), bytes.indexOf(section) + section.length];
  }
  const relocations = (bytes) => spanOf(bytes, '.rela.dyn')[0];
  const damages = [
    [/is for RISC-V/, (bytes) => bytes.writeUInt16LE(243, MACHINE)],
    [
      /past the limit of 128 MiB/,
      (bytes) => bytes.writeUInt32LE(2 ** 31, bytes.readUInt32LE(SEGMENT_TABLE) + SEGMENT_SIZE),
    ],
    [/damaged, in r_offset/, (bytes) => bytes.writeInt32LE(-8, relocations(bytes))],
    [/relocation of type 99/, (bytes) => bytes.writeUInt32LE(99, relocations(bytes) + 8)],
    [/a constructor stops at .*system call/, (bytes) => bytes.fill(SYSCALL, ...spanOf(bytes, '.text'))],
  ];
  for (const [cause, damage] of damages) {
    test(cause.source, () => {
      const { folder } = buildFolder('faults', [LIBRARY]);
      const bytes = readFileSync(builtForOperators(`${LIBRARY}.so`));
      damage(bytes);
      writeFileSync(join(folder, libraryPath(LIBRARY)), bytes);
      const message = analyze([folder]).notes.join('\n');
      assert.match(message, cause);
      assert.match(message, /libcust_opmaster/);
    });
  }
});
