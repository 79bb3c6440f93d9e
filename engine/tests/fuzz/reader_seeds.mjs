// The corners of each format that the sets of input_sets.mjs leave out: { name: { path: content } }.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { assembled } from '../support/assembly.mjs';
import { clang, compiled } from '../support/clang.mjs';
import { bytes, deviceElf, u16, u32, u64 } from '../support/elf.mjs';
import { sample } from '../support/input_sets.mjs';
import { printed, scratch } from '../support/pipescope.mjs';
import { EXECUTIONS, launchText, logText, MODEL_LAUNCHES, viewerBlock } from '../support/profiles.mjs';
import { zip } from '../support/zip.mjs';

const options = { builds: ['optimised'] };

const PROGRAM = `enum Mode : char { A }; union Either { int i; float f; };
struct Base { short sizes[2][3]; }; typedef struct : Base { Either e[2]; Mode m; int bit : 1; } Tiling;
template <class T> static inline __attribute__((always_inline)) void copy(volatile T *to, const T &from, int n) {
  for (int i = 0; i < n; i++) to[i] = from > 9 ? from / n : i;
}
void idle(); int counter;
void add(int *x, const Tiling *tiling, Base base) { copy(x, counter, tiling->m); idle(); copy(x + 1, *x, base.sizes[1][1]); }`;

const MANGLED = ['_ZN2ns1kILin8ELb1EEEvNS_4TileIfEEPS2_', '_Z1kIfiEvPU3AS1T_RKS0_PKT0_St4pair', '_ZL2mmPu6__bf16DF16_'];

// What the samples do not use.
const RARE_ASSEMBLY = `.relocatable
.blocks 1
.arg x, hex="0102"
.arg scale, f32, 1.5e0
.kernel rare, vector
  .buffer a, UB, 1KiB, at=64
  .scratch X20
  address_of table, numbers
  if !(BLOCKID << 2 >= min(3, -~x % 7))
    vec_fill.f16 a, 0.5, 128
    vec_cast.f16.f32 a, a, BLOCKID
  else
    vec_muls.f32 a, a, scale, 64
    vec_sum.f32 a, a, 64
  endif
  .relocate 283, 0, symbol=outside
  CALL helper
  END
.function helper, weak
  .alias "other\\x20name", 4, global
  RET
.data
numbers: .half 1, -2
  .align 8
  .space 40
  .relocate 257, numbers + 4
  .quad 0
`;

function kernels() {
  const object = (name) => assembled(sample(`${name}.s`), options);
  const record = (type, ...payload) => [u16(type), u16(bytes(payload).length), payload];
  const names = [...MANGLED, `Add_${'0a'.repeat(16)}_7_mix_aic`];
  const sections = {
    [`.ascend.meta.${MANGLED[0]}`]: bytes(record(1, u32(3)), record(14, u32(0), u64(5)), record(15, u32(8))),
    __CCE_KernelArgSize: bytes([8, 16, 8, 8].map(u32)),
  };
  const functions = names.map((name, index) => ({ name, address: 4 * index, size: index % 2 ? 0 : 4 }));
  const debug = (version) => compiled(scratch('add.cpp', PROGRAM), [`-gdwarf-${version}`, '-fno-addrsig']).relabelled;
  return {
    names: { 'names.o': deviceElf({ code: Buffer.alloc(16), functions, sections }) },
    'mixed-object': { 'mixed.o': readFileSync(object('mixed')) },
    '950-object': { 'add.o': readFileSync(object('add-950')) },
    'rare-assembly': { 'rare.s': RARE_ASSEMBLY },
    '950-listing': { 'add.s': printed(['disasm', object('add-950')], options) },
    ...(clang && { 'dwarf-4': { 'add.o': debug(4) }, 'dwarf-5': { 'add.o': debug(5) } }),
  };
}

// Only its end is in the 64-bit form.
function wideZip(entries) {
  const narrow = zip(entries);
  const [body, end] = [narrow.subarray(0, -22), narrow.subarray(-22)];
  const wideEnd = [u32(0x06064b50), Buffer.alloc(28), u64(entries.length), u64(0), u64(end.readUInt32LE(16))];
  return bytes(body, wideEnd, u32(0x07064b50), u32(0), u64(body.length), u32(1), end);
}

