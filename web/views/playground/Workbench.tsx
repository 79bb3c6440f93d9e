// An editor with its timeline and core diagram. The playground is one, and so is each lesson's exercise.
import { useSignal } from '@preact/signals';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import { Button, Empty, formatCount, MAIN, Notice, type Report, selection, type Span, Splitter } from '../../kit';
import { t, Tabs, Timeline, type Track, useRequest, preference } from '../../kit';
import { CoreView } from '../core/CoreView';
import { Editor, type LineMark, type Problem } from './Editor';
import { Help } from './Help';
import { Expansion, FindingList, Outcome } from './panes';
import './playground.css';
import { isAssembly, lineAt, type Program, type Source } from './program';
import type { HelpEntry } from './syntax';

const timelineShare = preference('layout.workbench-timeline', 0.33);
const editorShare = preference('layout.workbench-editor', 0.44);

interface Props {
  analysisId: string;
  source: Source;
  program: Program;
  /** Drawn under the program's timeline. */
  original?: { analysisId: string; report: Report };
  /** Shown in place of all that would give away how the program runs. */
  veil?: ComponentChildren;
  isReadOnly?: boolean;
  onChange(text: string): void;
  /** Buttons above the editor. */
  children: ComponentChildren;
}

interface Loop extends LineMark {
  iterations: number;
}

function problemsOf({ good, failure, isSettled }: Program): Problem[] {
  if (!isSettled) return [];
  if (failure) return failure.line ? [{ ...failure, line: failure.line, severity: 'error' }] : [];
  return (good?.report.findings ?? []).flatMap(({ severity, message, address }) => {
    const line = lineAt(good?.listing ?? [], address);
    return line && severity !== 'advice' ? [{ line, severity, message }] : [];
  });
}

function useEndlessLoop(analysisId: string, { good }: Program): Loop | undefined {
  const request = good?.report.run?.outcome === 'limit' ? { query: 'endless_loop', analysis: analysisId } : undefined;
  const loop = useRequest<{ loop?: { first: string; last: string; turns: number } }>(request).data?.loop;
  return useMemo(() => {
    const [first, last] = [loop?.first, loop?.last].map((address) => lineAt(good?.listing ?? [], address));
    return loop && first && last ? { first, last, kind: 'loop', iterations: loop.turns } : undefined;
  }, [loop, good]);
}

function useMarks(analysisId: string, { good, failure, isSettled }: Program, next?: string, loop?: Loop): LineMark[] {
  const chosen = (selection.value.analysis ?? MAIN) === analysisId ? selection.value.address : undefined;
  const listing = isSettled && !failure ? good?.listing : undefined;
  return useMemo(() => {
    if (!listing) return [];
    const mark = (address: string | undefined, kind: LineMark['kind']): LineMark[] => {
      const line = lineAt(listing, address);
      return line ? [{ first: line, last: line, kind }] : [];
    };
    return [...(loop ? [loop] : []), ...mark(next, 'next'), ...mark(chosen, 'chosen')];
  }, [listing, loop, next, chosen]);
}

function Status({ program: { good, failure }, loop }: { program: Program; loop?: Loop }): JSX.Element | null {
  if (failure)
    return (
      <Notice tone="error">
        <p>
          {failure.line
            ? t('Line {line}: {message}', { line: failure.line, message: failure.message })
            : failure.message}
        </p>
        {good && <p>{t('The timeline is that of the last version that ran.')}</p>}
      </Notice>
    );
  if (!loop) return null;
  const values = { first: loop.first, last: loop.last, count: formatCount(loop.iterations) };
  return (
    <Notice tone="warning">
      {t('It was stopped in the loop at lines {first} to {last}, after {count} iterations.', values)}
    </Notice>
  );
}

function HelpCue({ onOpen }: { onOpen(): void }): JSX.Element {
  return (
    <div class="playground-cue row small">
      <span class="grow muted">{t('Hover for help. Ctrl + Space completes.')}</span>
      <Button kind="quiet" icon="info" onClick={onOpen}>
        {t('Help')}
      </Button>
    </div>
  );
}

