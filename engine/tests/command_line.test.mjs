// The mistakes that people make on the command line, and the operands that every command takes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { debugKernel } from './support/debug_kernel.mjs';
import { sample } from './support/input_sets.mjs';
import { analyze, pipescope, printed, printedJson, runBuild, scratch } from './support/pipescope.mjs';
import { boardFiles } from './support/profiles.mjs';
import { TILED_STRUCT, tiledKernel, words } from './support/tiled_kernel.mjs';

const QUICK = { builds: ['optimised'] };
const ADD = scratch('add.s', sample('add-single.s'));

test('a mistake is answered with what was meant', () => {
  const mistakes = [
    [['analize', ADD], /did you mean analyze\?/],
    [['whatif', ADD], /did you mean what-if\?/],
    [['profile', ADD], /no command "profile"; "pipescope --help"/],
    [[ADD], /as in "pipescope analyze .*add\.s"/],
    [['--json', 'analyze', ADD], /a command comes first/],
    [['analyze', ADD, '--lanuch', 'l.json'], /did you mean --launch\?/],
    [['analyze', ADD, '-json'], /did you mean --json\?/],
    [['analyze', ADD, '--launch', '--json'], /--launch needs a value/],
    [['analyze', ADD, '--launch', scratch('empty.json', '\n')], /empty\.json is empty/],
    [['analyze', ADD, '--blocks', 'x'], /--blocks takes a whole number from 1 to 65535, not "x"/],
    [['analyze', ADD, '--constants', 'sim'], /board, simulator or a JSON file/],
    [['sweep'], /Usage: pipescope sweep FILE/],
    [['export', ADD, '--timeline', 'measured'], /no such timeline; it has modelled/],
    [['export', ...boardFiles('board', 'add')], /add has no timeline/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stderr } = runBuild('optimised', args);
    assert.equal(status, 2, args.join(' '));
    assert.match(stderr, message);
  }
  assert.equal(printed(['help', 'diff']), printed(['diff', '--help']));
});

test('a file that was named and is of no use is told of, and one in a folder is not', () => {
  const told = (...files) => pipescope(['analyze', ...files]).stderr;
  const [empty, notes] = [scratch('loose/launch.json', ''), scratch('loose/notes.txt', 'Hello\n')];
  assert.match(told(ADD, empty, notes), /launch\.json is empty, so it was left out.*\n.*notes\.txt is not a kind/);
  assert.equal(told(ADD, dirname(empty)), '');
  assert.equal(told(debugKernel().path, ADD, scratch('plain/add.cpp', 'int x;\n'), '--kernel', 'add'), '');
  assert.equal(told(assembled(tiledKernel()), scratch('sizes.bin', words(1024, 3))), '');
});

test('every command that takes files takes a review', () => {
  const review = scratch('add.pipescope');
  printed(['share', ADD, '--with-source', '-o', review]);
  const commands = [
    ['export', '--format', 'csv'],
    ['graph'],
    ['launch'],
    ['sweep', '--vary', 'blocks=1,2'],
    ['what-if'],
  ];
  for (const [command, ...options] of commands)
    assert.equal(printed([command, review, ...options], QUICK), printed([command, ADD, ...options], QUICK), command);
  assert.equal(printed(['disasm', review]), printed(['disasm', ADD]));
  assert.deepEqual(printedJson(['summary', review]).kernels[0].run, analyze([ADD]).run);
  assert.equal(printedJson(['locate', review, '--error', 'pc start: 0x1000, current: 0x1010']).address, '0x10');
  assert.match(pipescope(['analyze', ADD, review]).stderr, /is a review, which opens only by itself/);
});

test("options that edit a launch join a review's own edits", () => {
  const kernel = [assembled(tiledKernel(), undefined, 'tiled'), '--struct', scratch('tiling.h', TILED_STRUCT)];
  const review = scratch('tiled.pipescope');
  printed(['share', ...kernel, '--set', 'tileBytes=1024', '--set', 'tiling+4=3', '-o', review]);
  const edits = ['--set', 'tiles=5', '--blocks', '2'];
  assert.deepEqual(analyze([review, ...edits]).run, analyze([...kernel, '--set', 'tileBytes=1024', ...edits]).run);
});

test('the other kernels of a folder are told of, and disasm tells apart two of one name', () => {
  const [first, second] = ['add-single.s', 'matmul.s'].map((name, index) =>
    scratch(`build/${index}/kernel.o`, readFileSync(assembled(sample(name)))),
  );
  const folder = dirname(dirname(first));
  assert.match(pipescope(['launch', folder]).stderr, /this is .*0\/kernel\.o#add_single, and other files hold 1 more/);
  assert.match(pipescope(['disasm', folder]).stderr, /this is 0\/kernel\.o; .*--member: 1\/kernel\.o/);
  assert.equal(printed(['disasm', folder, '--member', '1/kernel.o']), printed(['disasm', second]));
});

test('a name in a file cannot drive the terminal', () => {
  const kernel = scratch('control.s', '.blocks 1\n.kernel "a\\x1b[2J\\xc2\\x9b2J"\nEND\n');
  for (const args of [['analyze'], ['diff', kernel], ['analyze', '--kernel', 'other']]) {
    const { stdout, stderr } = pipescope([...args, kernel]);
    assert.match(stdout + stderr, /a.\[2J\?\?2J/);
    assert.ok(!['\x1b', '\x9b'].some((control) => (stdout + stderr).includes(control)));
  }
});

test('progress stays out of a redirected log', () => {
  const endless = scratch('endless.s', '.blocks 1\nagain: JUMP again');
  assert.equal(runBuild('wasm', ['analyze', endless, '--instruction-limit', '30000000']).stderr, '');
});

// The other tests run it inside their own process.
test("as a process, Node's command has the native one's streams and statuses", () => {
  const sample = 'samples/add-single.s';
  for (const [status, args, input] of [
    [0, ['query', sample], '{"query": "analyze"}\n{"query": "code"}'],
    [0, ['disasm', '-'], '.blocks 1\nEND'],
    [1, ['analyze', sample, '--fail-on', 'advice']],
    [2, ['analyze', '不存在.o']],
  ])
    assert.deepEqual(runBuild('wasm', args, input), { ...runBuild('optimised', args, input), status });
});

test('the column of a slip in JSON counts characters, not bytes', () => {
  const told = (name) => pipescope(['analyze', ADD, '--launch', scratch('slip.json', `{"${name}": 1 2}`)]).stderr;
  assert.equal(/column \d+/.exec(told('块数'))[0], /column \d+/.exec(told('ab'))[0]);
});

test('a slip that does no harm gets a warning, and the command goes on', () => {
  const slips = [
    [['constants', 'Ascend910B3'], /--chip/],
    [['graph', ADD, '-o', scratch('add.png')], /add\.png gets DOT text/],
  ];
  for (const [args, warning] of slips) {
    const { status, stderr } = pipescope(args);
    assert.equal(status, 0);
    assert.match(stderr, warning);
  }
});
