import { signal } from '@preact/signals';

export type Language = 'en' | 'zh';

/** The language that the page is read in. It starts as the browser's. */
export const language = signal<Language>(/^zh\b/i.test(navigator.language) ? 'zh' : 'en');
