// Every option with its effective value. Editing a value writes the options out again.
import type { JSX } from 'preact';
import { type FusionOption, type FusionOptions, plainOptions, Select, SettledInput, t, Table } from '../../kit';

interface Props {
  explanation: FusionOptions;
  onWrite(options: string): unknown;
}

function rewritten({ path, options }: FusionOptions, edited: FusionOption, value: string): string {
  const isKept = (row: FusionOption): boolean =>
    row.value !== row.default || (path === 'compiled' && row.given && row.value !== '');
  const rows = options
    .map((row) => (row === edited ? { ...row, value: value || row.default, given: true } : row))
    .filter(isKept);
  if (path === 'compiled') return rows.map((row) => `${row.name}=${row.value}`).join(':');
  return `{${rows.map((row) => `\n  "${row.name}": ${row.value},`).join('')}\n}`;
}

function ValueEditor({ explanation, onWrite, row }: Props & { row: FusionOption }): JSX.Element {
  const { name, kind, value, choices, entries } = row;
  const write = (next: string): unknown => onWrite(rewritten(explanation, row, next));
  if (kind === 'chip' || kind === 'ignored') return <code>{value}</code>;
  if (choices) return <Select label={name} value={value} options={plainOptions(choices)} onChange={write} />;
  if (!entries) return <SettledInput class="mono" label={name} value={value} title={row.range} onChange={write} />;
  const takesPatterns = explanation.path === 'captured';
  const writeList = (text: string): unknown => {
    const list = text
      .split(',')
      .map((entry) => entry.trim())
      .filter(Boolean);
    return write(takesPatterns ? JSON.stringify(list) : list.join(','));
  };
  return (
    <SettledInput
      class="mono"
      label={name}
      value={entries.map(({ entry }) => entry).join(', ')}
      placeholder={takesPatterns ? t('patterns') : t('operator types')}
      onChange={writeList}
    />
  );
}

function Meaning({
  row: { meaning, entries = [] },
  hasKernels,
}: {
  row: FusionOption;
  hasKernels: boolean;
}): JSX.Element {
  return (
    <>
      <span class="muted">{meaning}</span>
      {hasKernels &&
        entries.map(({ entry, matches, count }, index) => (
          <div key={index} class={count > 0 ? 'fusion-match' : 'fusion-match fusion-no-match'}>
            {count > 0
              ? t('{entry} matches {count}: {names}', { entry, count, names: matches.join(', ') })
              : t('{entry} matches no kernel', { entry })}
          </div>
        ))}
    </>
  );
}

const isAboutFlushes = ({ name }: FusionOption): boolean => name.includes('dcci');

/** While `isStale`, it shows earlier options than the text has, so an edit would write over the newer ones. */
export function OptionTable({ isStale, ...props }: Props & { isStale: boolean }): JSX.Element {
  const { options, kernels } = props.explanation;
  return (
    <fieldset class="fusion-options" disabled={isStale}>
      <Table
        label={t('Options')}
        rows={[...options.filter(isAboutFlushes), ...options.filter((row) => !isAboutFlushes(row))]}
        columns={[
          {
            title: t('Option'),
            cell: (row) => <code class={row.value === row.default ? '' : 'fusion-changed'}>{row.name}</code>,
          },
          { title: t('Effective value'), cell: (row) => <ValueEditor key={row.name} row={row} {...props} /> },
          { title: t('What it does'), cell: (row) => <Meaning row={row} hasKernels={kernels > 0} /> },
        ]}
      />
    </fieldset>
  );
}
