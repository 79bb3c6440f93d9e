import assert from 'node:assert/strict';
import { test } from 'node:test';
import { formatBytes, formatCycles, formatDuration, formatLarge } from '../lib/format.ts';
import { formatMicroseconds, formatPercent } from '../lib/format.ts';
import { catalogue, t } from '../lib/i18n.ts';

test('figures are written for people', () => {
  assert.deepEqual([0, 1023, 1536, 6 * 2 ** 30].map(formatBytes), ['0 B', '1,023 B', '1.5 KiB', '6 GiB']);
  assert.deepEqual([0.85, 12.44, 3210, 2e6].map(formatMicroseconds), ['850 ns', '12.4 µs', '3.21 ms', '2 s']);
  assert.deepEqual([1, 2.5, 12345.6].map(formatCycles), ['1 cycle', '2.5 cycles', '12,346 cycles']);
  assert.deepEqual([0.025, 0.253].map(formatPercent), ['2.5%', '25%']);
  assert.deepEqual([0, 65536, 2 ** 21, 2 ** 36, 2e15].map(formatLarge), ['0', '65,536', '2.1M', '68.7G', '2,000T']);
  assert.equal(formatDuration(1800, 1800), '1,800 cycles · 1 µs');
  assert.equal(formatDuration(1800), '1,800 cycles');
});

test('a translation may reorder its values, which are not themselves expanded', () => {
  catalogue.value = { '{a} before {b}': '{b} after {a}' };
  assert.equal(t('{a} before {b}', { a: '{b}', b: '$&' }), '$& after {b}');
  assert.equal(t('constructor'), 'constructor');
});
