import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { assembled } from './support/assembly.mjs';
import { debugKernel, SOURCE } from './support/debug_kernel.mjs';
import { analyze, needsCorpus, pipescope, printed, query, realCases, refusal, scratch } from './support/pipescope.mjs';
import { root } from './support/pipescope.mjs';
import { logPair } from './support/profiles.mjs';
import { keptReview, linkOf, schemaErrors, unpack } from './support/review.mjs';

const ADD = 'samples/add-double.s';

function share(args, options) {
  const stdout = printed(['share', ...args], options);
  if (stdout) assert.deepEqual(schemaErrors(unpack(stdout).document), []);
  return stdout.trim();
}

const figuresOf = ({ run, schedules, findings }) => ({ run, schedules, rules: findings.map(({ rule }) => rule) });
const link = share([ADD, '--title', 'Two buffers', '--comment', '0x1C: why here?', '--comment', '好']);

test('a link gives the figures of what it was made from', async (t) => {
  const logs = logPair('secret-project/simulator');
  const subjects = [
    [ADD, '--chip', '910B1'],
    ['samples/mixed.s'],
    ['samples/task-graph'],
    ['samples/fused.json', 'samples/fused.s'],
    logs,
  ];
  for (const args of subjects)
    await t.test(args[0].split('/').at(-1), () => {
      const made = share(args);
      assert.deepEqual(figuresOf(analyze([made])), figuresOf(analyze(args)));
      assert.doesNotMatch(JSON.stringify(unpack(made).document), /samples|secret|tmp/);
    });
});

