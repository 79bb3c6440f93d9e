// Time by source line.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { debugKernel, lineOf, SOURCE } from './support/debug_kernel.mjs';
import { analyze, pipescope, query, scratch } from './support/pipescope.mjs';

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
  assert.match(advice, /Compile it with -g.*npu_op_kernel_options.*add_ops_compile_options.*TRITON_DISABLE_LINE_INFO/);
});

test("a kernel from Triton's cache gets Triton's switch, and no CMake", () => {
  const { advice } = analyze([scratch('rows.npubin', readFileSync(kernel.plain))]).source_lines;
  assert.match(advice, /TRITON_DISABLE_LINE_INFO=false/);
  assert.doesNotMatch(advice, /CMake/);
});

test('the terminal marks the instruction and its line', () => {
  const input = `pc start: 0x124000000000, current: 0x${(0x124000000000 + Number(kernel.copyAddress)).toString(16)}`;
  const { stdout } = pipescope(['locate', kernel.path, '--log', '-'], { input });
  assert.match(stdout, new RegExp(`> +${kernel.copyAddress} +MOV_OUT_TO_UB`));
  assert.match(stdout, /> \/project\/add\.cpp:5 +add/);
});
