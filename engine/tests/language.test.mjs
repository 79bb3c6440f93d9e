import assert from 'node:assert/strict';
import { test } from 'node:test';
import { engineWording, pageWording, problemsOf } from '../../wasm-build/wording.mjs';
import { query } from './support/pipescope.mjs';

test('every message of the engine and the page is translated, with the same values', () => {
  for (const wording of [engineWording(), pageWording()]) {
    assert.ok(wording.used.size > 300);
    assert.deepEqual(problemsOf(wording), []);
  }
});

test('a missing entry, a swapped value and an unused entry are each noticed', () => {
  const kinds = (...pairs) =>
    problemsOf({ ...engineWording(), used: new Map([['"%s has %u"', 'a.c']]), catalogue: new Map(pairs) }).map(
      ({ kind }) => kind,
    );
  assert.deepEqual(kinds(['"%s has %u"', '"%2$u 属于 %1$s"']), []);
  assert.deepEqual(kinds(['"%s has %u"', '"%u 属于 %s"']), ['other values than the English']);
  assert.deepEqual(kinds(['"gone"', '"无"']), ['missing', 'unused']);
});

test('findings and errors follow the language, and figures do not', () => {
  const asked = [{ query: 'analyze' }, { query: 'analyze', setup: { chip: 'none' } }];
  const [english, , , chinese, refusal, , again] = query(
    [...asked, { query: 'language', language: 'zh-CN' }, ...asked, { query: 'language', language: 'en' }, asked[0]],
    { files: ['samples/add-single.s'] },
  );
  assert.equal(chinese.run.cycles, english.run.cycles);
  for (const text of [chinese.findings[0].message, chinese.run.bound.sentence, refusal.error])
    assert.match(text, /\p{Script=Han}/u);
  assert.deepEqual(again, english);
});

test('an event pinned in one language is found in the other', () => {
  const ask = (language, requests) =>
    query([{ query: 'language', language }, { query: 'analyze' }, ...requests], {
      files: ['samples/add-single.s'],
    }).slice(2);
  const [{ columns }] = ask('en', [{ query: 'timeline' }]);
  const events = [...columns.kind.keys()];
  for (const [writer, reader] of [
    ['zh', 'en'],
    ['en', 'zh'],
  ]) {
    const pins = ask(
      writer,
      events.map((event) => ({ query: 'pin', event })),
    );
    assert.ok(pins.some(({ address }) => !address));
    const found = ask(
      reader,
      pins.map((event) => ({ query: 'pin_find', event })),
    );
    assert.deepEqual(
      found,
      events.map((event) => ({ event, is_exact: true })),
    );
  }
});

test('the answer names the language that was chosen', () => {
  const answers = query(['ZH-cn', 'en-GB'].map((language) => ({ query: 'language', language })));
  assert.deepEqual(answers, [{ language: 'zh' }, { language: 'en' }]);
});
