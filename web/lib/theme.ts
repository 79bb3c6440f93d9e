import { computed, effect, signal } from '@preact/signals';
import { withStorage } from './storage';

const KEY = 'pipescope.theme';
const systemQuery = matchMedia('(prefers-color-scheme: dark)');
const systemIsDark = signal(systemQuery.matches);
systemQuery.addEventListener('change', () => (systemIsDark.value = systemQuery.matches));

const choice = signal(withStorage((storage) => storage.getItem(KEY)));

export const isDark = computed(() => (choice.value ? choice.value === 'dark' : systemIsDark.value));

effect(() => {
  document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light';
});

export function toggleTheme(): void {
  const theme = isDark.value ? 'light' : 'dark';
  choice.value = theme;
  withStorage((storage) => storage.setItem(KEY, theme));
}

const tokens = computed(() => ({ isDark: isDark.value, values: new Map<string, string>() }));

/** A design token's present value, for canvases and exports: token('--text'). */
export function token(name: string): string {
  const { values } = tokens.value;
  const value = values.get(name) ?? getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  values.set(name, value);
  return value;
}