function containers(sets) {
  const [linked, object] = [sets.kernel['add.o'], sets.relocatable['add.o']];
  const long = `${'k'.repeat(101)}.json`;
  const folder = dirname(scratch(`long/${long}`, '{"blocks":2}'));
  const tar = (format) => spawnSync('tar', ['-c', '-b1', `--format=${format}`, '-C', folder, long]).stdout;
  const archived = zip([['add.o', linked, { method: 0 }]]);
  return {
    library: { 'libadd.a': bytes(Buffer.from('!<arch>\n'), object, linked, linked) },
    package: { 'add.run': bytes(Buffer.from('#!/bin/sh\nexit\n'), archived) },
    'wide-zip': { 'a.zip': wideZip([['b\\a.zip', archived]]) },
    'long-names': { 'gnu.tar': tar('gnu'), 'pax.tar': tar('pax'), 'add.o': linked },
  };
}

function profiles(sets) {
  const counts = { 'Instructions Executed': [1, 2], Cycles: [3, 4] };
  const load = { block_id: '0', block_type: 'vector0', name: 'Vector All Active', value: '5', origin_value: '50' };
  const source = viewerBlock(1, '#include <a>\n');
  const viewer = bytes(
    [source.subarray(0, 12), Buffer.from('/a.cpp'.padEnd(4096, '\0')), source.subarray(12)],
    viewerBlock(3, { Files: [{ Source: '/a.cpp', Lines: [{ Line: 1, ...counts }] }] }),
    viewerBlock(4, { Instructions: [{ Source: 'VADD', Address: '0x10', Pipe: 'VECTOR', ...counts }] }),
    [6, 7].map((type) => viewerBlock(type, { subblock_detail: [load] })),
  );
  const logs = Object.entries(sets.logs).map(([path, text]) => scratch(`exported/${path}`, text));
  const words = EXECUTIONS.map(([, , , , word]) => `.word ${word}`).join('\n');
  const summary = sets.tables['op_summary.csv'].replace('mm', 'add');
  const call = (name, ts, dur, tid = 1) => ({ ph: 'X', name, ts, dur, pid: 1, tid, args: { note: 'a\tb' } });
  const flows = ['s', 'f', 's', 'f'].map((ph, index) => ({
    ph,
    id: index >> 1,
    ts: 1 + index,
    pid: 1,
    tid: 1 + (index % 2),
  }));
  const nested = [call('inner "one"', 2, 1), call('outer', 1, 5), call('other', 2, 3, 2), ...flows];
  const numbered = (column) => logText(EXECUTIONS, column, { ids: true });
  return {
    'viewer-lines': { 'visualize_data.bin': viewer },
    '950-logs': { 'core0.cubecore0.instr_popped_log.dump': numbered(0), 'core0.cubecore0.instr_log.dump': numbered(1) },
    exported: { 'trace.json': printed(['export', ...logs], options) },
    'nested-trace': { 'trace.json': JSON.stringify(nested).replace('outer', '\\u00e9\\ud83d\\ude00') },
    'logged-kernel': { ...sets.logs, ...sets.tables, 'logged.s': `.blocks 1\n.kernel logged, vector\n${words}\n` },
    launches: { ...sets.kernel, 'op_summary.csv': summary + summary.replace(',9,', ',7,') },
    model: { 'kernel_details.csv': launchText(MODEL_LAUNCHES, 'pytorch') },
    shapes: { 'op_summary.csv': launchText(MODEL_LAUNCHES.filter(({ type }) => type === 'Gate')) },
    'viewer-mixed': {
      'visualize_data.bin': Buffer.concat([
        viewerBlock(5, { name: 'k', mix_block_detail: { row: [{ value: ['0', '4', '3', '2'] }] } }),
        viewerBlock(8, { core_memory_map: [{ core_no: '0', Cube: { total_cycles: 7200 } }] }),
      ]),
    },
    'typed-table': {
      'op_basic_info.txt': 'Op Name=add\nBlock Dim=2\nRun Soc Version=Ascend910B3\n',
      'Memory.csv': 'sep=;\nblock_id;sub_block_id;aiv_total_cycles;aiv_vec_ratio\n0;="vector0";1.000,5;"25%"\n',
    },
  };
}

export const readerSets = (sets) => ({ ...kernels(), ...containers(sets), ...profiles(sets) });
