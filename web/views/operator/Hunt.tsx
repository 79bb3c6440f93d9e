// The hunt for a shape that fails (docs/tensors.md). Each shape is a request, so the page stays alive and all cores work.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { active, Badge, Button, changeSetup, engine, isCancelled, messageOf, Meter, Notice } from '../../kit';
import { Pool, report, type Setup, t, workerCount } from '../../kit';

const SHAPES_FOR_EACH_WORKER = 8;

type Verdict = 'passed' | 'failed' | 'suspected' | 'refused' | 'too_long' | 'unchecked';

interface Smallest {
  verdict: Verdict;
  rule?: string;
  message?: string;
  count: number;
  options: string[];
  shapes: Setup['shapes'];
}

interface HuntAnswer {
  done: number;
  total: number;
  counts: Record<Verdict, number>;
  smallest: Smallest[];
  notes: string[];
  /** The trials that it needs to go on. */
  next: number[];
}

interface Hunted {
  answer?: HuntAnswer;
  running?: AbortController;
  error?: string;
  /** What it was made on, but for the tensors, which opening a result changes. */
  basis: string;
  files: unknown;
}

const hunts = signal<Readonly<Record<number, Hunted | undefined>>>({});

function basis(): Pick<Hunted, 'basis' | 'files'> {
  const { files, setup } = active.value!.build;
  const conditions = { ...setup, shapes: setup.shapes?.attrs, launch_group: undefined, what_if: undefined };
  return { basis: JSON.stringify([report.value?.subject.id, conditions]), files };
}

async function hunt(): Promise<void> {
  const { id, build } = active.peek()!;
  const running = new AbortController();
  const start = basis();
  let answer: HuntAnswer | undefined;
  const keep = (state: Partial<Hunted>): void =>
    void (hunts.value = { ...hunts.peek(), [id]: { ...start, answer, ...state } });
  // Another launch has another plan, so a change ends the hunt.
  const isCurrent = (): boolean => active.peek()?.build === build;
  const search = async (pool: Pool): Promise<void> => {
    const count = SHAPES_FOR_EACH_WORKER * workerCount();
    for (let tried: unknown[] = []; isCurrent();) {
      const counted = await engine.request<HuntAnswer>({ query: 'hunt', after: answer, tried, count });
      if (!isCurrent()) return;
      answer = counted;
      if (running.signal.aborted || answer.next.length === 0) return;
      keep({ running });
      tried = [];
      for await (const result of pool.answers(answer.next.map((trial) => ({ query: 'hunt_trial', trial })))) {
        if (!isCurrent()) return;
        tried.push(result);
      }
    }
  };
  try {
    keep({ running });
    await Pool.use(engine, running.signal, search);
    keep({});
  } catch (error) {
    keep({ error: isCancelled(error) || !isCurrent() ? undefined : messageOf(error) });
  }
}

const verdictNames = (): Record<Verdict, string> => ({
  failed: t('failed'),
  suspected: t('may fail'),
  passed: t('passed'),
  refused: t('refused'),
  too_long: t('over the instruction limit'),
  unchecked: t('not checked in full'),
});

function Result({ found: { verdict, rule, message, count, options, shapes } }: { found: Smallest }): JSX.Element {
  const tensors = options.filter((word) => !word.startsWith('--')).join(' ');
  const open = (): void => void changeSetup({ shapes, launch_group: undefined });
  return (
    <li>
      <Badge tone={verdict === 'failed' ? 'error' : verdict === 'suspected' ? 'warning' : undefined}>
        {`${rule ?? verdictNames()[verdict]} × ${count}`}
      </Badge>{' '}
      {verdict === 'refused' ? (
        <span class="mono">{tensors}</span>
      ) : (
        <Button kind="link" class="mono" title={t('Open the smallest such shape')} onClick={open}>
          {tensors}
        </Button>
      )}
      <p class="muted">{message}</p>
    </li>
  );
}

function Tally({ answer: { done, total, counts } }: { answer: HuntAnswer }): JSX.Element {
  const parts = Object.entries(verdictNames())
    .filter(([verdict]) => counts[verdict as Verdict] > 0)
    .map(([verdict, name]) => `${counts[verdict as Verdict]} ${name}`);
  return <>{[t('{done} of {count} shapes tried', { done, count: total }), ...parts].join(' · ')}</>;
}

export function Hunt(): JSX.Element {
  const now = basis();
  const last = hunts.value[active.value!.id];
  const { answer, running, error } = last?.basis === now.basis && last.files === now.files ? last : ({} as Hunted);
  return (
    <div class="launch-group operator-hunt" role="group" aria-label={t('Awkward shapes')}>
      <div class="row">
        <Button
          title={t('Tries sizes of 1, odd ones, and those either side of 32 bytes, a tile and the core count')}
          onClick={() => (running ? running.abort() : void hunt())}
        >
          {running ? t('Cancel') : t('Hunt for a bad shape')}
        </Button>
        {running && <Meter share={answer ? answer.done / answer.total : 0} />}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      <p class="small" role="status" aria-busy={!!running}>
        {answer && <Tally answer={answer} />}
      </p>
      <ul class="small">
        {answer?.smallest.map((found, index) => (
          <Result key={index} found={found} />
        ))}
      </ul>
      {answer && answer.notes.length > 0 && <p class="muted small">{answer.notes.join(' ')}</p>}
    </div>
  );
}
