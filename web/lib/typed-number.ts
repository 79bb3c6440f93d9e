// Numbers as people type them. Commas group thousands, as they do in both of the page's languages.
import { t } from './i18n';

/** As on an <input>: whole numbers, unless `step` is "any". */
export interface NumberRange {
  min: number | bigint;
  max: number | bigint;
  step?: 'any';
}

/** What was meant, in the form that the engine reads, or why that cannot be told. */
export type Reading = { value: string; refusal?: undefined } | { value?: undefined; refusal: string };

const HEXADECIMAL = /^0x[\da-f]+([ _][\da-f]+)*$/;
const DECIMAL = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/;
const GROUPED_START = /^[1-9]\d{0,2}([, '])\d{3}(\1\d{3})*(?=$|\.)/;
const DECIMAL_COMMA = /^\d+,\d+$/;
const THOUSANDS_POINT = /^[1-9]\d{0,2}(\.\d{3})+$/;
const GROUPED_IN_LIST = /(?<![\w,]|\d\.)[1-9]\d{0,2}(,\d{3})+(?!,?\d)/g;

/** Undoes what input methods and word processors put in place of ASCII. */
export function plainText(typed: string): string {
  return typed
    .replace(/[\uff01-\uff5e]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(/[\u2212\u2013]/g, '-')
    .replaceAll('。', '.')
    .replaceAll('’', "'")
    .replace(/\p{Format}/gu, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\d)_(?=\d)/g, '')
    .trim()
    .toLowerCase();
}

// Whole numbers are exact to any size.
function magnitudeOf(text: string): number | bigint | undefined {
  if (HEXADECIMAL.test(text)) return BigInt(text.replace(/[ _]/g, ''));
  const ungrouped = text.replace(GROUPED_START, (start) => start.replace(/\D/g, ''));
  if (/^\d+$/.test(ungrouped)) return BigInt(ungrouped);
  return DECIMAL.test(ungrouped) ? Number(ungrouped) : undefined;
}

function ambiguityOf(sign: string, text: string, isWhole: boolean): string | undefined {
  const hasOddComma = DECIMAL_COMMA.test(text) && !GROUPED_START.test(text);
  if (!hasOddComma && !(isWhole && THOUSANDS_POINT.test(text))) return undefined;
  const [whole, fraction] = [text.replace(/\D/g, ''), Number(text.replace(',', '.'))];
  if (isNaN(fraction)) return undefined;
  return t('{text} could mean {fraction} or {whole}. Type the one that you mean, with no grouping.', {
    text: sign + text,
    fraction: sign + fraction,
    whole: sign + BigInt(whole),
  });
}

function rangeRefusal({ min, max, step }: NumberRange): string {
  const shown = (bound: number | bigint): string =>
    typeof bound === 'bigint' || Number.isSafeInteger(bound) ? bound.toLocaleString('en-US') : bound.toPrecision(2);
  const bounds = { min: shown(min), max: shown(max) };
  return step
    ? t('This must be a number from {min} to {max}.', bounds)
    : t('This must be a whole number from {min} to {max}.', bounds);
}

/** Gives it in decimal. */
export function readNumber(typed: string, range: NumberRange): Reading {
  const [, sign, digits] = /^([-+]?) ?(.*)$/.exec(plainText(typed))!;
  const isWhole = !range.step;
  const ambiguity = ambiguityOf(sign, digits, isWhole);
  if (ambiguity) return { refusal: ambiguity };
  const magnitude = magnitudeOf(digits);
  if (magnitude === undefined) return { refusal: rangeRefusal(range) };
  const value = sign === '-' ? -magnitude : magnitude;
  const isExact = typeof value === 'bigint' || !isWhole || Number.isSafeInteger(value);
  return isExact && value >= range.min && value <= range.max
    ? { value: String(value) }
    : { refusal: rangeRefusal(range) };
}

/** For a floating-point value in memory, which may also be no finite number. */
export function readFloat(typed: string, max: number): Reading {
  const text = plainText(typed);
  if (/^[-+]?(inf|infinity|nan)$/.test(text)) return { value: text };
  if (/^[-+]?0x/.test(text))
    return { refusal: t('{text} could mean a number or its bits. Type it in decimal.', { text }) };
  return readNumber(text, { min: -max, max, step: 'any' });
}

/** The values and ranges of a sweep, with no comma left that groups thousands. The engine reads the rest. */
export function readNumberList(typed: string): Reading {
  const text = plainText(typed.replaceAll('、', ', '));
  const ungrouped = text.replace(GROUPED_IN_LIST, (number) => number.replaceAll(',', ''));
  const commasSeparate = ungrouped === text || /\d,\d/.test(ungrouped);
  if (commasSeparate) return { value: text };
  // No value starts with 0, and who separates values otherwise has no use for a bare comma.
  if (/,0|[ ;]/.test(text)) return { value: ungrouped };
  // One value would be no sweep, so 128,256,512 is three.
  if (/^\d+(,\d+){2,}$/.test(text)) return { value: text };
  return {
    refusal: t('The comma in {text} could group or separate. Type {grouped} or {separate}.', {
      text,
      grouped: ungrouped,
      separate: text.replaceAll(',', ', '),
    }),
  };
}
