// What each fuzzer starts from, made of our own samples: { target: { name: bytes } }.
import { readFileSync } from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { assembled } from '../support/assembly.mjs';
import { sectionOf } from '../support/elf.mjs';
import { inputSets, LAUNCH, LEAF, sample } from '../support/input_sets.mjs';
import { SAMPLE_OPERATOR } from '../support/operators.mjs';
import { query } from '../support/pipescope.mjs';
import { npy } from '../support/tensors.mjs';
import { programSeeds } from './program_seeds.mjs';
import { readerSets } from './reader_seeds.mjs';

const part = (path, content) => [Buffer.from(`\n@@ ${path}\n`), Buffer.from(content)];

const script = (files, ...requests) =>
  Buffer.concat([
    ...Object.entries(files).flatMap(([path, content]) => part(path, content)),
    ...requests.flatMap((request) => part('', JSON.stringify(request))),
  ]);

const PLAN = {
  chip: '910B',
  variables: [
    { name: 'M', value: 128 },
    { name: 'N', value: 127, step: 16, most: 4096 },
  ],
  buffers: [
    { name: 'x', shape: 'M x N', type: 'half', depth: 2, pad_rows: true },
    { name: 'a', shape: 'M x align(N, 16) + 2 * ceil_div(N, 3)', memory: 'L0A' },
  ],
  calls: ['Power x x', { call: 'Broadcast Mx1 x', scratch: 'max' }],
};
const TOPO_TASKS = [[1, 2], [2], []].map((succ, ready) => ({ core: 0, psg: 0, ready: -ready, succ }));
const PYTHON_OPTIONS = `{'split_mode': 2, "dcci_disable_on_kernel": [r'.*add',], 'debug_sync_all': True}`;
const STRUCT = `#pragma pack(push, 4)
constexpr int N = 2 * 2; enum Mode : uint8_t { A, B }; // how
struct Inner { uint16_t sizes[N][2]; Mode mode; };
#pragma pack(pop)
struct alignas(8) Tiling { uint32_t length, tiles = 1; Inner inner; float scale; };`;
const MACRO_STRUCT = `BEGIN_TILING_DATA_DEF(T) TILING_DATA_FIELD_DEF(uint32_t, n);
TILING_DATA_FIELD_DEF_ARR(int8_t, 4, a); TILING_DATA_FIELD_DEF_STRUCT(TCubeTiling, cube); END_TILING_DATA_DEF;`;
const HEADERS = `#line 1 "a.h"
#ifndef A_H
#define A_H
#include "b.h"
#define FIELD(type, name) type name##_;
namespace n { using namespace m; struct ATilingData : In { FIELD(int, a) char b[static_cast<int>(K) << 1 ? sizeof(In) : 2]; }; }
#if defined(X) && X > 1
class Host : public Base { virtual void f(); std::vector<int> v; };
#endif
REGISTER_TILING_DEFAULT(n::ATilingData); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR & 1", m::In);
#endif
#line 1 "b.h"
#pragma once
namespace m { enum E { J, K }; typedef struct { long v; } In; }`;

// Requests that need no file.
const CALCULATIONS = [
  { query: 'assemble', text: sample('add-single.s'), elf: true },
  { query: 'encoding', word: '0x85401008', chip: 'Ascend910B3' },
  { query: 'constants', chip: '910B3', constants: { set: 'simulator' } },
  { query: 'scratch', api: 'Erf', arch: 2201, args: { shape: [32, 128], type_size: 2 } },
  { query: 'scratch_explain', call: 'ReduceSum 64x256 float RA', chip: '950' },
  { query: 'broadcast', arch: 2201, src: [32, 1], dst: [32, 31], type_size: 2, reuse: false },
  { query: 'buffer_plan', plan: PLAN, message: 'ub overflow, requires 3072000 bits while 1572864 bits available' },
  {
    query: 'buffer_plan',
    plan: { buffers: [{ name: 'x', shape: '64' }], calls: [{ call: 'Sort n=64', scratch: 'tilelang', shares: 'x' }] },
    message: 'allocation failed for: t required: 9, new memory available: 4\nlimit exceeded for scope shared: 9 > 4',
  },
  { query: 'tile_op_cycles', entry: 'PostSimulate', arch: 'A2A3', op: 'ADD', dtype: 'FP32', shapes: [[64, 128]] },
  { query: 'tile_op_cycles', entry: 'GetCyclesForPass', platform: 'A5', op: 'add', dtype: 7, shapes: '8x64, 8x1; [2]' },
  { query: 'leaf', ...LEAF },
  { query: 'topo_cache', tasks: TOPO_TASKS, threshold: 1, ready_ids: { aiv: [0] } },
  { query: 'fusion_explain', options: PYTHON_OPTIONS, names: ['add'], release: '2026-07' },
  {
    query: 'fusion_options',
    options: [
      { type: 1, value: 2 },
      { type: 3, value: ['.*'] },
    ],
    release: '2026-05',
  },
  { query: 'fusion_match', pattern: 'a.*d', name: 'add', release: '2026-07' },
  { query: 'fusion_string', text: 'preload-code=max:debug-aic-num=4:dcci-disable-on-kernel=a.*' },
  { query: 'language', language: 'zh' },
  { query: 'add_file', path: 'launch.json', hex: Buffer.from('{"blocks":2}').toString('hex') },
];

