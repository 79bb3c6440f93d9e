// Every kind of text file, as people and their programs really save it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inputSets, sample } from './support/input_sets.mjs';
import { analyze, printed, query, scratch } from './support/pipescope.mjs';
import { PIPE_TABLE } from './support/profiles.mjs';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const FORMS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'UTF-16': (text) => utf16(text.replaceAll('\n', '\r\n')),
  'big-endian UTF-16': (text) => utf16(text).swap16(),
  'blank lines': (text) => `\n \n${text.replaceAll('\n', '\n\n')}\n\n`,
};

const sets = inputSets();
const add = ([path, content]) => ({ query: 'add_file', path, hex: Buffer.from(content).toString('hex') });

// For each set of files, its report or the first refusal.
function reportsOf(fileSets) {
  const analysis = { query: 'analyze', setup: { checks: 'off', instruction_limit: 20000 } };
  const scripts = fileSets.map((files) => [...Object.entries(files).map(add), analysis, { query: 'remove_files' }]);
  const answers = query(scripts.flat());
  return scripts.map(({ length }) => answers.splice(0, length).find(({ failed, version }) => failed || version));
}

// Source text has lines that count, and is the only kind that has no blank ones added.
function resaved(files, form) {
  const isResaved = (path, content) => typeof content === 'string' && !(form === 'blank lines' && /cpp$/.test(path));
  const indented = (text) => (/^[[{]["{]/.test(text) ? text.replaceAll('":', '":\n') : text);
  const entries = Object.entries(files);
  return Object.fromEntries(
    entries.map(([path, text]) => [path, isResaved(path, text) ? FORMS[form](indented(text)) : text]),
  );
}

test('every kind of text file reads the same in every encoding, and with any line ends', () => {
  const names = ['kernel', 'companion', 'msprof', 'debug', 'board', 'add-double', 'logs', 'trace', 'tables'];
  names.push('program', 'leaf', 'topo', 'dyn-topo', 'swimlane', 'deps', 'fused', 'queues');
  const forms = Object.keys(FORMS);
  const reports = reportsOf(names.flatMap((name) => [sets[name], ...forms.map((form) => resaved(sets[name], form))]));
  for (const name of names) {
    const [clean, ...others] = reports.splice(0, forms.length + 1);
    assert.equal(clean.version, 1, name);
    others.forEach((report, index) => assert.deepEqual(report, clean, `${name} with ${forms[index]}`));
  }
});

const fullWidth = (text) => text.replace(/[!-~]/g, (plain) => String.fromCharCode(plain.charCodeAt(0) + 0xfee0));
const changed = (name, path, change) => ({ ...sets[name], [path]: change(sets[name][path]) });
const LOG = 'core0.veccore0.instr_log.dump';

test('other letter case, separators and full-width characters read the same', () => {
  const changes = [
    ['kernel', 'launch.json', (text) => text.replace(/"\w+":/g, (key) => key.toUpperCase())],
    ['msprof', 'op.json', (text) => text.replace(/"\w+":|input/g, (key) => key.toUpperCase())],
    ['add-double', 'add-double.s', (text) => text.replace(/^\s*[a-z_]+ /gm, (word) => word.toUpperCase())],
    ['logs', LOG, (text) => text.replaceAll('(Binary: 0x', '(binary:\t0X')],
    ['logs', LOG, (text) => text.replace(/(MTE2.*)/g, (line) => line.replaceAll(' ', '\u00a0'))],
    ['board', 'PipeUtilization.csv', (text) => text.replace(/[\d.()]+(?![a-z_\d]*_)/g, fullWidth)],
    ['board', 'PipeUtilization.csv', (text) => text.toUpperCase().replaceAll('VECTOR', 'vector').replaceAll(',', '|')],
    ['tables', 'op_summary.csv', (text) => `${text}Total,,9,4,8,36000,0.5\n`],
    ['dyn-topo', 'dyn_topo.txt', (text) => text.toUpperCase().replaceAll(',', '\t')],
    ['dyn-topo', 'dyn_topo.txt', (text) => `My graph\n${text.replace(/,(\d)$/gm, ',$1.0')}`],
    ['dyn-topo', 'times.csv', (text) => text.replaceAll(',', ';').replace('.', ',').replace('leaf_hash', 'Leaf Hash')],
    ['dyn-topo', 'times.csv', (text) => text.replace('1.5', fullWidth).replace(/[^,\n]+/g, '"$&"')],
  ];
  const reports = reportsOf(changes.flatMap(([name, path, change]) => [sets[name], changed(name, path, change)]));
  changes.forEach(([name, path, change], index) => {
    assert.notEqual(change(sets[name][path]), sets[name][path]);
    assert.deepEqual(reports[2 * index + 1], reports[2 * index], `${path} with ${change}`);
  });
});

test('what cannot be read the same gets a message that names the cause', () => {
  const launch = (text) => ({ 'launch.json': text });
  const times = (change) => changed('dyn-topo', 'times.csv', change);
  const cases = [
    [launch('{"blocks": 2,\n}'), /launch.json: line 1, column 13: .* comma before the closing bracket/],
    [launch('{"kernel": "a/b",\n "blocks": 2 // two\n}'), /line 2, column 14: .* the comment/],
    [launch('```json\n{"blocks": 2}\n```'), /Markdown fence/],
    [launch('{"blocks": 2, \'l2\': 1}'), /double quotes/],
    [launch('{"blocks"：2}'), /ASCII/],
    [launch('{"blocks": NaN}'), /column 12: .* Write a number/],
    [launch('{"blocks": 2'), /cut short/],
    [
      times((text) => text.replace(/\d{20}/, '"1,048,576"')),
      /line 2: "leaf_hash" must be a whole number, not "1,048,576"/,
    ],
    [times((text) => text.replace(/\d{20}/, '#REF!')), /line 2: .* not "#REF!"/],
  ];
  reportsOf(cases.map(([files]) => files)).forEach(({ error }, index) => assert.match(error, cases[index][1]));
  const [{ notes }] = reportsOf([{ 'pipes.csv': PIPE_TABLE.replace('0.750000', '#DIV/0!') }]);
  assert.match(notes[0], /pipes.csv: row 2 has "#DIV\/0!" for aiv_mte2_ratio/);
});

test('a review, an error log and a stream of requests read the same in every form', () => {
  const options = { builds: ['optimised'] };
  const kernel = scratch('add.s', sample('add-single.s'));
  const review = printed(['share', kernel, '-o', '-'], options);
  const log = 'core id is 1\npc start: 0x124000000000,\ncurrent: 0x124000000020\n';
  const requests = '{"query": "fusion_match", "pattern": "a.*d", "name": "add"}\n{"query": "chips"}\n';
  const results = (resave, line = log) => [
    analyze([scratch('saved.pipescope', resave(review))], options).run,
    printed(['locate', kernel, '--log', scratch('plog.log', resave(line))], options),
    printed(['query'], { input: Buffer.from(resave(requests)) }),
  ];
  const clean = results(String);
  assert.match(clean[1], /\+0x20 /);
  for (const [form, resave] of Object.entries(FORMS)) assert.deepEqual(results(resave), clean, form);
  assert.deepEqual(results(String, log.toUpperCase().replace(/[:,]/g, fullWidth)), clean);
});
