// The answers to `element_trail` and `event_values` (docs/values.md).
import type { Numbers, Report, Trail } from '../../kit';

export type Check = NonNullable<Report['values']>['expected'][number];

export interface TrailAnswer extends Omit<Trail, 'sentence'> {
  place?: string;
  value?: string;
  /** Only if it is wrong. */
  expected?: string;
}

export interface EventValues {
  pipe?: string;
  instruction?: string;
  read: Numbers[];
  written: Numbers[];
}

export interface EventsAnswer {
  is_example: boolean;
  events: EventValues[];
}
