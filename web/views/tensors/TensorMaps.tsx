// What the launch does to each tensor, in a line that opens its map.
import type { JSX } from 'preact';
import { Icon, type Report, t, viewState } from '../../kit';
import { amounts } from './painting';
import { TensorMap } from './TensorMap';

type Summary = NonNullable<Report['tensors']>[number];

const openMap = viewState('tensors.map', '');

function Line({ tensor, report }: { tensor: Summary; report: Report }): JSX.Element {
  const { name, bytes, unchecked } = tensor;
  const isOpen = openMap.value === name;
  const offset = report.findings.find((finding) => finding.tensor?.name === name)?.tensor?.offset;
  const uses =
    bytes && tensor.written_bytes === bytes
      ? [t('all written')]
      : bytes && tensor.read_bytes === bytes && !tensor.written_bytes
        ? [t('all read')]
        : amounts({ read: tensor.read_bytes, written: tensor.written_bytes });
  const faults = amounts({
    gap: tensor.unwritten_bytes,
    rewritten: tensor.rewritten_bytes,
    'read-outside': tensor.read_outside_bytes,
    'written-outside': tensor.written_outside_bytes,
  });
  return (
    <div>
      <button
        type="button"
        class="tensors-line"
        aria-expanded={isOpen}
        onClick={() => (openMap.value = isOpen ? '' : name)}
      >
        <Icon name={isOpen ? 'down' : 'forward'} size={12} />
        <span class="mono">{name}</span>
        <span class="small">
          <span class="muted">{uses.join(' · ')}</span> <strong>{faults.join(' · ')}</strong>
        </span>
      </button>
      {unchecked.length > 0 && (
        <p class="muted small">{t('Not checked in full: {causes}', { causes: unchecked.join('; ') })}</p>
      )}
      {isOpen && <TensorMap key={`${bytes}/${offset}`} name={name} columns={32} rows={8} offset={offset} />}
    </div>
  );
}

export function TensorMaps({ report }: { report: Report }): JSX.Element | null {
  if (!report.tensors?.length) return null;
  return (
    <div class="launch-group" role="group" aria-label={t('Maps of global memory')}>
      <h3>{t('Maps of global memory')}</h3>
      {report.tensors.map((tensor, index) => (
        <Line key={index} tensor={tensor} report={report} />
      ))}
    </div>
  );
}