const analyze = (setup = {}) => ({ query: 'analyze', setup: { instruction_limit: 20000, ...setup } });

function reviewSeeds(sets) {
  const requests = [
    { query: 'add_file', path: 'add.o', hex: sets.kernel['add.o'].toString('hex') },
    analyze({ launch: LAUNCH }),
    { ...analyze({ launch: { ...LAUNCH, blocks: 2 } }), analysis: 'old' },
    { query: 'pin', event: 3 },
    { query: 'review_make', main: 'main', baseline: 'old', title: 'A title', comments: [{ text: 'Why?' }] },
  ];
  const [, , , event, { link }] = query(requests, { builds: ['optimised'] });
  const payload = inflateRawSync(Buffer.from(link.split('.').at(-2), 'base64url'));
  return {
    link: script({}, { query: 'review_open', text: `(${link}).` }),
    review: script({ review: payload }),
    compare: script(
      {},
      ...requests,
      { query: 'compare', old: 'old', new: 'main', format: 'markdown' },
      { query: 'pin_find', analysis: 'old', event },
      { query: 'review_check', model: '0.1.0', figures: { cycles: 5 } },
    ),
  };
}

function requestSeeds(sets) {
  const [branch] = JSON.parse(sets.kernel['launch.json']).branches;
  const crash = `aivec error, core id is 1, error code = 0, pc start: 0x124000000000, current: 0x124000000020, vec error info: 0x4.
errcode:(0, 0x800, 0) errorStr: Not aligned. fixp_error0 info: 0, blk:2.
error code = 95, 341, pc start: 0x1000, current: 0x1020, su error info: 0,0, mte error info: 0x402, second pc start: 0x1010.
coreId=1, coreType=1, originalStartPC=0x1000, fixedStartPC=0x1000, originalCurrentPC=0x1020, fixedPCOffset=0x8. symbol=add+0x8.
fault kernel_name=add, fault kernel info ext=none`;
  return {
    ...Object.fromEntries(CALCULATIONS.map((request) => [request.query, script({}, request)])),
    kernel: script(
      sets.kernel,
      analyze({ launch: LAUNCH, chip: 'Ascend910B2', constants: { set: 'board' }, what_if: 'no-double-buffering:UB' }),
      { query: 'cores' },
      { query: 'core_state', core: 0, step: 14 },
      { query: 'check_exercise', solution: 'main', scratch: ['x'] },
      { query: 'retime', constants: 'simulator' },
      { query: 'code', first: 2, count: 5, executed_only: true },
      { query: 'graph', graph: 'dependencies:0', open: ['loop'], format: 'dot' },
      { query: 'buffer_map', core: 0, from: 10 },
      { query: 'tensor_map', tensor: 'x', from: -64, to: 4096, rows: 4, columns: 8 },
      { query: 'tensor_accesses', tensor: 'x', offset: 32 },
      { query: 'files', files: [0] },
      { query: 'remove_files', files: [1] },
    ),
    values: script(
      { ...sets.kernel, 'z.npy': npy('<f4', [4, 8], new Float32Array(32).fill(1)) },
      analyze({ launch: { blocks: 1, args: ['x', 'y', 'z'].map((buffer) => ({ buffer })) } }),
      { query: 'event_values', events: [8, 9], example: true },
      analyze({
        launch: { blocks: 1, args: ['x', 'y', 'z'].map((buffer) => ({ buffer })) },
        data: {
          inputs: { x: { dtype: 'float32', shape: [64], low: 1, high: 3e38 }, y: 'z.npy' },
          expect: { z: 'z.npy' },
        },
      }),
      { query: 'tensor_map', tensor: 'z', rows: 4, columns: 8 },
      { query: 'element_trail', tensor: 'z', offset: 8, steps: 3 },
      { query: 'event_values', events: [8, 9] },
      { query: 'review_make', main: 'main', with_tensors: true },
    ),
    folded: script(sets.kernel, analyze({ folding: 'always', zoom: { block: 0, cycle: 900 }, edits: { blocks: 9 } })),
    structs: script({}, ...[STRUCT, MACRO_STRUCT, HEADERS].map((text) => ({ query: 'tiling_struct', text }))),
    edits: script(
      sets.kernel,
      analyze({
        launch: {
          blocks: 1,
          args: ['x', 'y', 'z'].map((buffer) => ({ buffer })).concat({ buffer: 'tiling', hex: '00'.repeat(32) }),
        },
        edits: {
          struct: STRUCT,
          values: { length: 8, 'tiling+4:f32': 1.5 },
          branches: { [branch.address]: 'taken' },
          blocks: 2,
        },
      }),
      { query: 'launch' },
      { query: 'sweep_values', field: 'length', values: '1..64x2' },
      { query: 'sweep', field: 'blocks', values: '1..2' },
      { query: 'sweep_values', vary: [{ field: 'length' }, { field: 'blocks', values: '1,2' }] },
    ),
    lines: script(
      sets.debug,
      analyze(),
      { query: 'disassemble' },
      { query: 'source_files' },
      { query: 'source_at', addresses: ['0x10'] },
      { query: 'unread_files' },
      { query: 'documents' },
      { query: 'parts' },
      { query: 'source_lines', path: '/project/add.cpp' },
      { query: 'locate_error', text: crash },
    ),
    operator: script(
      { 'leaky_relu.run': readFileSync(SAMPLE_OPERATOR) },
      analyze({ shapes: { inputs: { x: { dtype: 'float16', shape: [256] } } } }),
      { query: 'operator' },
      { query: 'hunt', count: 2, after: { done: 1, smallest: [{ verdict: 'failed', rule: 'race', trial: 0 }] } },
    ),
    tasks: script(
      sets.topo,
      analyze({ cube_cores: 2, vector_cores: 2, scheduler: { count: 2, poll_cycles: 240 } }),
      { query: 'task_table', sort: 'cycles', filter: 'leaf', first: 1, count: 2 },
      { query: 'topo_image', image: 'topo', offset: 8, bytes: 64 },
      { query: 'export_timeline', format: 'csv' },
    ),
    fusion: script(
      sets.queues,
      analyze({ fusion: { options: 'debug-dcci-all=1', costs: { flush: 2 }, kernels: [{ microseconds: 4.2 }] } }),
    ),
    table: script({ 'PipeUtilization.csv': sets.board['PipeUtilization.csv'] }, analyze(), {
      query: 'measured_table',
      table: 0,
      sort: 'aiv_total_cycles',
      descending: true,
      filter: 'v',
    }),
  };
}

