// What a review must not carry, and what it says of the rest.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { debugKernel, SOURCE } from './support/debug_kernel.mjs';
import { deviceElf, sectionOf } from './support/elf.mjs';
import { inputSets, LAUNCH, sample, writeSet } from './support/input_sets.mjs';
import { analyze, corpus, needsCorpus, needsShared, pipescope, printed, query } from './support/pipescope.mjs';
import { root, scratch, shared } from './support/pipescope.mjs';
import { basicInfo, boardFiles, EXECUTIONS, logText, PIPE_TABLE, viewerBlock } from './support/profiles.mjs';
import { dynTopo, SCALE, sampleProgram } from './support/pypto.mjs';
import { kernelWithText, linkOf, schemaErrors, unpack } from './support/review.mjs';
import { tiledKernel, words } from './support/tiled_kernel.mjs';

const json = JSON.stringify;
const PATHS = [
  '/home/secret/op/add.cpp',
  '/srv/secret/build',
  '/Users/A Secret/My secret/Kernels',
  'C:\\Users\\secret\\op\\add.cpp',
  'D:/secret project/secret',
  '\\\\secret\\share\\op',
  '../secret/op',
  '~/secret',
  'my secret/op/add.py(12): forward',
  'file:///secret/add.o',
  '-I/secret',
  '/mnt/秘密secret/核.cpp',
];
// With no path in it, for which alone it would be replaced.
const REMARK = 'secret(n * 3)';
const HEADER = `// ${REMARK}
struct Tiling { uint32_t tileBytes; int32_t tiles; };
static int secretTiling(int n) { return n * 3; }`;

