import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { analyses, Await, Button, formatCount, MAIN, Notice, preference, Select, t, useRequest } from '../../kit';
import { type ViewState, zoomInto } from '../../kit';
import { MovingNumbers } from '../values/Numbers';
import './core.css';
import { Diagram, Flags, Registers } from './Diagram';
import { type Pace, type Stepper, useStepper } from './stepper';
import type { CoreState } from './types';

const QUICK_RUN_BYTES = 2 ** 20;

const pace = preference<Pace>('core.pace', 'normal');

interface Props {
  analysisId: string;
  cursor: ViewState<number | undefined>;
  /** Hears of the address of each next instruction. */
  onNext?(address: string | undefined): void;
}

function StepButtons(props: {
  name: string;
  back: string;
  forward: string;
  onStep(direction: number): void;
}): JSX.Element {
  return (
    <span class="core-steps">
      <Button kind="quiet" icon="back" label={props.back} onClick={() => props.onStep(-1)} />
      {props.name}
      <Button kind="quiet" icon="forward" label={props.forward} onClick={() => props.onStep(1)} />
    </span>
  );
}

function Controls({
  analysisId,
  stepper,
  state,
}: {
  analysisId: string;
  stepper: Stepper;
  state: CoreState;
}): JSX.Element {
  const listed =
    useRequest<{ cores: { core: number; name: string }[] }>({ query: 'cores', analysis: analysisId }).data?.cores ?? [];
  const cores = listed.some(({ core }) => core === state.core) ? listed : [...listed, state];
  return (
    <div class="toolbar core-controls">
      <Button kind="primary" icon={stepper.isPlaying ? 'pause' : 'play'} onClick={stepper.togglePlaying}>
        {stepper.isPlaying ? t('Pause') : t('Play')}
      </Button>
      <Select
        label={t('Speed')}
        value={pace.value}
        options={[
          { value: 'events', label: t('Slow') },
          { value: 'normal', label: t('Normal') },
          { value: 'fast', label: t('Fast') },
        ]}
        onChange={(next) => (pace.value = next)}
      />
      <StepButtons
        name={t('Instruction')}
        back={t('Previous instruction')}
        forward={t('Next instruction')}
        onStep={stepper.stepBy}
      />
      <StepButtons
        name={t('Event')}
        back={t('Previous event')}
        forward={t('Next event')}
        onStep={(direction) =>
          stepper.goToTime((direction < 0 ? state.previous_event_time : state.next_event_time) ?? state.time)
        }
      />
      {cores.length > 1 && (
        <Select
          label={t('Core')}
          value={String(state.core)}
          options={cores.map(({ core, name }) => ({ value: String(core), label: name }))}
          onChange={(core) => stepper.chooseCore(Number(core))}
        />
      )}
      <span class="core-position">
        <input
          type="range"
          aria-label={t('Cycle')}
          min={state.start}
          max={state.end}
          value={state.time}
          onInput={(event) => stepper.goToTime(event.currentTarget.valueAsNumber)}
        />
        <span class="muted" data-testid="core-position" data-time={state.time} data-step={state.step}>
          {state.is_leapt_over
            ? t('cycle {time}', { time: formatCount(state.time) })
            : t('cycle {time}, {step} of {steps} issued', {
                time: formatCount(state.time),
                step: formatCount(state.step),
                steps: formatCount(state.steps),
              })}
        </span>
      </span>
    </div>
  );
}

function DetailEnd({ analysisId, state }: { analysisId: string; state: CoreState }): JSX.Element | null {
  if (state.detail_end === undefined) return null;
  const values = { cycle: formatCount(state.detail_end) };
  if (state.has_detail && !state.is_leapt_over)
    return <p class="muted small">{t('The run is long, so this diagram has detail up to cycle {cycle}.', values)}</p>;
  return (
    <Notice>
      {state.is_leapt_over
        ? t('Detail ends at cycle {cycle}. Later time was counted at a steady rate, and has no steps.', values)
        : t('Detail ends at cycle {cycle}, so queues and flags are not shown.', values)}{' '}
      {analysisId === MAIN && (
        <Button kind="link" onClick={() => zoomInto({ block: state.block, cycle: state.time })}>
          {t('Show these events on the timeline')}
        </Button>
      )}
    </Notice>
  );
}

const runningEvents = ({ pipes }: CoreState): number[] =>
  pipes.flatMap(({ ops }) =>
    ops.flatMap(({ state, event, regions }) => (state === 'running' && regions?.length ? (event ?? []) : [])),
  );

// Each frame's numbers repeat the run, so a large one has them only at rest. Only a workbench makes inputs up.
function showsNumbers(analysisId: string, { isPlaying }: Stepper): boolean {
  const report = analyses.value[analysisId]?.report;
  const isQuick = (report?.run?.gm_read_bytes ?? 0) <= QUICK_RUN_BYTES;
  return (analysisId !== MAIN || !!report?.values) && (isQuick || !isPlaying);
}

/** One core of a kernel's analysis, at the cursor. */
export function CoreView({ analysisId, cursor, onNext }: Props): JSX.Element {
  const stepper = useStepper(analysisId, cursor, pace.value);
  const next = cursor.value === undefined ? undefined : stepper.loaded.data?.next?.address;
  useEffect(() => {
    onNext?.(next);
    return () => onNext?.(undefined);
  }, [next]);
  return (
    <Await loaded={stepper.loaded}>
      {(state) => (
        <>
          <Controls analysisId={analysisId} stepper={stepper} state={state} />
          <div class="core scroll" role="group" aria-label={state.name} tabIndex={0}>
            <DetailEnd analysisId={analysisId} state={state} />
            {!state.is_leapt_over && (
              <div class="core-columns">
                <Diagram state={state} />
                <div class="core-values">
                  {showsNumbers(analysisId, stepper) && (
                    <MovingNumbers analysis={analysisId} events={runningEvents(state)} />
                  )}
                  <Flags flags={state.flags} />
                  {state.lacks_registers ? (
                    <p class="muted">{t('This is too far into a long launch to show the registers.')}</p>
                  ) : (
                    <Registers registers={state.registers} />
                  )}
                </div>
              </div>
            )}
          </div>
        </>
      )}
    </Await>
  );
}