// `choices` are the chip, the cores, the blocks, and 1 for no arguments or 2 for values.
function emulatorSeed(name, ...choices) {
  const kernel = assembled(sample(`${name}.s`), { builds: ['optimised'] });
  return Buffer.concat([Buffer.from(choices), sectionOf(readFileSync(kernel), '.text')]);
}

const scripts = (sets) => Object.fromEntries(Object.entries(sets).map(([name, files]) => [name, script(files)]));

export function makeSeeds() {
  const sets = inputSets();
  return {
    files: scripts(sets),
    readers: scripts(readerSets(sets)),
    requests: {
      ...Object.fromEntries(Object.entries(programSeeds(sets)).map(([name, parts]) => [name, script(...parts)])),
      ...requestSeeds(sets),
      ...reviewSeeds(sets),
    },
    emulator: {
      vector: emulatorSeed('add-double', 0, 0, 1, 0),
      bare: emulatorSeed('add-single', 0, 0, 0, 1),
      950: emulatorSeed('add-950', 1, 0, 0, 0),
      cube: emulatorSeed('matmul', 0, 1, 0, 0),
      mixed: emulatorSeed('mixed', 0, 2, 0, 0),
      values: emulatorSeed('mixed', 0, 2, 0, 2),
    },
    arrays: {
      plain: npy('<f2', [4, 8], new Uint16Array(32).fill(0x3c00)),
      turned: npy('>i4', [2, 3, 2], new Int32Array(12).fill(7), { fortran: true }),
    },
  };
}
