import type { JSX } from 'preact';

const PATHS = {
  back: 'M10 3 5 8l5 5',
  forward: 'm6 3 5 5-5 5',
  down: 'm4 6 4 4 4-4',
  up: 'm4 10 4-4 4 4',
  close: 'm4 4 8 8m0-8-8 8',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  fit: 'M2 3v10M14 3v10M4.5 8h7M6 6 4.5 8 6 10m4-4 1.5 2-1.5 2',
  check: 'm3 8.5 3.5 3.5L13 4.5',
  file: 'M4 2h5l3 3v9H4zM9 2v3h3',
  folder: 'M2 3.5h4L7.5 5H14v7.5H2z',
  download: 'M8 2v8M5 7l3 3 3-3M3 13h10',
  upload: 'M8 10V2M5 5l3-3 3 3M3 10v3h10v-3',
  link: 'm6.5 9.5 3-3M7 4.5l1-1a3 3 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3 3 0 0 1 3.5 8l1-1',
  comment: 'M2.5 3h11v8H7l-3 2.5V11H2.5z',
  chart: 'M2.5 2.5v11h11M5 10.5l2.5-4 2.5 2 3-5',
  undo: 'M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7',
  edit: 'm3 13 .6-3L11 2.6 13.4 5 6 12.4zM9.5 4l2.5 2.5',
  play: 'M5 3v10l8-5z',
  pause: 'M5.5 3v10m5-10v10',
  info: 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8M8 7.5V11M8 5v.1',
  warning: 'M8 2 1.5 13.5h13zM8 6.5v3m0 2v.1',
  keyboard: 'M1.5 4h13v8h-13zM5 9.5h6M4 6.5h.1m2.6 0h.1m2.5 0h.1m2.5 0h.1',
  theme: 'M13.5 9.5a5.8 5.8 0 1 1-7-7 4.8 4.8 0 0 0 7 7',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, size = 15 }: { name: IconName; size?: number }): JSX.Element {
  return (
    <svg class="icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
