// A file's kind is told by its keys or columns, where they stand.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { analyze, query, refusal, scratch } from './support/pipescope.mjs';
import { PIPE_TABLE } from './support/profiles.mjs';
import { dynTopo, GATE, topoJson } from './support/pypto.mjs';

const json = JSON.stringify;
const EVENT = { ph: 'X', name: 'a', ts: 0, dur: 1 };
const FILES = {
  launch: { version: 1, args: [{ buffer: 'x' }] },
  companion: { binFileName: 'a', kernelName: 'a' },
  'chrome-trace': { traceEvents: [EVENT] },
  'fusion-options': { options: { preload_code: 1, dcci_disable_on_kernel: [] } },
  fusion: { taskQueues: { aic: { taskQue: { taskInfos: [{ type: 'FUNC' }] } } } },
  'pypto-program': { functions: [{ func_magicname: 'f' }] },
  'pypto-deps': { tasks: [{ task_id: 1, kernel_ids: [0] }] },
  'pypto-kernel-names': { callable_id_to_name: { 0: 'add' } },
  'pypto-topo': [{ taskId: 0, successors: [] }],
};
const KINDS = Object.keys(FILES);

const kindsOf = (texts) =>
  query(texts.map((text) => ({ query: 'add_file', path: 'file', hex: Buffer.from(text).toString('hex') }))).map(
    ({ files, error }) => error ?? files[0].kind,
  );
const kindsWith = (write) => kindsOf(Object.values(FILES).map(write));

test('keys that are nested deeper, or are only values, tell no kind', () => {
  const names = (file) => json(file).match(/\w+/g);
  const disguises = [
    (file) => json({ saved: { earlier: file } }),
    (file) => json([[file]]),
    (file) => json({ text: json(file), code: '#include <a.h>' }),
    (file) => json({ names: names(file) }),
    (file) => json(Object.fromEntries(names(file).entries())),
  ];
  assert.deepEqual(
    kindsWith((file) => json(file)),
    KINDS,
  );
  for (const disguise of disguises) assert.deepEqual([...new Set(kindsWith(disguise))], ['unknown'], `${disguise}`);
});

test("a trace whose events hold other files' keys is still a trace", () => {
  assert.deepEqual([...new Set(kindsWith((args) => json({ traceEvents: [{ ...EVENT, args }] })))], ['chrome-trace']);
});

test('keys are found far into a file, also after very many others', () => {
  const frames = Object.fromEntries(Array.from({ length: 70000 }, (_, index) => [index, 0]));
  assert.deepEqual(kindsOf([json({ frames, ...FILES['chrome-trace'] })]), ['chrome-trace']);
  const nodes = Array(30000).fill({ name: 'node' });
  const kinds = ['companion', 'fusion-options', 'pypto-deps'];
  assert.deepEqual(kindsOf(kinds.map((kind) => json({ nodes, ...FILES[kind] }))), kinds);
});

test('a file with a slip is still told, so that the slip is named', () => {
  const errors = kindsOf([
    '{"kernel": "add, "args": [{"buffer": "x"}]}',
    '{"version": 1 "args": []}',
    `// a remark\n${json(FILES['chrome-trace'])}`,
    '[{"taskId": 0, "successors": [1 024]}]',
    '{"version": 1}, "args": []}',
    '{"version": 1, "branches": [{"taken": true}, "args": []}',
  ]);
  for (const error of errors) assert.match(error, /^file: line 1, column \d+: this is not valid JSON/);
  assert.match(errors[2], /Take out the comment/);
});

const reportOf = (name, text) => analyze([scratch(`kinds/${name}`, text)]);

test('a list of tasks may end with a comma, as a list of events may', () => {
  const text = topoJson([100, 1], [200]);
  assert.deepEqual(reportOf('topo.json', text.replace(/]\s*$/, ',]')), reportOf('topo.json', text));
});

test('both kinds of table may have titles, comments, totals and a repeated header', () => {
  for (const text of [PIPE_TABLE, `${dynTopo([{ id: 0, hash: GATE }]).trimEnd()}\n`]) {
    const header = text.slice(0, text.indexOf('\n') + 1);
    const edited = `${'A long title, '.repeat(300)}\n${text}# a remark, with a comma\n${header}Total,1,2\n`;
    assert.deepEqual(reportOf('table.csv', edited), reportOf('table.csv', text));
  }
});

test('a quoted cell may hold a line end, and a quote that is never closed takes no later row', () => {
  const times = (rows) => scratch('kinds/times.csv', `leaf_hash,mean_us,note\n${rows}\n3,x,\n`);
  assert.match(refusal(['analyze', times('1,2,"two\nlines"')]), /times.csv: line 4: "mean_us" must be a number/);
  assert.match(refusal(['analyze', times('1,2,"open')]), /times.csv: line 3: "mean_us" must be a number/);
});
