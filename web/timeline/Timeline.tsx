import type { JSX } from 'preact';
import type { TimelineProps } from './types';

export function Timeline({ children }: TimelineProps): JSX.Element {
  return <div class="toolbar">{children}</div>;
}
