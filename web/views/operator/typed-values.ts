// Attributes and a tensor's contents as people type them. A reading's value is the text that its box then shows.
import { plainText, type Reading, readNumber, t } from '../../kit';
import type { AttributeValue } from './types';

type Reader = (typed: string) => Reading;

const INT64 = { min: -(2n ** 63n), max: 2n ** 63n - 1n };
const MAX_FLOAT32 = 3.4028235e38;
const BRACKETED = /^[[({](.*)[\])}]$/s;
const QUOTED = /^(["'])(.*)\1$/s;
const TRUTHS = new Map([
  ['true', 'true'],
  ['1', 'true'],
  ['false', 'false'],
  ['0', 'false'],
]);

const readInteger: Reader = (typed) => readNumber(typed, INT64);
const readReal: Reader = (typed) => readNumber(typed, { min: -MAX_FLOAT32, max: MAX_FLOAT32, step: 'any' });
const unquoted = (typed: string): string => QUOTED.exec(typed.trim())?.[2] ?? typed.trim();
const readString: Reader = (typed) => ({ value: JSON.stringify(unquoted(typed)) });

function readTruth(typed: string): Reading {
  const value = TRUTHS.get(plainText(typed));
  return value ? { value } : { refusal: t('This must be true or false.') };
}

const insideBrackets = (text: string): string => BRACKETED.exec(text.trim())?.[1] ?? text;

function joined(readings: Reading[]): Reading {
  return readings.find(({ refusal }) => refusal) ?? { value: `[${readings.map(({ value }) => value).join(', ')}]` };
}

// In a list every comma separates, so 1,000 would be read as a 1 and a 0.
function readList(typed: string, readItem: Reader): Reading {
  const text = insideBrackets(plainText(typed.replaceAll('、', ',')));
  if (/\d,0\d/.test(text)) return { refusal: t('Commas separate the items of a list. Type numbers with no grouping.') };
  return joined((text.match(/[^,;\s]+/g) ?? []).map(readItem));
}

function readStrings(typed: string): Reading {
  const items = insideBrackets(typed).match(/"[^"]*"|'[^']*'|[^,，\s][^,，]*/g) ?? [];
  return joined(items.map(readString));
}

function readLists(typed: string): Reading {
  const text = plainText(typed);
  const inner = /^[[(] ?([[(].*)?[\])]$/.test(text) ? insideBrackets(text) : text;
  const list = /[[(][^[\]()]*[\])]/g;
  if (/[^,\s]/.test(inner.replace(list, ''))) return { refusal: t('Type a list of lists as [[1, 2], [3]].') };
  return joined((inner.match(list) ?? []).map((item) => readList(item, readInteger)));
}

/** By the vendor's name of an attribute's type. */
export const READERS: Readonly<Record<string, Reader | undefined>> = {
  int: readInteger,
  float: readReal,
  str: readString,
  listInt: (typed) => readList(typed, readInteger),
  listFloat: (typed) => readList(typed, readReal),
  listBool: (typed) => readList(typed, readTruth),
  listStr: readStrings,
  listListInt: readLists,
};

export function readContents(typed: string, dtype = ''): Reading {
  const readItem: Reader = /int|bool/.test(dtype) ? readInteger : readReal;
  return readList(typed, readItem);
}

/** Of a reading. A whole number that a double would round stays a string, which the engine reads too. */
export function valueOf(reading: string, type: string): AttributeValue {
  return JSON.parse(/int/i.test(type) ? reading.replace(/-?\d{16,}/g, '"$&"') : reading) as AttributeValue;
}

export function textOf(value: AttributeValue | undefined, type: string): string {
  if (Array.isArray(value)) return `[${value.map((item) => textOf(item, type)).join(', ')}]`;
  return value !== undefined && /str/i.test(type) ? JSON.stringify(value) : String(value ?? '');
}
