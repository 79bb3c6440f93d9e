// Text for people. The English wording is the key into a language's catalogue, so give `t` a literal.
import { signal } from '@preact/signals';

/** Translations by English wording. Whatever called `t` while rendering is drawn again when this changes. */
export const catalogue = signal<Readonly<Record<string, string>>>({});

export function t(english: string, values: Record<string, string | number> = {}): string {
  const wording = Object.hasOwn(catalogue.value, english) ? catalogue.value[english] : english;
  return wording.replace(/\{(\w+)\}/g, (place, name: string) => String(values[name] ?? place));
}
