import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFloat, readNumber, readNumberList } from '../lib/typed-number.ts';

const I64 = { min: -(2n ** 63n), max: 2n ** 63n - 1n };
const REAL = { min: -1e6, max: 1e6, step: 'any' };

test('a number is read as people write it', () => {
  const forms = [
    '16384',
    '16,384',
    '16 384',
    '16\u202f384',
    '16_384',
    "16'384",
    '１６，３８４',
    ' +16384\u200b',
    '016384',
  ];
  for (const text of [...forms, '0x4000', '0X40_00', '０ｘ４０００', '16384.0', '16,384.0', '1.6384e4'])
    for (const range of [I64, REAL]) assert.deepEqual(readNumber(text, range), { value: '16384' }, text);
  for (const text of ['-5', '−5', '－５', '- 5', '-0x5']) assert.equal(readNumber(text, I64).value, '-5', text);
  for (const text of ['1.5', '１。５', '1.500', '15e-1']) assert.equal(readNumber(text, REAL).value, '1.5', text);
  assert.equal(readNumber('-0', { min: 0, max: 1 }).value, '0');
});

test('both ends of a range are taken, exactly, and nothing past them', () => {
  assert.equal(readNumber('9,223,372,036,854,775,807', I64).value, '9223372036854775807');
  assert.equal(readNumber('-0x8000000000000000', I64).value, '-9223372036854775808');
  for (const text of ['9223372036854775808', '-9223372036854775809', '9.007199254740993e15'])
    assert.ok(readNumber(text, I64).refusal, text);
  assert.equal(readNumber('0', { min: 1, max: 65535 }).refusal, 'This must be a whole number from 1 to 65,535.');
  assert.equal(readNumber('1e999', REAL).refusal, 'This must be a number from -1,000,000 to 1,000,000.');
});

test('what is half typed, or no number, is refused', () => {
  for (const text of ['16,', '0x', '-', '1e', '.', 'abc', '1 5', '1,234 567', '10²', '4k', '--1', '1.5', '1..2', 'inf'])
    assert.match(readNumber(text, I64).refusal, /must be a whole number/, text);
});

test('where a mark may be a decimal point or a grouping, both readings are named', () => {
  for (const range of [I64, REAL]) {
    assert.match(readNumber('1,5', range).refusal, /^1,5 could mean 1\.5 or 15\./);
    assert.match(readNumber('0,500', range).refusal, /could mean 0\.5 or 500\./);
    assert.match(readNumber('-1,5', range).refusal, /^-1,5 could mean -1\.5 or -15\./);
  }
  assert.match(readNumber('4.000', I64).refusal, /could mean 4 or 4000\./);
});

test('a float may be infinite by name, but not by overflow, and is not given as bits', () => {
  assert.deepEqual(
    ['-INF', 'nan', '1e-5'].map((text) => readFloat(text, 3.4e38).value),
    ['-inf', 'nan', '0.00001'],
  );
  assert.equal(readFloat('1e39', 3.4e38).refusal, 'This must be a number from -3.4e+38 to 3.4e+38.');
  assert.match(readFloat('0x3f800000', 3.4e38).refusal, /a number or its bits/);
});

test("a sweep's commas group or separate, as the rest of it shows", () => {
  for (const text of ['1,2,4', '128,256,512', '64, 128', '32,64,128', '1..48', '512,1024', '0.5,100'])
    assert.equal(readNumberList(text).value, text);
  const grouped = {
    '1,024': '1024',
    '8,192, 16,384': '8192, 16384',
    '1,024..16,384x2': '1024..16384x2',
    '4_096;１６，３８４': '4096;16384',
    '１、２': '1, 2',
  };
  for (const [text, value] of Object.entries(grouped)) assert.equal(readNumberList(text).value, value);
  assert.match(readNumberList('16,384').refusal, /Type 16384 or 16, 384\./);
  assert.match(readNumberList('1..16,384').refusal, /Type 1\.\.16384 or 1\.\.16, 384\./);
});
