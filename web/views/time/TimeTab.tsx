import type { JSX } from 'preact';
import { Await, BasisBadge, type Breakdown, Button, formatCount, formatCycles, formatLane } from '../../kit';
import { formatPercent, pipeColour, PipeLabel, type Report, select, t, useRequest } from '../../kit';
import { shownSchedule } from './critical';
import { RooflineChart } from './RooflineChart';
import type { CriticalPathAnswer, IdleAnswer, Part } from './types';

const INSTRUCTIONS_SHOWN = 5;
const REASONS_SHOWN = 3;
const MIN_SHARE_SHOWN = 0.005;

const colourOf = ({ kind, pipe }: Part): string =>
  kind === 'work' ? pipeColour(pipe) : kind === 'done' ? 'none' : 'var(--time-wait)';

function Bar({ parts }: { parts: Part[] }): JSX.Element {
  return (
    <div class="time-bar" aria-hidden="true">
      {parts.map((part, index) => (
        <span key={index} title={part.words} style={{ flexGrow: part.cycles, background: colourOf(part) }} />
      ))}
    </div>
  );
}

function Overlap({ breakdown: { cycles, perfect_overlap: overlap } }: { breakdown: Breakdown }): JSX.Element | null {
  if (!overlap) return null;
  const values = {
    cycles: formatCycles(overlap.cycles),
    share: formatPercent(overlap.cycles / cycles),
    lane: formatLane(overlap.group, overlap.lane),
  };
  return (
    <p class="muted">{t('Perfect overlap would take {cycles}, {share} of the time: the work of {lane}.', values)}</p>
  );
}

function PathSection({
  path: { breakdown, addresses },
  schedule,
}: {
  path: CriticalPathAnswer;
  schedule?: string;
}): JSX.Element {
  return (
    <section>
      <h3>
        {t('Along the critical path')} <BasisBadge basis={breakdown.basis} />
      </h3>
      <Bar parts={breakdown.parts} />
      <table class="time-parts" aria-label={t('Time by cause')}>
        <tbody>
          {breakdown.parts.map((part, index) => (
            <tr key={index}>
              <th scope="row">
                <span class="swatch" style={{ background: colourOf(part) }} />
                {part.words}
              </th>
              <td>{formatCount(part.cycles)}</td>
              <td>{formatPercent(part.cycles / breakdown.cycles)}</td>
            </tr>
          ))}
          <tr class="total">
            <th scope="row">{t('Cycles in all')}</th>
            <td>{formatCount(breakdown.cycles)}</td>
            <td />
          </tr>
        </tbody>
      </table>
      <Overlap breakdown={breakdown} />
      {addresses.length > 0 && <h3>{t('Its costliest instructions')}</h3>}
      {addresses.slice(0, INSTRUCTIONS_SHOWN).map(({ address, label, pipe, event, cycles }) => (
        <div key={address} class="row">
          <Button kind="link" class="mono" onClick={() => select({ schedule, event, address })}>
            {address}
          </Button>
          <span class="clip grow">
            <PipeLabel pipe={pipe}>{label}</PipeLabel>
          </span>
          {formatPercent(cycles / breakdown.cycles)}
        </div>
      ))}
    </section>
  );
}

function IdleSection({ idle: { cycles, lanes }, schedule }: { idle: IdleAnswer; schedule?: string }): JSX.Element {
  const share = (part: Part | undefined): string => formatPercent((part?.cycles ?? 0) / cycles);
  return (
    <section>
      <h3>{t('Why each lane is idle')}</h3>
      {lanes.length === 0 && (
        <p class="muted">
          {t('This is not known, since no core has all of its events kept. A smaller launch would show it.')}
        </p>
      )}
      {lanes.map(({ name, pipe, parts }) => (
        <div key={name}>
          <div class="time-lane">
            <PipeLabel pipe={pipe}>{name}</PipeLabel>
            <Bar parts={parts} />
            <span>{t('{share} busy', { share: share(parts.find(({ kind }) => kind === 'work')) })}</span>
          </div>
          {parts
            .filter((part) => part.kind !== 'work' && part.cycles >= cycles * MIN_SHARE_SHOWN)
            .slice(0, REASONS_SHOWN)
            .map((part) => (
              <div key={part.name} class="time-reason muted">
                <span>{share(part)}</span>
                {part.event === undefined ? (
                  part.words
                ) : (
                  <button
                    type="button"
                    title={t('Select the end of the longest such gap')}
                    onClick={() => select({ schedule, event: part.event })}
                  >
                    {part.words}
                  </button>
                )}
              </div>
            ))}
        </div>
      ))}
    </section>
  );
}

export function TimeTab({ report }: { report: Report }): JSX.Element {
  const schedule = shownSchedule(report);
  const path = useRequest<CriticalPathAnswer>({ query: 'critical_path', schedule });
  const idle = useRequest<IdleAnswer>({ query: 'idle', schedule });
  return (
    <div class="time">
      <Await loaded={path}>{(answer) => <PathSection path={answer} schedule={schedule} />}</Await>
      <Await loaded={idle}>{(answer) => <IdleSection idle={answer} schedule={schedule} />}</Await>
      {Boolean(report.rooflines?.length) && (
        <section>
          {report.rooflines?.map((roofline) => (
            <div key={roofline.pipe}>
              <h3>
                {t('Roofline of {pipe}', { pipe: roofline.pipe })}{' '}
                <BasisBadge basis={report.run?.basis ?? 'modelled'} />
              </h3>
              <RooflineChart roofline={roofline} floor={report.floor} />
              <p class="muted">{roofline.sentence}</p>
            </div>
          ))}
          {report.floor && (
            <p class="muted">
              {t('The dot is this launch. The ring is its least time, which may use more cores than these roofs.')}
            </p>
          )}
        </section>
      )}
    </div>
  );
}
