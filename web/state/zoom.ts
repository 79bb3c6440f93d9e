// Events on demand, for a long launch. The zoom is part of the setup, so that links carry it. It stays there when
// the user goes back, which then needs no analysis.
import { batch, computed, signal } from '@preact/signals';
import type { Setup } from '../engine/types';
import { t } from '../lib/i18n';
import type { Span } from '../workspace/types';
import { report, select } from './analysis';
import { changeSetup } from './commands';
import { notify } from './notices';
import { selection, shownSchedules, timeWindow, viewState } from './view';

export const ZOOM = 'zoom';
const EVENTS_IN_VIEW = 400;

const windowBefore = viewState<readonly number[]>('zoom.back', []);

export const showsZoom = computed(() => !!report.value?.zoom && shownSchedules.value.includes(ZOOM));
/** What the track that takes another's place does first. */
export const nextTrackStep = signal<'focus' | 'reveal' | undefined>(undefined);

function showInstead(schedules: string[], window: Span | undefined): void {
  batch(() => {
    shownSchedules.value = schedules;
    timeWindow.value = window;
    nextTrackStep.value = 'focus';
  });
}

export async function zoomInto(zoom: NonNullable<Setup['zoom']>): Promise<void> {
  const before = showsZoom.peek() ? windowBefore.value : (timeWindow.peek() ?? []);
  if (!(await changeSetup({ zoom }))) return;
  const made = report.peek()?.zoom;
  if (!made) return notify(t('That block did not run.'), 'error');
  const length = (made.to - made.from) * Math.min(1, EVENTS_IN_VIEW / Math.max(1, made.events));
  batch(() => {
    windowBefore.value = before;
    select({});
    showInstead([ZOOM], [Math.floor(made.from - length / 20), Math.ceil(made.from + length * 1.05)]);
  });
}

export function leaveZoom(): void {
  const [from, to] = windowBefore.value;
  if (selection.peek().schedule === ZOOM) select({});
  showInstead([], to > from ? [from, to] : undefined);
}
