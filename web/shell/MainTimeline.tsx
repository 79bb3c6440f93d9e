import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import type { Report } from '../engine/types';
import { t } from '../lib/i18n';
import { cursor, shownSchedules, timeWindow } from '../state/view';
import { Timeline } from '../timeline/Timeline';
import type { Track } from '../timeline/types';
import { Select } from '../ui/controls';
import { Outlet } from './Outlet';
import { applying, partsOf } from './plugins';

/** A further track under the main timeline's own, on the same axis: a what-if, or the other side of a comparison. */
export const besideTrack = signal<(Track & { mainTitle?: string; mainSchedule?: string }) | undefined>(undefined);

function ScheduleChoice({ report: { schedules }, shown }: { report: Report; shown: string[] }): JSX.Element {
  const [first, ...others] = schedules;
  const choices = [
    ...schedules.map(({ id, title }) => ({ ids: [id], label: title })),
    ...others.map(({ id, title }) => ({
      ids: [first.id, id],
      label: t('{first} and {second}', { first: first.title, second: title }),
    })),
  ];
  return (
    <Select
      label={t('Timeline to show')}
      value={JSON.stringify(shown)}
      options={choices.map(({ ids, label }) => ({ value: JSON.stringify(ids), label }))}
      onChange={(ids) => (shownSchedules.value = JSON.parse(ids) as string[])}
    />
  );
}

export function MainTimeline({ report }: { report: Report }): JSX.Element {
  const chosen = shownSchedules.value.filter((id) => report.schedules.some((schedule) => schedule.id === id));
  const usual = report.schedules.find(({ id }) => id === besideTrack.value?.mainSchedule) ?? report.schedules[0];
  const shown = chosen.length > 0 ? chosen : [usual.id];
  const tracks: Track[] = shown.map((schedule, index) => ({
    schedule,
    title: index === 0 ? besideTrack.value?.mainTitle : undefined,
  }));
  if (besideTrack.value) tracks.push(besideTrack.value);
  return (
    <Timeline tracks={tracks} window={timeWindow} cursor={cursor} takesPageKeys>
      {report.schedules.length > 1 && <ScheduleChoice report={report} shown={shown} />}
      <Outlet parts={applying(partsOf('timelineTools'), report)} props={{ report }} />
    </Timeline>
  );
}
