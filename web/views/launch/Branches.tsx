import type { JSX } from 'preact';
import { type Direction, formatCount, type Run, Select, t } from '../../kit';
import { edit, tell } from './editing';
import { CodeLink } from './Fields';
import type { LaunchFile } from './types';

/** Branches on tensor contents. One that was sent a way stays listed, even if the run no longer reaches it. */
export function Branches({ run, launch }: { run: Run; launch: LaunchFile }): JSX.Element | null {
  const met = new Map(run.data_branches?.map((branch) => [branch.address, branch]));
  const chosen = new Map<string, Direction>(
    launch.branches?.map(({ address, taken }) => [String(address), taken ? 'taken' : 'not-taken']),
  );
  const addresses = [...new Set([...met.keys(), ...chosen.keys()])].sort((a, b) => Number(a) - Number(b));
  if (addresses.length === 0) return null;
  const options = [
    { value: 'data', label: t('As for zeros') },
    { value: 'taken', label: t('Always taken') },
    { value: 'not-taken', label: t('Never taken') },
  ] as const;
  return (
    <details class="launch-group" open={addresses.length <= 4}>
      <summary>{t('Branches on tensor contents ({count})', { count: addresses.length })}</summary>
      {addresses.map((address) => {
        const { taken = 0, executions = 0 } = met.get(address) ?? {};
        return (
          <div key={address} class="launch-choice">
            <span class="small">
              <CodeLink address={address} />{' '}
              <span class="muted">
                {t('taken {taken} of {count}', { taken: formatCount(taken), count: formatCount(executions) })}
              </span>
            </span>
            <Select
              label={t('Direction of the branch at {address}', { address })}
              value={chosen.get(address) ?? 'data'}
              options={options}
              onChange={(way) => tell(edit(({ branches }) => ({ branches: { ...branches, [address]: way } })))}
            />
          </div>
        );
      })}
    </details>
  );
}
