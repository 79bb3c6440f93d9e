// Text is in the encoding that its byte order mark or the user states, else UTF-8.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { assembled } from './support/assembly.mjs';
import { copying, kernelText } from './support/gates.mjs';
import { inputSets } from './support/input_sets.mjs';
import { analyze, pipescope, printed, printedJson, query, refusal, scratch } from './support/pipescope.mjs';
import { zip } from './support/zip.mjs';

const GBK = { 前: 'c7b0', 后: 'baf3', 乗: '815c' }; // the first is valid UTF-8 too, and the last ends in a backslash
const gbk = (text) =>
  Buffer.concat([...text].map((one) => (GBK[one] ? Buffer.from(GBK[one], 'hex') : Buffer.from(one))));
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
const STATED = ['--encoding', 'gb18030'];
const ADVICE = /not UTF-8.*--encoding gb18030/;

const { debug } = inputSets();
const sourceName = Object.keys(debug).find((name) => name.endsWith('.cpp'));

function reportWithSource(encode, encoding) {
  const source = debug[sourceName].replaceAll('\n', ' // 前后\n');
  const requests = Object.entries({ ...debug, [sourceName]: encode(source) }).map(([path, content]) => ({
    query: 'add_file',
    path,
    hex: Buffer.from(content).toString('hex'),
    encoding,
  }));
  return query([...requests, { query: 'analyze' }]).at(-1);
}

test('one UTF-8, one GBK and one UTF-16 copy of a file give the same report', () => {
  const plain = reportWithSource(String);
  assert.match(JSON.stringify(plain.source_lines), /前后/);
  assert.deepEqual(reportWithSource(gbk, 'gb18030'), plain);
  assert.deepEqual(reportWithSource(utf16), plain);
  assert.deepEqual(reportWithSource(utf16, 'gb18030'), plain);
});

test('where bytes that are not UTF-8 would be shown, a note names the file and the option', () => {
  const [note] = reportWithSource(gbk).notes;
  assert.match(note, ADVICE);
  assert.ok(note.startsWith(sourceName));
  assert.match(refusal(['analyze', scratch('name.s', gbk(kernelText('后 X1')))]), ADVICE);
  assert.deepEqual(analyze([scratch('comment.s', gbk(kernelText(`${copying()} ; 后`)))]).notes, []);
});

test('an encoding that does not exist is refused', () => {
  assert.match(
    refusal(['analyze', 'samples/add-single.s', '--encoding', 'nonesuch']),
    /no text encoding named "nonesuch"/,
  );
});

const kernels = [64, 96].map((bytes) => readFileSync(assembled(kernelText(copying(bytes)))));
const idsIn = (...args) =>
  printedJson(['summary', ...args]).kernels.map(({ id, error }) => error ?? id.split('/').slice(-2).join('/'));

test('names in a zip follow the stated encoding unless they are marked as UTF-8, and never collide', () => {
  const archive = scratch(
    'names.zip',
    zip([
      [gbk('前\\k.o'), kernels[0]],
      [gbk('后/k.o'), kernels[1]],
    ]),
  );
  assert.deepEqual(idsIn(archive, ...STATED), ['前/k.o#k', '后/k.o#k']);
  assert.deepEqual(idsIn(archive), ['ǰ/k.o#k', '%BA%F3/k.o#k']);
  assert.match(pipescope(['analyze', archive, '--list']).stderr, ADVICE);
  const mixed = zip([
    [gbk('乗/k.o'), kernels[0]],
    [Buffer.from('后/k.o'), kernels[1], { flags: 1 << 11 }],
  ]);
  assert.deepEqual(idsIn(scratch('mixed.zip', mixed), ...STATED), ['乗/k.o#k', '后/k.o#k']);
});

// Node cannot open a file whose name is not UTF-8.
test('so do names on disk', () => {
  const native = { builds: ['sanitized'] };
  const folder = dirname(scratch('后/x'));
  writeFileSync(Buffer.concat([Buffer.from(`${folder}/`), gbk('前后.o')]), kernels[0]);
  const first = (...args) => printedJson(['summary', folder, ...args], native).kernels[0];
  assert.deepEqual([first(...STATED).id, first(...STATED).run.outcome], [`${folder}/前后.o#k`, 'ends']);
  assert.deepEqual([first().id, first().run.outcome], [`${folder}/%C7%B0%BA%F3.o#k`, 'ends']);
  assert.equal(analyze([printed(['share', folder, ...STATED], native).trim()]).subject.file, '前后.o');
  assert.match(analyze([folder], native).notes[0], ADVICE);
});

test('a control that reorders text reaches neither the terminal nor Markdown', () => {
  const file = scratch('a\u202eb.s', kernelText(copying()));
  for (const args of [
    ['analyze', file],
    ['summary', file],
    ['diff', file, file, '--markdown'],
  ])
    assert.match(printed(args), /a\?+b\./);
});
