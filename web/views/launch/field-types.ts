// What may be typed for a field, and for a sweep of one.
import { RANGES, type Reading, readFloat, readNumber, readNumberList } from '../../kit';
import type { LaunchField } from './types';

const MAX_F32 = 3.4028235e38;

export function readField(text: string, { type, type_guessed: isGuessed }: LaunchField): Reading {
  if (type.startsWith('f')) return readFloat(text, type === 'f32' ? MAX_F32 : Number.MAX_VALUE);
  const half = 1n << (BigInt(type.slice(1)) - 1n);
  if (type.startsWith('i')) return readNumber(text, { min: -half, max: half - 1n });
  // Code shows how wide a field is, but not whether it has a sign.
  return readNumber(text, { min: isGuessed ? -half : 0n, max: 2n * half - 1n });
}

/** Each single value must be one that the field's own box takes. With no field, they count blocks. */
export function readSweep(text: string, field: LaunchField | undefined): Reading {
  const list = readNumberList(text);
  const singles = list.value?.split(/[,; ]+/).filter((item) => item && !item.includes('..')) ?? [];
  for (const single of singles) {
    const { refusal } = field ? readField(single, field) : readNumber(single, RANGES.blocks);
    if (refusal) return { refusal: `${single}: ${refusal}` };
  }
  return list;
}