// The review, which must hold nothing secret and give the same figures.
function cleanReview(args, options) {
  const { status, stdout, stderr } = pipescope(['share', ...args], options);
  assert.equal(status, 0, stderr);
  const review = unpack(stdout);
  assert.deepEqual(schemaErrors(review.document), []);
  assert.doesNotMatch(review.plain.toString('latin1'), /secret|\/tmp\/|\/home\//i);
  assert.doesNotMatch(stderr, /The review holds/);
  const path = scratch('made.pipescope', stdout);
  const [before, after] = [analyze(args, options), analyze([path], options)];
  for (const figures of [({ run }) => run?.cycles, ({ measured }) => measured?.cycles, ({ schedules }) => schedules])
    assert.deepEqual(figures(after), figures(before));
  return { ...review, path, before, after, text: review.plain.toString() };
}

const sharedText = (...args) => unpack(printed(['share', ...args])).plain.toString();
const addFile = (path, content) => ({ query: 'add_file', path, hex: Buffer.from(content).toString('hex') });
const tiled = () => scratch('secret/tiled.s', `; ${REMARK}\n${tiledKernel()}`);
const tiling = () => scratch('secret/tiling.bin', words(256, 3));

// In every object but those whose keys are data.
function withRemarks(text) {
  const hasDataKeys = (value) => /^\d+$/.test(Object.keys(value)[0]);
  return json(
    JSON.parse(text, (key, value) =>
      value?.constructor === Object && !hasDataKeys(value) ? { ...value, comment: REMARK } : value,
    ),
  );
}

test('no kind of file brings a remark or its folder along', async (t) => {
  const remarked = (path, content) =>
    typeof content !== 'string'
      ? content
      : path.endsWith('.json')
        ? withRemarks(content)
        : `${path.endsWith('.s') ? ';' : '#'} ${REMARK}\n${content}`;
  for (const [name, files] of Object.entries(inputSets()))
    await t.test(name, () => {
      const entries = Object.entries(files).map(([path, content]) => [path, remarked(path, content)]);
      cleanReview(writeSet(`secret-${name}`, Object.fromEntries(entries)));
    });
});

test("a struct travels as its fields' names and types", () => {
  const header = scratch('secret/tiling.h', HEADER);
  const fieldsOf = (...args) => JSON.parse(printed(['launch', ...args, '--json'])).fields;
  for (const more of [
    ['--tiling', tiling()],
    ['--set', 'tileBytes=64', '--blocks', '2'],
  ]) {
    const args = [tiled(), '--struct', header, ...more];
    const { path, text } = cleanReview(args);
    assert.match(text, /"name":"tiles","i32"/);
    assert.deepEqual(fieldsOf(path), fieldsOf(...args));
    assert.deepEqual(analyze([path, '--set', 'tiles=7']).run, analyze([...args, '--set', 'tiles=7']).run);
  }
});

test('tiling data travels without its path, however it was given', () => {
  const parameters = [
    { param_type: 'input', name: 'x', data_path: PATHS[0] },
    { param_type: 'output', name: PATHS[3], data_path: PATHS[3] },
    { param_type: 'tiling', tiling_data_path: tiling() },
  ];
  const msprof = scratch(
    'secret/op.json',
    json({ kernel_name: 'tiled', kernel_path: PATHS[0], blockdim: 2, test_cases: [{ param_desc: parameters }] }),
  );
  const ways = [
    ['--tiling', tiling(), '--blocks', '2'],
    ['--tiling', relative(root, tiling()), '--blocks', '2'],
    [tiling(), '--blocks', '2'],
    ['--launch', msprof],
    [msprof, tiling()],
  ];
  for (const more of ways) assert.equal(cleanReview([tiled(), ...more]).after.run.gm_write_bytes, 2 * 3 * 256);
  assert.notDeepEqual(cleanReview([tiled(), msprof]).after.run.assumed, []);
});

test('a launch and a setup travel without their comments, and buffers named by paths stay apart', () => {
  const args = [{ buffer: '/secret/a/x.bin' }, { buffer: '/secret/b/x.bin', comment: REMARK }, { buffer: 'z' }];
  const launch = scratch('secret/launch.json', json({ comment: REMARK, blocks: 2, args }));
  const constants = scratch('secret/constants.json', json({ set: 'simulator', read_latency: 99 }));
  const more = ['--constants', constants, '--setup', json({ comment: REMARK, checks: 'thorough' })];
  const { setup } = cleanReview([debugKernel().path, '--launch', launch, ...more]).document.main;
  assert.deepEqual(setup.launch.args, [{ buffer: 'path-1' }, { buffer: 'path-2' }, { buffer: 'z' }]);
  assert.deepEqual([setup.constants, setup.checks], [{ set: 'simulator', read_latency: 99 }, 'thorough']);
});

test('a baseline, a review file, a saved page and a review that is shared again are as clean', () => {
  const args = [tiled(), '--baseline', tiled(), '--struct', scratch('secret/t.h', HEADER), '--tiling', tiling()];
  const page = scratch('index.html', '<!doctype html>\n<meta charset="utf-8" />\npipescope-review');
  const full = printed(['share', ...args, '--with-source']);
  const { document, content } = unpack(full);
  document.main.setup.edits.tiling_name = document.baseline.setup.edits.struct_name = PATHS[3];
  document.view = { tab: 'source', note: REMARK, states: { 'source.place': { path: 'secret.cpp' }, other: PATHS } };
  document.comments = [{ text: 'kept', pin: { address: '0x4', note: REMARK }, draft: REMARK }];
  for (const from of [args, [full], [linkOf(document, content)]])
    for (const way of [[], ['-o', '-'], ['--page', page]]) {
      const review = unpack(printed(['share', ...from, ...way]));
      assert.doesNotMatch(review.plain.toString(), /secret|\/tmp\//i);
      assert.equal(review.document.baseline.figures.gm_write_bytes, document.baseline.figures.gm_write_bytes);
    }
  const again = unpack(printed(['share', linkOf(document, content)])).document;
  assert.deepEqual([again.view.tab, again.comments], ['source', [{ text: 'kept', pin: { address: '0x4' } }]]);
});

test('--baseline also adds a baseline to a review', () => {
  const link = printed(['share', 'samples/add-double.s']);
  const { baseline } = unpack(printed(['share', link, '--baseline', 'samples/add-single.s'])).document;
  assert.equal(baseline.figures.cycles, analyze(['samples/add-single.s']).run.cycles);
});

test('--with-source adds source text, but no folder and no unrelated file', () => {
  const files = { 'add.o': readFileSync(debugKernel().path), 'src/add.cpp': SOURCE, '.env': 'token=secret' };
  writeSet('secret-folder', { ...files, 'launch.json': json({ ...LAUNCH, comment: 'secret' }) });
  const text = sharedText(scratch('secret-folder'), '--with-source');
  assert.ok(text.includes(SOURCE));
  assert.doesNotMatch(text, /secret/);
  const header = scratch('hidden/tiling.h', HEADER);
  const withHeader = sharedText(tiled(), '--struct', header, '--tiling', tiling(), '--with-source');
  assert.ok(withHeader.includes('secretTiling'));
  assert.doesNotMatch(withHeader, /hidden|\/tmp\//);
});

test("a trace loses its paths and its arguments' text, and pins still find their events", () => {
  const names = [...PATHS, '/encoder/layer.0/MatMul', 'Default/network/Conv2D-op1', 'GB/s'];
  const args = { 'Call stack': PATHS[0], code: REMARK, detail: REMARK, stream: 7, 'Input Dims': '8,16' };
  const traceEvents = [
    { ph: 'M', name: 'process_name', pid: 1, args: { name: `python ${PATHS[8]}` } },
    ...names.map((name, ts) => ({ ph: 'X', name, pid: 1, tid: 1, ts, dur: 0.5, args, sf: REMARK })),
  ];
  const trace = scratch('secret/trace.json', json({ otherData: { cwd: PATHS[1] }, traceEvents }));
  const { content } = cleanReview([trace]);
  const kept = JSON.parse(content).traceEvents.slice(1);
  assert.equal(new Set(kept.map(({ name }) => name)).size, names.length);
  assert.deepEqual(
    kept.slice(-3).map(({ name }) => name),
    names.slice(-3),
  );
  assert.match(kept[8].name, /^path-\d+\/add\.py\(12\): forward$/);
  assert.deepEqual(kept[0].args, { stream: 7, 'Input Dims': '8,16' });

  const ask = (...requests) => query([{ query: 'analyze' }, ...requests], { files: [trace] }).at(-1);
  const comments = [{ text: 'here', pin: { event: ask({ query: 'pin', event: 3 }) } }];
  const made = unpack(ask({ query: 'review_make', main: 'main', comments }).link);
  assert.doesNotMatch(made.plain.toString(), /secret/i);
  const find = { query: 'pin_find', event: made.document.comments[0].pin.event };
  const found = query([addFile('trace.json', made.content), { query: 'analyze' }, find]).at(-1);
  assert.deepEqual(found, { event: 3, is_exact: true });
});

test('an exported timeline loses its source lines', () => {
  const trace = scratch('exported.json', printed(['export', scratch('secret.s', sample('add-single.s'))]));
  assert.match(readFileSync(trace, 'utf8'), /secret\.s:\d+/);
  cleanReview([trace]);
});

test('viewer data loses its source files and places, and keeps its instructions', () => {
  const source = viewerBlock(1, REMARK);
  const instruction = { Source: 'VADD', Address: '0x10', Pipe: 'VECTOR', Cycles: [5], 'AscendC Inner Code': PATHS[0] };
  const event = { ph: 'X', name: 'VADD', pid: 1, tid: 1, ts: 1, dur: 1, args: { code: PATHS[0], detail: 'XD:X0=0' } };
  const blocks = [
    source.subarray(0, 12),
    Buffer.from(PATHS[0].padEnd(4096, '\0')),
    source.subarray(12),
    viewerBlock(2, { profilingType: 'op', traceEvents: [event] }),
    viewerBlock(3, { Files: [{ Source: 'secret.cpp', Lines: [{ Line: 7, Cycles: [5] }] }] }),
    viewerBlock(4, { Instructions: [instruction] }),
    viewerBlock(5, { name: 'add', advice: [REMARK], block_dim: '1' }),
    viewerBlock(15, { Source: REMARK }),
  ];
  const file = scratch('secret/visualize_data.bin', Buffer.concat(blocks));
  assert.match(cleanReview([file]).text, /XD:X0=0.*"Line":7.*"Source":"VADD"/s);
  assert.ok(sharedText(file, '--with-source').includes(REMARK));
});

test('tables lose their titles, remarks and source places', () => {
  const sets = {
    lines: { 'a_code_exe.csv': `code,call_count,cycles\n${PATHS[0]}:12,1,5\n"${REMARK}",2,6\n` },
    board: {
      'PipeUtilization.csv': `Run in ${PATHS[1]}\n${PIPE_TABLE}a secret, of Li's\n`,
      'OpBasicInfo.csv': basicInfo('add').replace('Freq,', 'Freq,Notes').replace('1800,', '1800,secret'),
      'dump/op_basic_info.txt': `Op Name=add\nBlock Dim=2\nKernel=${PATHS[0]}\n# secret=1\n`,
    },
    commas: { 'PipeUtilization.csv': PIPE_TABLE.replaceAll(',', ';').replaceAll('.', ',') },
    tasks: {
      'dyn_topo.txt': `secret title\n${dynTopo([{ id: 0, hash: SCALE, successors: [] }])}\n# secret\n`,
      'times.csv': `note;leaf_hash;mean_us\nsecret;${SCALE};1,5\n`,
    },
  };
  for (const [name, files] of Object.entries(sets)) {
    const { before, after } = cleanReview(writeSet(`secret-${name}`, files));
    assert.deepEqual(after.measured?.cores, before.measured?.cores);
  }
});

test('a profile that is not laid beside the kernel stays behind', () => {
  const { document } = cleanReview([tiled(), ...boardFiles('secret-board', 'secret_kernel')]);
  assert.deepEqual(
    document.main.files.map(({ path }) => path),
    ['tiled.o'],
  );
});

test('a log loses what the simulator did not write', () => {
  const [starts, finishes] = [0, 1].map((column) => logText(EXECUTIONS, column));
  const files = {
    'core0.veccore0.instr_popped_log.dump': `$ cd ${PATHS[1]}\n${starts}secret\n`,
    'core0.veccore0.instr_log.dump': finishes.replace('F16,', 'F16, # secret').replace('ID:0,', 'ID:0, // secret'),
  };
  const { before, after } = cleanReview(writeSet('secret-logs', files));
  assert.deepEqual(after.run, before.run);
});

test('a file that is cut off still says so in a review', () => {
  const { trace, viewer } = inputSets();
  const cuts = {
    'trace.json': trace['trace.json'].slice(0, -30),
    'visualize_data.bin': viewer['visualize_data.bin'].subarray(0, -40),
    'PipeUtilization.csv': PIPE_TABLE.slice(0, -30),
    'core0.veccore0.instr_log.dump': logText(EXECUTIONS, 1).slice(0, -120),
  };
  for (const [name, content] of Object.entries(cuts))
    assert.match(cleanReview([scratch(`secret-cut/${name}`, content)]).after.notes.join(), /cut off/, name);
});

test('a task graph loses its source places, and keeps its labels', () => {
  const program = sampleProgram();
  for (const { operations = [] } of program.functions)
    for (const [index, operation] of operations.entries())
      Object.assign(operation, {
        ...(index % 2 && { file: PATHS[index % PATHS.length], line: 3 }),
        semantic_label: { label: 'Softmax', filename: 'secret.py', lineno: 4 },
      });
  const file = scratch('secret/program.json', json(program));
  assert.match(cleanReview([file]).text, /"label":"Softmax"/);
  assert.match(sharedText(file, '--with-source'), /secret\.py/);
});

test("a leaf's source travels as the hash that pairs it with its kernel", () => {
  const files = {
    'dyn_topo.txt': dynTopo([{ id: 0, hash: SCALE, successors: [] }]),
    'kernel_aicore/leaf.o': readFileSync(debugKernel().plain),
    'kernel_aicore/leaf.cpp': `// funcHash: ${SCALE}\n${REMARK}\n`,
  };
  assert.ok(cleanReview(writeSet('secret-leaf', files)).text.endsWith(`// funcHash: ${SCALE}\n`));
});

test("a folder that the vendor's tool named keeps its meaning", () => {
  const { swimlane, trace } = inputSets();
  const pathOf = (folder, files) => cleanReview(writeSet(folder, files)).document.main.files[0].path;
  assert.equal(pathOf('secret/CostModelSimulationOutput', swimlane), 'CostModelSimulationOutput/merged_swimlane.json');
  assert.equal(pathOf('secret/core3.veccore1', trace), 'core3.veccore1/trace.json');
});

test('SuperKernel options travel without the source around them, and kernels without their paths', () => {
  const kernels = ['add-single.s', 'add-double.s'].map((name) => `C:\\secret\\${name[4]}\\${name}`);
  const written = [
    `import secret # ${REMARK}\nlog = {"dir": "${PATHS[1]}", "a secret": 1}
     compile(options={"super_kernel_optimize_options": dict(split_mode=2, splt=secret, dcci_disable_on_kernel=[r".\\w+"])})`,
    `with super_kernel("secret", "stream-fusion=1:compile-options=-I${PATHS[1]}"): # secret`,
    'split_mode=2:dcci_disable_on_kernel=.*',
    [{ type: 1, value: 2, comment: REMARK }],
    { split_mode: { type: 'int', value: 2, comment: REMARK } },
  ];
  for (const options of written) {
    const fusion = {
      options,
      options_name: PATHS[3],
      costs: { flush: 2 },
      kernels: [kernels[1], { kernel: `${kernels[0]}/add-single.o#add_single`, stream: 1 }],
    };
    const [before, { link, error }] = query([
      ...kernels.map((path) => addFile(path, sample(path.split('\\').at(-1)))),
      { query: 'analyze', setup: { subject: `${kernels[0]}/add-single.o#(fused)`, fusion } },
      { query: 'review_make', main: 'main' },
    ]).slice(2);
    assert.ok(link, before.error ?? error);
    assert.doesNotMatch(unpack(link).plain.toString(), /secret/);
    const after = analyze([link]);
    assert.deepEqual(after.schedules, before.schedules);
    assert.equal(json(after).includes('splt'), json(options).includes('splt'));
  }
});

test('options that were typed for a SuperKernel do not travel with one of its kernels', () => {
  cleanReview([tiled(), '--setup', json({ fusion: { options: `{} # ${REMARK}` }, leaf: PATHS[0] })]);
});

test('a kernel loses every section that is not loaded or read', () => {
  const code = sectionOf(readFileSync(debugKernel().plain), '.text');
  const names = ['.comment', '.debug_str', '.GCC.command.line', '.ascend.build', '__CCE_Options'];
  const sections = Object.fromEntries(names.map((name) => [name, Buffer.from(`${REMARK}\0`)]));
  const functions = [{ name: 'add', address: 0, size: code.length }];
  cleanReview([scratch('secret/add.o', deviceElf({ code, functions, sections }))]);
});

test('paths and text in constant data are named, in every way of sharing', () => {
  const assertion = 'tileLength > 0 && tiles < limit';
  const kernel = scratch('asserts.s', kernelWithText(PATHS[0], PATHS[3], PATHS[11], assertion));
  const page = scratch('index.html', '<!doctype html>\n<meta charset="utf-8" />\npipescope-review');
  const ways = [[kernel], [kernel, '-o', '-'], [kernel, '--page', page], ['samples/mixed.s', '--baseline', kernel]];
  for (const args of ways) {
    const { status, stderr } = pipescope(['share', ...args]);
    const [, paths, texts] = stderr.split(/The review holds (?:these local paths|this text)/);
    assert.equal(status, 0);
    for (const path of [PATHS[0], PATHS[3], PATHS[11]]) assert.ok(paths.includes(`asserts.o: ${path}\n`), stderr);
    assert.ok(texts.includes(assertion));
  }
  const make = (members) => query([{ query: 'analyze' }, { query: 'review_make', ...members }], { files: [kernel] })[1];
  assert.deepEqual(make({ main: 'main' }).exposed.slice(2), [
    { file: 'asserts.o', text: PATHS[11], is_path: true },
    { file: 'asserts.o', text: assertion, is_path: false },
  ]);
  assert.deepEqual(make({ main: 'main', with_source: true }).exposed, []);
});

test('a path in tiling data is named', () => {
  const data = scratch('stray.bin', Buffer.concat([words(256, 3), Buffer.from(`${PATHS[0]}\0`)]));
  assert.ok(pipescope(['share', tiled(), '--tiling', data]).stderr.includes(`launch: ${PATHS[0]}\n`));
});

test("a page's state travels as typed, and its paths are named", () => {
  const states = { 'tiling.message': `error\n  at ${PATHS[3]}:12`, 'playground.text': kernelWithText(PATHS[0]) };
  const [{ link, exposed }] = query([{ query: 'review_make', view: { route: 'tiling', states } }]);
  assert.deepEqual(unpack(link).document.view.states, states);
  assert.deepEqual(
    exposed.map(({ text }) => text),
    [`at ${PATHS[3]}:12`, PATHS[0]],
  );
});

const optimised = { builds: ['optimised'] };

test('real profiles, task graphs and SuperKernels travel without their paths', needsShared, async (t) => {
  const below = (folder) => readdirSync(shared('real', folder)).map((name) => join(folder, name));
  const folders = [...below('.'), ...below('pypto'), ...below('superkernel/fused')];
  for (const folder of folders.filter((name) => !/LICENSE|manifest/.test(name)))
    await t.test(folder, () =>
      assert.doesNotMatch(cleanReview([shared('real', folder)], optimised).text, /\/mnt\/|\.py/),
    );
});

test('every real kernel whose review holds a home folder says so, and no other', needsCorpus, () => {
  const folder = corpus('ChengruiZhang_HammingDistKernel');
  let named = 0;
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.o'))) {
    const { stdout, stderr } = pipescope(['share', join(folder, name), '--instruction-limit', '10000'], optimised);
    const [path] = (stdout && /\/home\/[\w/.]+/.exec(unpack(stdout).plain.toString('latin1'))) || [];
    assert.equal(stderr.includes(path ?? 'local paths'), Boolean(path), name);
    named += Boolean(path);
  }
  assert.ok(named > 0);
});

test('--matmul on a review fills the place that the struct gave to TCubeTiling', () => {
  const header = scratch('secret/cube.h', 'struct Tiling { uint32_t tileBytes, tiles; TCubeTiling cube; };');
  const args = [tiled(), '--struct', header, '--set', 'tileBytes=64', '--set', 'tiles=2'];
  const fieldsOf = (...from) => JSON.parse(printed(['launch', ...from, '--matmul', '16x32x48', '--json'])).fields;
  assert.deepEqual(fieldsOf(cleanReview(args).path), fieldsOf(...args));
});

test('an operator that was picked from a table is picked in its review too', () => {
  const rows = [`${PATHS[1]},Add,AI_CORE,5,8`, '/encoder/MatMul,MatMul,AI_CORE,9,8'];
  const table = scratch(
    'secret/kernel_details.csv',
    `Name,Type,Accelerator Core,Duration(us),Block Dim\n${rows.join('\n')}\n`,
  );
  const titleOf = (name) => cleanReview([table, '--kernel', name]).after.subject.title;
  assert.deepEqual([titleOf(PATHS[1]), titleOf('/encoder/MatMul')], ['path-1', '/encoder/MatMul']);
});