test('share says how long the link is, and that it holds code', () => {
  const { stdout, stderr } = pipescope(['share', ADD, '--base', 'https://example.com/tool/#/start']);
  assert.match(stdout, /^https:\/\/example\.com\/tool\/#review=1\.[\w-]+\.[\da-f]{8}\n$/);
  assert.match(
    stderr,
    new RegExp(`has ${stdout.trim().length.toLocaleString('en-US')} characters, and contains the kernel's code`),
  );
});

test('the report of a review ends with its title and comments', () => {
  assert.match(pipescope(['analyze', link]).stdout, /Review: Two buffers\n {2}1\. 0x1c: why here\?\n {2}2\. 好\n$/);
});

test('a file and a saved page hold the same review as the link', () => {
  const [file, page] = [scratch('add.pipescope'), scratch('add.html')];
  share([link, '-o', file]);
  share([
    file,
    '-o',
    page,
    '--page',
    scratch('index.html', '<!doctype html>\n<meta charset="utf-8" />\npipescope-review'),
  ]);
  for (const path of [file, page]) assert.deepEqual(unpack(readFileSync(path, 'utf8')).document, unpack(link).document);
  assert.equal(analyze([page]).run.cycles, analyze([ADD]).run.cycles);
  assert.match(refusal(['share', ADD, '-o', page]), /add --page/);
  assert.match(refusal(['share', ADD, '--page', page]), /holds a review already/);
});

test('source text, debug information and paths travel only when asked for', () => {
  const files = [debugKernel().path, scratch('secret-project/add.cpp', SOURCE)];
  const [bare, full] = [share(files), share([...files, '--with-source'])];
  for (const [made, isThere] of [
    [bare, false],
    [full, true],
  ]) {
    for (const secret of ['.debug_line', 'DataCopy', 'add.cpp'])
      assert.equal(unpack(made).plain.includes(secret), isThere, secret);
    assert.equal(analyze([made]).run.cycles, analyze(files).run.cycles);
  }
  assert.ok(!unpack(link).plain.includes('two buffers for each'));
  assert.ok(unpack(share([ADD, '--with-source'])).plain.includes('two buffers for each'));
});

test('of an archive with two kernels, only the chosen one travels', () => {
  const text = readFileSync(ADD, 'utf8');
  const both = assembled(`${text}\n${text.slice(text.indexOf('.kernel')).replace('add_double', 'add_other')}`);
  const args = [scratch('both.o.gz', gzipSync(readFileSync(both))), '--kernel', 'add_other'];
  const made = share(args);
  assert.ok(!unpack(made).plain.includes('add_double'));
  const [whole, carried] = [analyze(args), analyze([made])];
  assert.deepEqual(carried.run, whole.run);
  assert.deepEqual(carried.code.functions, whole.code.functions.slice(1));
});

test('a link opens as mail and chat deliver it', () => {
  const [base, fragment] = link.split('#review=');
  const wrapped = (joint) => `${base}#review=${fragment.match(/.{1,61}/g).join(joint)}`;
  const delivered = [
    `(${link}).`,
    `see <${link}>`,
    `[it](${link})`,
    `${link}and`,
    wrapped('\r\n'),
    wrapped('\n> '),
    wrapped('%20'),
    link.replaceAll('_', '\\_'),
  ];
  for (const answer of query(delivered.map((text) => ({ query: 'review_open', text }))))
    assert.equal(answer.review?.title, 'Two buffers', answer.error);
  const saved = scratch('link.txt', Buffer.from(`\ufeff\r\n${wrapped('\r\n')}\r\n`, 'utf16le'));
  assert.equal(analyze([saved]).run.outcome, 'ends');
});

test('a link that is cut anywhere says so', () => {
  const start = link.indexOf('=') + 1;
  const cuts = Array.from({ length: link.length - start }, (_, index) => link.slice(0, start + index));
  const texts = cuts.flatMap((cut) => [cut, `${cut}.`, `${cut})`]);
  for (const { error } of query(texts.map((text) => ({ query: 'review_open', text }))))
    assert.match(error, /^The link is cut short/);
});

test('a damaged, later or oversized review is refused with the cause', () => {
  assert.match(refusal(['analyze', link.slice(0, 100) + link.slice(104)]), /damaged: it does not match its checksum/);
  assert.match(refusal(['analyze', link.replace('review=1', 'review=2')]), /later version/);
  assert.match(
    refusal(['analyze', scratch('bomb.pipescope', linkOf({ model: '' }, Buffer.alloc(65 << 20)))]),
    /bomb\.pipescope expands past the limit of 64 MiB/,
  );
  assert.match(refusal(['analyze', linkOf({ model: '', main: { files: [{ path: 'a.o', bytes: 9 }] } })]), /cut short/);
  assert.match(refusal(['analyze', linkOf({ model: '', comments: [{ text: 1 }] })]), /"text"/);
  assert.match(refusal(['analyze', linkOf({ model: '' })]), /holds no files/);
});

test('a file that only mentions a link is no review', () => {
  assert.equal(
    analyze([scratch('noted.s', `; ${link}\n${readFileSync('samples/add-single.s')}`)]).run.kernel,
    'add_single',
  );
});

test("a review says so if today's model gives other figures", () => {
  const { document, content } = unpack(link);
  assert.equal(pipescope(['analyze', link]).stderr, '');
  document.main.figures.cycles = 1234;
  const { status, stderr } = pipescope(['analyze', linkOf({ ...document, model: '0.0.1', unknown: [] }, content)]);
  assert.equal(status, 0);
  assert.match(stderr, /recorded with version 0\.0\.1\. Cycles: 1,234 then, [\d,]+ now/);
});

test('a pin finds its event after the events are numbered and timed anew', () => {
  const files = [
    scratch('pins.s', readFileSync(ADD)),
    scratch('longer.s', readFileSync(ADD, 'utf8').replace('TILES = 8', 'TILES = 9')),
  ];
  const analyses = [
    { query: 'analyze', files: [0] },
    { query: 'analyze', analysis: 'later', files: [3], setup: { constants: 'simulator' } },
  ];
  const ask = (...requests) => query([...analyses, ...requests], { files }).slice(2);
  const [{ lanes, columns, kinds }] = ask({ query: 'timeline' });
  const lane = lanes.findLast(({ name }) => name === 'MTE3');
  const event = columns.kind.lastIndexOf(kinds.indexOf('work'), lane.first + lane.count - 1);
  const [pin] = ask({ query: 'pin', event });
  assert.equal(pin.occurrence, 7);
  const find = (changes, analysis) => ({ query: 'pin_find', analysis, event: { ...pin, ...changes } });
  const [same, later, nearest, gone] = ask(
    find(),
    find({}, 'later'),
    find({ address: '0xffff0' }),
    find({ lane: 'CUBE' }),
  );
  assert.deepEqual([same, gone], [{ event, is_exact: true }, { is_exact: false }]);
  assert.ok(later.is_exact && later.event !== event);
  const [again, moved] = ask(
    { query: 'pin', analysis: 'later', event: later.event },
    { query: 'pin', event: nearest.event },
  );
  assert.deepEqual({ ...again, time: pin.time }, pin);
  assert.deepEqual([nearest.is_exact, moved.time], [false, pin.time]);
});

test('reviews of format 1 still open, and their work is the same', async (t) => {
  const names = readdirSync(keptReview(''));
  assert.ok(names.length >= 5);
  for (const name of names)
    await t.test(name, () => {
      const text = readFileSync(keptReview(name), 'utf8');
      const { document } = unpack(text);
      assert.deepEqual(schemaErrors(document), []);
      assert.deepEqual(query([{ query: 'review_open', text }])[0].review, document);
      if (!document.main) return;
      const { run } = analyze([name.endsWith('.link') ? text : keptReview(name)]);
      for (const key of ['outcome', 'gm_read_bytes', 'gm_write_bytes', 'macs'])
        assert.equal(run[key], document.main.figures[key], key);
    });
});

test('what users stored with the first release opens on the command line too', () => {
  const released = (name) => join(root, 'engine/tests/released', name);
  const { files } = JSON.parse(readFileSync(released('expected.json'), 'utf8'));
  for (const [name, { subject }] of Object.entries(files))
    if (subject) assert.equal(analyze([released(name)]).subject.title, subject, name);
  assert.match(pipescope(['tiling', 'plan', released('plan.json')]).stdout, new RegExp(files['plan.json'].verdict));
});

test('the schema refuses what is no review', () => {
  for (const document of [{}, { model: '', comments: [{}] }, { model: '', view: { window: [1] } }])
    assert.notDeepEqual(schemaErrors(document), []);
});

test('real kernels give the same figures from their links', needsCorpus, async (t) => {
  const options = { builds: ['optimised'] };
  for (const row of realCases().filter(({ instructions }) => instructions < 1e6))
    await t.test(row.name, () => {
      const { args } = row;
      const made = share(args, options);
      if (row.name === 'llm4-add') assert.ok(made.length < 4000, `${made.length} characters`);
      // A link has no debug information, which tells the author's flags and barriers from the library's.
      const [shared, own] = [[scratch('real.pipescope', made)], args]
        .map((files) => analyze(files, options))
        .map((report) => ({ ...report, findings: report.findings.filter(({ rule }) => !/^needless-/.test(rule)) }));
      assert.deepEqual(figuresOf(shared), figuresOf(own));
    });
});
