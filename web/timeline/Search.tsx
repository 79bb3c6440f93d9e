import type { JSX } from 'preact';
import { formatCount } from '../lib/format';
import { t } from '../lib/i18n';
import { SearchInput } from '../ui/inputs';
import type { Controller } from './controller';
import { type LoadedTrack, selectedEvent, selectIn } from './tracks';

/** The match that follows the selected event in time, or precedes it if `direction` is -1. It wraps round. */
function nextMatch(track: LoadedTrack, matches: readonly number[], direction: number): number {
  const { start } = track.events;
  const current = selectedEvent(track);
  const precedes = (a: number, b: number): boolean => direction * (start[a] - start[b] || a - b) < 0;
  const later = matches.filter((event) => current === undefined || precedes(current, event));
  return (later.length > 0 ? later : matches).reduce((best, event) => (precedes(event, best) ? event : best));
}

export function Search({ controller }: { controller: Controller }): JSX.Element {
  const found = [...controller.found.value].filter(([, matches]) => matches.length > 0);
  const count = found.reduce((sum, [, matches]) => sum + matches.length, 0);
  const onKeyDown = ({ key, shiftKey }: KeyboardEvent): void => {
    if (key === 'Escape') controller.query.value = '';
    if (key !== 'Enter' || count === 0) return;
    const [track, matches] = found.find(([other]) => other === controller.activeTrack) ?? found[0];
    selectIn(track, { event: nextMatch(track, matches, shiftKey ? -1 : 1) });
  };
  return (
    <>
      <span class="muted" role="status">
        {controller.query.value.trim() && t('{count} found', { count: formatCount(count) })}
      </span>
      <SearchInput
        class="timeline-search"
        label={t('Find events')}
        title={t('By name or address. Enter goes to the next.')}
        value={controller.query.value}
        onChange={(query) => (controller.query.value = query)}
        onKeyDown={onKeyDown}
      />
    </>
  );
}
