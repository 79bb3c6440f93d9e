// The instructions that made an element, from the last back.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { activeTab, Await, Button, fileName, type Numbers, report, select, selection, showInCode } from '../../kit';
import { t, type Trail, type TrailStep, useRequest } from '../../kit';
import { NumbersRow } from './Numbers';
import type { TrailAnswer } from './types';

const [FEW_STEPS, MOST_STEPS] = [8, 200];

function originOf({ step, origin }: Numbers): string {
  if (step !== undefined) return t('by step {number}', { number: step + 1 });
  if (origin === 'start') return t('as at the start');
  return origin === 'unwritten' ? t('which nothing wrote') : t('by an earlier step');
}

function Step({ step }: { step: TrailStep }): JSX.Element {
  const { instruction, address, core, event, source, result, operands, scalar, remark } = step;
  const showSource = (): void => {
    select({ event, address });
    activeTab.value = report.peek()?.source_lines ? 'source' : 'code';
  };
  return (
    <li aria-current={event !== undefined && selection.value.event === event}>
      <div class="values-step small">
        <Button kind="link" class="mono" title={t('Show in the code')} onClick={() => showInCode({ event, address })}>
          {`${instruction} ${address}`}
        </Button>
        <Button kind="link" onClick={() => select({ event, address })}>
          {core}
        </Button>
        {source && (
          <Button kind="link" class="mono" title={source.file} onClick={showSource}>
            {`${fileName(source.file)}:${source.line}`}
          </Button>
        )}
        {source && <span class="mono muted clip">{source.text ?? source.call}</span>}
      </div>
      <NumbersRow lead={t('Writes')} numbers={result} />
      {operands.map((operand, index) => (
        <NumbersRow key={index} lead={t('Reads')} numbers={operand}>
          <span class="muted">{originOf(operand)}</span>
        </NumbersRow>
      ))}
      {scalar && <div class="small">{t('Its scalar is {value}.', { value: scalar })}</div>}
      {remark && <div class="muted small">{remark}</div>}
    </li>
  );
}

export function Steps({ trail: { steps, unfollowed } }: { trail: Omit<Trail, 'sentence'> }): JSX.Element {
  if (unfollowed) return <p class="muted small">{unfollowed}</p>;
  return (
    <ol class="values-steps" aria-label={t('How it was made')}>
      {steps.map((step, index) => (
        <Step key={index} step={step} />
      ))}
    </ol>
  );
}

export function ElementTrail({ tensor, offset }: { tensor: string; offset: number }): JSX.Element {
  const [steps, setSteps] = useState(FEW_STEPS);
  const loaded = useRequest<TrailAnswer>({ query: 'element_trail', tensor, offset, steps });
  const draw = ({ place, value, expected, ...trail }: TrailAnswer): JSX.Element => (
    <div class="values-event" aria-busy={loaded.loading}>
      {place && value && (
        <strong class="small">
          {expected
            ? t('{place} is {value}, and not {expected}.', { place, value, expected })
            : t('{place} is {value}.', { place, value })}
        </strong>
      )}
      <Steps trail={trail} />
      {steps < MOST_STEPS &&
        trail.steps.some(({ operands }) => operands.some(({ origin }) => origin === 'earlier')) && (
          <Button kind="link" class="small" onClick={() => setSteps(Math.min(MOST_STEPS, 3 * steps))}>
            {t('Go further back')}
          </Button>
        )}
    </div>
  );
  return <Await loaded={loaded}>{draw}</Await>;
}
