import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { activeTab, Button, type Finding, formatCount, formatCycles, gainText, Meter } from '../../kit';
import { type Report, select, selection, SeverityBadge, t } from '../../kit';
import { LessonLink } from '../learn/LessonLink';
import { baseName } from '../source/types';
import { TensorMap } from '../tensors/TensorMap';
import { WaitCycle } from './WaitCycle';
import { applyWhatIfs } from './whatIf';

const LISTED_ADDRESSES = 6;

interface Props {
  finding: Finding;
  report: Report;
}

function Addresses({ finding: { addresses, events }, report }: Props): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const listed = showsAll ? addresses : addresses.slice(0, LISTED_ADDRESSES);
  const show = (address: string, index: number): void => {
    select({ address, event: index === 0 || events.length === addresses.length ? events[index] : undefined });
    if (report.code) activeTab.value = 'code';
  };
  return (
    <>
      {listed.map((address, index) => (
        <Button
          key={address}
          kind="link"
          class="mono"
          title={t('Show in the code')}
          onClick={() => show(address, index)}
        >
          {address}
        </Button>
      ))}
      {listed.length < addresses.length && (
        <Button kind="link" onClick={() => setShowsAll(true)}>
          {t('{count} more', { count: addresses.length - listed.length })}
        </Button>
      )}
    </>
  );
}

function Source({ finding: { source, addresses, events }, report }: Props): JSX.Element | null {
  if (!source) return null;
  const show = (): void => {
    select({ address: addresses[0], event: events[0] });
    activeTab.value = report.source_lines ? 'source' : 'code';
  };
  return (
    <p class="findings-source mono small">
      <Button kind="link" title={source.file} onClick={show}>
        {`${baseName(source.file)}:${source.line}`}
      </Button>
      <span class="clip">{source.text ?? source.call}</span>
    </p>
  );
}

function Gain({ finding, report }: Props): JSX.Element | null {
  const total = report.schedules[0]?.cycles; // findings are about the first
  const offered = report.checks?.what_ifs.find(({ id }) => id === finding.what_if);
  const gain = finding.gain_cycles;
  if (!gain && !offered) return null;
  const applied = report.what_if?.ids ?? [];
  const isApplied = !!offered && applied.includes(offered.id);
  const toggle = (id: string): void =>
    void applyWhatIfs(isApplied ? applied.filter((other) => other !== id) : [...applied, id]);
  return (
    <div class="findings-gain">
      {gain && total ? (
        <div title={t('Computed by the timing model')}>
          <strong>{gainText(gain / total, finding.is_upper_bound)}</strong>
          <Meter share={gain / total} colour="var(--success)" />
          <span class="muted small">
            {finding.is_sampled
              ? t('{cycles}, from a sample', { cycles: formatCycles(gain) })
              : t('{cycles}, modelled', { cycles: formatCycles(gain) })}
          </span>
        </div>
      ) : (
        <div class="muted small">{offered?.is_simulated ? t('no modelled gain') : t('gain not simulated')}</div>
      )}
      {offered && (
        <Button aria-pressed={isApplied} title={offered.title} onClick={() => toggle(offered.id)}>
          {t('What if?')}
        </Button>
      )}
    </div>
  );
}

export function FindingCard({ finding, report }: Props): JSX.Element {
  const { rule, severity, message, remedy, address, events, count } = finding;
  const chosen = selection.value;
  const [showsMap, setShowsMap] = useState(false);
  const { tensor } = finding;
  const isChosen =
    events.length > 0 ? !chosen.schedule && chosen.event === events[0] : !!address && chosen.address === address;
  const hang = rule === 'deadlock' ? report.checks?.hang : undefined;
  const check = report.values?.expected.find(({ name }) => name === tensor?.name);
  const pattern = rule === 'wrong-values' ? check?.pattern : undefined;
  const choose = (): void => select(address ? { event: events[0], address } : { event: events[0] });
  return (
    <li class="findings-card" aria-current={isChosen} data-rule={rule}>
      <div class="findings-severity">
        <SeverityBadge severity={severity} />
      </div>
      <div class="findings-text">
        {address || events.length > 0 ? (
          <button type="button" class="findings-message" onClick={choose}>
            {message}
          </button>
        ) : (
          <p class="findings-message">{message}</p>
        )}
        {hang && <WaitCycle hang={hang} />}
        {pattern && <p>{pattern.join(' ')}</p>}
        <Source finding={finding} report={report} />
        {remedy && <p class="muted">{remedy}</p>}
        <div class="row wrap small">
          <span class="muted mono">{rule}</span>
          {count > 1 && <span class="muted" title={t('How often it happens')}>{`× ${formatCount(count)}`}</span>}
          <Addresses finding={finding} report={report} />
          {tensor && (
            <Button kind="link" aria-expanded={showsMap} onClick={() => setShowsMap(!showsMap)}>
              {t('Map of {name}', { name: tensor.name })}
            </Button>
          )}
          <LessonLink rule={rule} />
        </div>
        {tensor && showsMap && (
          <TensorMap key={message} name={tensor.name} offset={tensor.offset} columns={64} rows={8} />
        )}
      </div>
      <Gain finding={finding} report={report} />
    </li>
  );
}
