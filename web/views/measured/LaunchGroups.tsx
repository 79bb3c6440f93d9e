// One operator's launches, grouped by the work that they did. A click shows that group's median launch.
import type { JSX } from 'preact';
import { type Column, formatCount, formatMicroseconds, type LaunchGroup, type Measured } from '../../kit';
import { t, Table } from '../../kit';
import { pickGroup } from './operators';

function tensors(text?: string): JSX.Element {
  return (
    <div class="clip mono measured-tensors" title={text}>
      {text ?? '–'}
    </div>
  );
}

function columnsFor(groups: LaunchGroup[]): Column<LaunchGroup>[] {
  const time = (title: string, microseconds: (group: LaunchGroup) => number): Column<LaunchGroup> => ({
    title,
    numeric: true,
    cell: (group) => formatMicroseconds(microseconds(group)),
  });
  const hasSeveralNames = groups.some(({ name }) => name !== groups[0].name);
  return [
    ...(hasSeveralNames ? [{ title: t('Operator'), cell: ({ name }: LaunchGroup) => name }] : []),
    { title: t('Launches'), numeric: true, cell: ({ launches }) => formatCount(launches) },
    time(t('Total'), (group) => group.total_microseconds),
    time(t('Least'), (group) => group.min_microseconds),
    time(t('Median'), (group) => group.median_microseconds),
    time(t('Most'), (group) => group.max_microseconds),
    { title: t('Blocks'), numeric: true, cell: ({ blocks }) => blocks ?? '–' },
    { title: t('Inputs'), cell: ({ inputs }) => tensors(inputs) },
    { title: t('Outputs'), cell: ({ outputs }) => tensors(outputs) },
  ];
}

export function LaunchGroups({ measured }: { measured: Measured }): JSX.Element | null {
  const { launch_groups: groups, launch_group: shown, launch_group_count: count = 0 } = measured;
  if (!groups) return null;
  const title = t('Launches with the same shapes, types and blocks');
  return (
    <div class="measured-groups">
      <h3 class="measured-sentence">{title}</h3>
      <Table
        label={title}
        columns={columnsFor(groups)}
        rows={groups}
        onPick={(group) => void pickGroup(group)}
        isPicked={({ number }) => number === shown}
      />
      {count > groups.length && (
        <p class="small muted pad">{t('and {count} more', { count: formatCount(count - groups.length) })}</p>
      )}
    </div>
  );
}
