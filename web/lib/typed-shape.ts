// Shapes as people type them. engine/tensor/typed_shape.c reads the same forms.
import { t } from './i18n';
import { plainText, type Reading } from './typed-number';

const MAX_DIMENSIONS = 12;
const BRACKETED = /^(?:torch\.size\(\[(.*)\]\)|\[(.*)\]|\((.*)\)|\{(.*)\})$/;
const GROUPED_NUMBER = /(?<!\d)[1-9]\d{0,2}(,\d{3})+(?!\d)/;
const TIMES = /[x×*]/;

/** "8x2048" */
export function shapeText(shape: readonly number[]): string {
  if (!shape.length) return '[]';
  return shape[0] === 0 && shape.length > 1 ? `[${shape.join(', ')}]` : shape.join('x');
}

// Commas separate in [16,384] and in 4,128,2048. They may group if they are the whole text, or if sizes are
// separated in another way.
function ambiguityOf(text: string): string | undefined {
  if (/\b0x/.test(text))
    return t(
      '0x could start a hexadecimal number or an empty shape. Type sizes in decimal, and an empty shape as [0, 8].',
    );
  const [number] = GROUPED_NUMBER.exec(text) ?? [];
  const hasSpacedCommas = text.includes(', ');
  if (!number || (number !== text && !hasSpacedCommas && !TIMES.test(text) && !/,0\d/.test(number))) return undefined;
  return t('{text} could be one size or several. Type {one} or {several}.', {
    text: number,
    one: number.replaceAll(',', ''),
    several: number.replaceAll(',', hasSpacedCommas ? ', ' : 'x'),
  });
}

function sizesOf(text: string): string[] {
  const inBrackets = BRACKETED.exec(text)
    ?.slice(1)
    .find((inside) => inside !== undefined);
  if (inBrackets?.trim() === '') return ['1'];
  const list = inBrackets?.replace(/, ?$/, '') ?? text;
  return list.split(list.includes(',') ? ',' : TIMES).map((size) => size.trim());
}

/** Reads 8x2048, 8*2048, [8, 2048], (8, 2048), torch.Size([8, 2048]) and 8, 2048. Gives it as `shapeText` does. */
export function readShape(typed: string): Reading {
  const text = plainText(typed);
  const ambiguity = ambiguityOf(text);
  if (ambiguity) return { refusal: ambiguity };
  const sizes = sizesOf(text);
  if (!sizes.every((size) => /^\d+$/.test(size) && Number.isSafeInteger(Number(size))))
    return { refusal: t('Type a shape as 8x2048 or [8, 2048], in whole numbers from 0.') };
  if (sizes.length > MAX_DIMENSIONS)
    return { refusal: t('A shape may have {count} dimensions at most.', { count: MAX_DIMENSIONS }) };
  return { value: shapeText(sizes.map(Number)) };
}

/** Of a value that `readShape` gave. */
export function shapeOf(value: string): number[] {
  return sizesOf(value).map(Number);
}
