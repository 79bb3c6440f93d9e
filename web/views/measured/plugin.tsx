import type { JSX } from 'preact';
import { type Plugin, type Report, Select, t, viewState } from '../../kit';
import { PIPES, shownTable as shown, takeBesideProfile } from './operators';
import { Pipes } from './Pipes';
import { ProfileTable } from './ProfileTable';
import { Summary } from './Summary';
import './measured.css';

const pickedCore = viewState('measured.core', '');

function MeasuredView({ report: { measured, subject } }: { report: Report }): JSX.Element | null {
  if (!measured) return null;
  const { cores, tables, largest_difference: largest } = measured;
  const named = (wanted?: string) => cores.find(({ name }) => name === wanted);
  const core = named(pickedCore.value) ?? named(largest?.core) ?? named(measured.slowest_core);
  const hasPipes = cores.some(({ pipes }) => pipes.length > 0) || measured.launch_groups !== undefined;
  const options = [
    ...(hasPipes
      ? [{ value: PIPES, label: largest ? t('Measured beside modelled') : t('Busy time of the pipes') }]
      : []),
    ...tables.map(({ title }, index) => ({ value: String(index), label: title })),
  ];
  const offered = (wanted: string) => options.find((option) => option.value === wanted);
  const { value } =
    offered(shown.value) ?? offered(String(tables.findIndex((table) => table.is_ranking))) ?? options[0];
  return (
    <div class="measured">
      <div class="toolbar">
        <Select label={t('Table to show')} value={value} options={options} onChange={(next) => (shown.value = next)} />
      </div>
      {value === PIPES ? (
        <Pipes measured={measured} core={core} onPick={(name) => (pickedCore.value = name)} />
      ) : (
        <ProfileTable key={`${subject.id} ${value} ${tables[Number(value)].file}`} index={Number(value)} />
      )}
    </div>
  );
}

// A task graph's profile has a time, and no tables.
const hasTables = (report: Report): boolean => Boolean(report.measured?.tables.length);

export default {
  tabs: [
    // A profile by itself opens on this tab; beside a kernel it follows the kernel's own.
    {
      id: 'measured',
      order: 5,
      title: () => t('Measured'),
      applies: (report) => hasTables(report) && !report.code,
      View: MeasuredView,
    },
    {
      id: 'measured',
      order: 50,
      title: () => t('Measured'),
      applies: (report) => hasTables(report) && !!report.code,
      View: MeasuredView,
    },
  ],
  verdict: [{ order: 20, applies: (report) => !!report.measured, View: Summary }],
  takeFiles: takeBesideProfile,
} satisfies Plugin;
