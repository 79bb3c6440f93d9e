// Saves a timeline for other programs.
import type { JSX } from 'preact';
import { Button, download, engine, fileStem, pictureOf, type Plugin, Popover, report, route } from '../../kit';
import { notify, type ScheduleSummary, showError, t } from '../../kit';

const FORMATS = {
  trace: { ending: 'trace.json', type: 'application/json' },
  csv: { ending: 'csv', type: 'text/csv' },
};

async function save(title: string, schedule: ScheduleSummary, format: keyof typeof FORMATS): Promise<void> {
  const request = { query: 'export_timeline', schedule: schedule.id, format };
  const { blob, notes } = await engine.request<{ blob: Blob; notes: string[] }>(request, { asBlob: true });
  download(`${fileStem(title)}.${schedule.id}.${FORMATS[format].ending}`, blob, FORMATS[format].type);
  if (notes.length > 0) notify(notes.join('\n'), 'warning');
}

async function savePicture(title: string): Promise<void> {
  const parts = [...document.querySelectorAll('.timeline-head, .timeline-track')];
  const timeline = parts[0].parentElement;
  download(
    `${fileStem(title)}.png`,
    await pictureOf(parts.filter((part) => part.parentElement === timeline)),
    'image/png',
  );
}

function ExportAction(): JSX.Element | null {
  const open = report.value;
  if (!open || open.schedules.length === 0 || route.value !== '') return null;
  const choices = (close: () => void): JSX.Element => {
    const saver = (schedule: ScheduleSummary, format: keyof typeof FORMATS) => (): void => {
      close();
      save(open.subject.title, schedule, format).catch(showError);
    };
    return (
      <div class="stack">
        <h2>{t('Export a timeline')}</h2>
        {open.schedules.map((schedule) => (
          <div key={schedule.id} class="row" role="group" aria-label={schedule.title}>
            <span class="grow clip">{schedule.title}</span>
            <Button onClick={saver(schedule, 'trace')}>{t('Chrome trace')}</Button>
            <Button onClick={saver(schedule, 'csv')}>{t('CSV')}</Button>
          </div>
        ))}
        <div class="row">
          <span class="grow clip">{t('The timeline as it is shown')}</span>
          <Button onClick={() => savePicture(open.subject.title).then(close, showError)}>{t('PNG')}</Button>
        </div>
        <p class="small muted">
          {t('Perfetto, MindStudio Insight and Pipescope open a Chrome trace. CSV has a row for each event.')}
        </p>
      </div>
    );
  };
  return (
    <Popover title={t('Export a timeline')} button={{ kind: 'quiet', icon: 'download', children: t('Export') }}>
      {choices}
    </Popover>
  );
}

export default { actions: [{ order: 60, View: ExportAction }] } satisfies Plugin;
