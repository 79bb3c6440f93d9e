// The moment that the diagram shows. It is the timeline's cursor, but several instructions can share a cycle,
// so a step by instruction is remembered for as long as the cursor stays where that step put it.
import { useEffect, useState } from 'preact/hooks';
import { analyses, engine, type Loaded, MAIN, selection, useRequest, type ViewState } from '../../kit';
import type { CoreState } from './types';

export type Pace = 'events' | 'normal' | 'fast';

const FRAME_MS = 50;
const EVENT_MS = 600;
const FRAMES_TO_END = { normal: 300, fast: 75 };

export interface Stepper {
  loaded: Loaded<CoreState>;
  isPlaying: boolean;
  chooseCore(core: number): void;
  goToTime(time: number | undefined): void;
  stepBy(instructions: number): void;
  togglePlaying(): void;
}

function timeOfNextFrame({ start, end, time, next_event_time: nextEvent }: CoreState, pace: Pace): number | undefined {
  if (pace === 'events' || time >= end) return nextEvent;
  return Math.min(end, Math.max(start, time) + Math.ceil((end - start) / FRAMES_TO_END[pace]));
}

export function useStepper(analysisId: string, cursor: ViewState<number | undefined>, pace: Pace): Stepper {
  const report = analyses.value[analysisId]?.report;
  const time = cursor.value;
  const [chosen, setChosen] = useState<{ core: number; report: typeof report }>();
  const [pinned, setPinned] = useState<{ step: number; time?: number }>();
  const [isPlaying, setPlaying] = useState(false);
  const core = chosen?.report === report ? chosen?.core : undefined;
  const step = pinned?.time === time ? pinned?.step : undefined;
  const moment = step === undefined ? { time, quick: isPlaying } : { step };
  const loaded = useRequest<CoreState>({ query: 'core_state', analysis: analysisId, core, ...moment });
  const state = loaded.loading ? undefined : loaded.data;

  useEffect(() => {
    if (!state || step === undefined) return;
    setPinned({ step: state.step, time: state.time });
    cursor.value = state.time;
  }, [state]);

  // Each frame waits for the last one's answer, so a slow engine is never flooded.
  useEffect(() => {
    if (!isPlaying || !state) return;
    const next = loaded.error ? undefined : timeOfNextFrame(state, pace);
    if (next === undefined) return setPlaying(false);
    const timer = setTimeout(() => (cursor.value = next), pace === 'events' ? EVENT_MS : FRAME_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, state, pace]);

  const goToTime = (next: number | undefined): void => {
    setPlaying(false);
    setPinned(undefined);
    cursor.value = next;
  };

  const { analysis = MAIN, schedule, event } = selection.value;
  const selected = analysis === analysisId && schedule === undefined ? event : undefined;
  useEffect(() => {
    if (selected === undefined) return;
    const wanted = new AbortController();
    const request = { query: 'core_state', analysis: analysisId, event: selected, quick: true };
    engine.request<CoreState>(request, { signal: wanted.signal }).then(
      (there) => {
        if (wanted.signal.aborted) return;
        setChosen({ core: there.core, report });
        goToTime(there.time);
      },
      () => undefined, // an event of no core leaves the diagram where it is
    );
    return () => wanted.abort();
  }, [selected]);

  return {
    loaded,
    isPlaying,
    goToTime,
    chooseCore(next) {
      setPinned(undefined);
      setChosen({ core: next, report });
    },
    stepBy(instructions) {
      setPlaying(false);
      setPinned({ step: Math.max(0, (step ?? loaded.data?.step ?? 0) + instructions), time });
    },
    togglePlaying() {
      const shown = loaded.data;
      if (!isPlaying && shown) goToTime(shown.time >= shown.end ? shown.start : shown.time);
      setPlaying(!isPlaying);
    },
  };
}