export function Workbench({
  analysisId,
  source,
  program: built,
  original,
  veil,
  isReadOnly = false,
  onChange,
  children,
}: Props): JSX.Element {
  const program = veil ? { ...built, good: undefined } : built;
  const { good } = program;
  const cursor = useSignal<number | undefined>(undefined);
  const window = useSignal<Span | undefined>(undefined);
  const [tab, setTab] = useState('core');
  const [line, setLine] = useState(1);
  const [next, setNext] = useState<string>();
  const [comparing, setComparing] = useState(false);
  const loop = useEndlessLoop(analysisId, program);
  const marks = useMarks(analysisId, program, next, loop);
  const problems = useMemo(() => problemsOf(program), [good, program.failure, program.isSettled]);
  const help = useRequest<{ entries: HelpEntry[] }>({ query: 'instruction_help', chip: good?.report.run?.chip });
  const entries = help.data?.entries ?? [];
  // Each analysis numbers its events anew.
  useEffect(() => () => void (selection.peek().analysis?.startsWith(analysisId) && (selection.value = {})), [good]);

  const isTimed = !!good?.report.schedules.length;
  const isKernel = good?.report.subject.kind === 'kernel';
  const tracks: Track[] = [{ analysis: analysisId, title: t('Edited') }];
  if (original && comparing) tracks.push({ analysis: original.analysisId, title: t('Original') });
  const tabs = [
    ...(isKernel && isTimed ? [{ id: 'core', title: t('Core') }] : []),
    ...(good ? [{ id: 'findings', title: t('Findings'), count: good.report.findings.length }] : []),
    ...(isKernel ? [{ id: 'instructions', title: t('Instructions') }] : []),
    ...(isAssembly(source) ? [{ id: 'help', title: t('Help') }] : []),
  ];
  // Help is most needed when nothing runs, but is not pressed on anyone.
  const active = (tabs.find(({ id }) => id === tab) ?? (good && tabs[0]))?.id;
  const whyNoTimeline = program.isSettled
    ? (good?.report.run?.stop_cause ?? t('The timeline appears when the program runs.'))
    : t('Working…');
  const above = Math.min(0.8, timelineShare.value * (tracks.length > 1 ? 1.6 : 1));
  return (
    <div class="playground fill" data-settled={program.isSettled}>
      <div class="fill" style={{ flex: `0 0 ${above * 100}%` }}>
        {good && isTimed ? (
          <Timeline tracks={tracks} cursor={cursor} window={window}>
            <div class="row grow playground-outcome" role="status">
              <Outcome report={good.report} original={original?.report} />
            </div>
            {!!original?.report.schedules.length && (
              <Button
                aria-pressed={comparing}
                title={t('Show the original timeline too')}
                onClick={() => setComparing(!comparing)}
              >
                {t('Compare')}
              </Button>
            )}
          </Timeline>
        ) : (
          <Empty>{veil ?? whyNoTimeline}</Empty>
        )}
      </div>
      <Splitter
        label={t('Height of the timeline')}
        orientation="horizontal"
        share={above}
        onChange={(share) => (timelineShare.value *= share / above)}
      />
      <div class="playground-panes">
        <div class="fill" style={active && { flex: `0 0 ${editorShare.value * 100}%` }}>
          <div class="toolbar wrap">{children}</div>
          <Editor
            {...{ entries, problems, marks, isReadOnly, onChange }}
            text={source.text}
            isAssembly={isAssembly(source)}
            onLine={setLine}
          />
          <Status program={program} loop={loop} />
          {isAssembly(source) && <HelpCue onOpen={() => setTab('help')} />}
        </div>
        {active && (
          <Splitter
            label={t('Width of the editor')}
            orientation="vertical"
            share={editorShare.value}
            onChange={(share) => (editorShare.value = share)}
          />
        )}
        {active && (
          <Tabs label={t('Views')} tabs={tabs} active={active} onChange={setTab}>
            {active === 'core' && <CoreView analysisId={analysisId} cursor={cursor} onNext={setNext} />}
            {active === 'findings' && good && <FindingList analysisId={analysisId} {...good} />}
            {active === 'instructions' && good && (
              <Expansion analysisId={analysisId} listing={good.listing} line={line} />
            )}
            {active === 'help' && <Help entries={entries} />}
          </Tabs>
        )}
      </div>
    </div>
  );
}
