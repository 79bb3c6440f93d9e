import type { JSX } from 'preact';
import { activeTab, Button, fileName, report, select, selection, showInCode, t } from '../../kit';
import type { Access, AccessesAnswer } from './types';

export const selectAccess = ({ event, address }: Access): void => select({ event, address });

function Row({ access, lead }: { access: Access; lead: string }): JSX.Element {
  const { core, place, instruction, address, event, source } = access;
  const showSource = (): void => {
    selectAccess(access);
    activeTab.value = report.peek()?.source_lines ? 'source' : 'code';
  };
  return (
    <li aria-current={event !== undefined && selection.value.event === event}>
      <Button
        kind="link"
        title={event === undefined ? t('The timeline does not keep the events of this block.') : undefined}
        onClick={() => selectAccess(access)}
      >
        {`${lead}: ${core}`}
      </Button>
      <span class="mono">{place}</span>
      <Button kind="link" class="mono" title={t('Show in the code')} onClick={() => showInCode({ event, address })}>
        {`${instruction} ${address}`}
      </Button>
      {source && (
        <Button kind="link" class="mono" title={source.file} onClick={showSource}>
          {`${fileName(source.file)}:${source.line}`}
        </Button>
      )}
    </li>
  );
}

export function Accesses({ answer }: { answer: AccessesAnswer }): JSX.Element {
  const { place, accesses, count, write_before: before } = answer;
  const leads = { read: t('Read by'), write: t('Written by'), atomic: t('Added to by') };
  return (
    <ul class="tensors-accesses small" aria-label={t('Accesses to {place}', { place })}>
      {count === 0 && <li>{t('No known access touches {place}.', { place })}</li>}
      {accesses.map((access, index) => (
        <Row key={index} access={access} lead={leads[access.kind]} />
      ))}
      {count > accesses.length && <li class="muted">{t('{count} more', { count: count - accesses.length })}</li>}
      {before && <Row access={before} lead={t('The last write before it')} />}
    </ul>
  );
}
