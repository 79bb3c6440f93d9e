import type { JSX } from 'preact';
import { Button, changeSetup, Field, NumberInput, plainOptions, type Report, type Scheduler, Select } from '../../kit';
import { RANGES, setup, t, type Tasks, type TimeSourceName, useChips } from '../../kit';

function SchedulerFields({ scheduler }: { scheduler: Scheduler }): JSX.Element {
  const fields: [keyof Scheduler, string][] = [
    ['poll_cycles', t('Polling a core')],
    ['edge_cycles', t('Resolving an edge')],
    ['dispatch_cycles', t('Dispatching a task')],
    ['setup_cycles', t('Setting up')],
    ['count', t('Scheduler CPUs')],
  ];
  const chosen = setup.value.scheduler;
  return (
    <>
      <h3>{t('Scheduler overhead, in cycles')}</h3>
      <div class="tasks-fields">
        {fields.map(([key, label]) => (
          <Field key={key} label={label}>
            <NumberInput
              label={label}
              value={scheduler[key]}
              {...(key === 'count' ? RANGES.schedulers : RANGES.overheadCycles)}
              onChange={(value) => changeSetup({ scheduler: { ...scheduler, [key]: value } })}
            />
          </Field>
        ))}
      </div>
      <div class="row wrap">
        <Button disabled={chosen === 'none'} onClick={() => changeSetup({ scheduler: 'none' })}>
          {t('No overhead')}
        </Button>
        <Button disabled={!chosen} onClick={() => changeSetup({ scheduler: undefined })}>
          {t('As in PyPTO’s simulator')}
        </Button>
      </div>
    </>
  );
}

function MachineFields({ tasks: { settings, time_sources: sources = [] } }: { tasks: Tasks }): JSX.Element {
  const options = sources
    .filter(({ selectable }) => selectable)
    .map(({ name, words }) => ({ value: name as TimeSourceName, label: words }));
  const preferred = options.find(({ value }) => value === settings.time_source) ?? options[0];
  return (
    <>
      <div class="tasks-fields">
        <Field label={t('Cube cores')}>
          <NumberInput
            label={t('Cube cores')}
            value={settings.cube_cores}
            {...RANGES.taskCores}
            onChange={(count) => changeSetup({ cube_cores: count })}
          />
        </Field>
        <Field label={t('Vector cores')}>
          <NumberInput
            label={t('Vector cores')}
            value={settings.vector_cores}
            {...RANGES.taskCores}
            onChange={(count) => changeSetup({ vector_cores: count })}
          />
        </Field>
      </div>
      {options.length > 1 && (
        <Field label={t('Take task times from')}>
          <Select
            label={t('Take task times from')}
            value={preferred.value}
            options={options}
            onChange={(source) => changeSetup({ time_source: source })}
          />
        </Field>
      )}
      <SchedulerFields scheduler={settings.scheduler} />
    </>
  );
}

export function Settings({ report: { tasks } }: { report: Report }): JSX.Element | null {
  const chips = useChips();
  if (!tasks) return null;
  const names = chips?.map(({ name }) => name) ?? [tasks.settings.chip];
  return (
    <div class="stack">
      <Field label={t('Chip')} hint={t('Tile-op model: {architecture}', { architecture: tasks.architecture })}>
        <Select
          label={t('Chip')}
          value={tasks.settings.chip}
          options={plainOptions(names)}
          onChange={(chip) => changeSetup({ chip, cube_cores: undefined, vector_cores: undefined })}
        />
      </Field>
      {tasks.cycles_without_overhead !== undefined && <MachineFields tasks={tasks} />}
    </div>
  );
}
