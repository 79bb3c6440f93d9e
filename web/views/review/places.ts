// The active document's comments, and where their pins are in it now.
import { computed, effect, signal } from '@preact/signals';
import { active, activeTab, analyses, BASELINE, findPin, formatCount, formatLane, type FoundPin } from '../../kit';
import { type Comment, type Pin, select, showError, shownSchedules, t, timeWindow } from '../../kit';

const NO_COMMENTS: readonly Comment[] = [];

export const comments = computed(() => active.value?.comments ?? NO_COMMENTS);
export const draft = computed(() => active.value?.draft ?? '');
export const reviewTitle = computed(() => active.value?.title ?? '');
export const foundPins = signal<ReadonlyMap<Pin, FoundPin>>(new Map());

export function followPins(): void {
  effect(() => {
    const pins = analyses.value.main ? comments.value.flatMap(({ pin }) => pin ?? []) : [];
    let isCurrent = true;
    Promise.all(pins.map(async (pin) => [pin, await findPin(pin)] as const)).then(
      (found) => isCurrent && (foundPins.value = new Map(found)),
      (error) => isCurrent && showError(error),
    );
    return () => void (isCurrent = false);
  });
}

export function describePin({ event, range, address }: Pin): string {
  if (range) return t('Cycles {from} to {to}', { from: formatCount(range[0]), to: formatCount(range[1]) });
  if (event) return `${event.label} · ${formatLane(event.core, event.lane)}`;
  return t('Instruction {address}', { address: address ?? '' });
}

export function goTo(pin: Pin): void {
  const found = foundPins.peek().get(pin);
  if (!found) return;
  const { analysis, schedule, range, event } = pin;
  if (analysis === BASELINE) activeTab.value = 'compare';
  else if (!event && !range) activeTab.value = 'code';
  else if (
    !analysis &&
    !shownSchedules.peek().includes(schedule ?? '') &&
    (schedule || shownSchedules.peek().length === 1)
  )
    shownSchedules.value = schedule ? [schedule] : [];
  const window = timeWindow.peek();
  if (range && window && (range[1] < window[0] || range[0] > window[1])) {
    const margin = (range[1] - range[0]) / 2;
    timeWindow.value = [range[0] - margin, range[1] + margin];
  }
  select(found.selection);
}
