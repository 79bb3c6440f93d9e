import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { type Analysis, analyses, Await, BASELINE, besideTrack, Button, compareWith, copyText } from '../../kit';
import { download, MAIN, type Plugin, type Report, Segmented, swapSides, t, useRequest, viewState } from '../../kit';
import { Choose } from './Choose';
import { Code } from './Code';
import './compare.css';
import { inputsText, OtherShapes } from './OtherShapes';
import { Time } from './Time';
import type { Comparison } from './types';

const part = viewState<'time' | 'code'>('compare.part', 'time');

const stop = (): unknown => compareWith(undefined);

function CopyMarkdown({ text }: { text: string }): JSX.Element {
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => ((await copyText(text)) ? setCopied(text) : download('comparison.md', text));
  return (
    <Button kind="quiet" onClick={copy}>
      {copied === text ? t('Copied') : t('Copy as Markdown')}
    </Button>
  );
}

function Result({ comparison }: { comparison: Comparison }): JSX.Element {
  const { verdict, change_percent: change = 0, regressions, doubts, code, text } = comparison;
  const tone =
    change > 0 || regressions.length > 0 ? 'compare-worse' : change < 0 && doubts.length === 0 ? 'compare-better' : '';
  return (
    <>
      <div class="toolbar">
        <strong class={`grow clip ${tone}`} role="status" title={verdict}>
          {verdict}
        </strong>
        {code && (
          <Segmented
            label={t('What to compare')}
            value={part.value}
            options={[
              { value: 'time', label: t('Time and findings') },
              { value: 'code', label: t('Instructions') },
            ]}
            onChange={(chosen) => (part.value = chosen)}
          />
        )}
        <CopyMarkdown text={text} />
        <Button kind="quiet" onClick={swapSides}>
          {t('Swap')}
        </Button>
        <Button kind="quiet" icon="close" label={t('Stop comparing')} onClick={stop} />
      </div>
      {code && part.value === 'code' ? <Code code={code} /> : <Time comparison={comparison} />}
    </>
  );
}

const nameOf = (report: Report): string =>
  [report.subject.title, inputsText(report), report.run?.chip].filter(Boolean).join(', ');

function Comparing({ old, report }: { old: Analysis; report: Report }): JSX.Element {
  const loaded = useRequest<Comparison>({ query: 'compare', old: BASELINE, new: MAIN, format: 'markdown' }, [old]);
  const titles = [t('Old: {name}', { name: nameOf(old.report) }), t('New: {name}', { name: nameOf(report) })];
  const [oldSchedule, newSchedule] = [loaded.data?.old.schedule, loaded.data?.new.schedule];
  useEffect(() => {
    const beside = { analysis: BASELINE, schedule: oldSchedule, title: titles[0] };
    if (old.report.schedules.some(({ id }) => id === (oldSchedule ?? id)))
      besideTrack.value = { ...beside, mainTitle: titles[1], mainSchedule: newSchedule };
    return () => (besideTrack.value = undefined);
  }, [old, oldSchedule, newSchedule, ...titles]);
  return (
    <>
      <OtherShapes old={old.report} report={report} />
      <Await loaded={loaded}>{(comparison) => <Result comparison={comparison} />}</Await>
      {loaded.error && (
        <div class="pad">
          <Button onClick={stop}>{t('Stop comparing')}</Button>
        </div>
      )}
    </>
  );
}

function CompareTab({ report }: { report: Report }): JSX.Element {
  const old = analyses.value[BASELINE];
  return old ? <Comparing old={old} report={report} /> : <Choose report={report} />;
}

export default {
  tabs: [
    {
      id: 'compare',
      order: 60,
      title: () => t('Compare'),
      applies: (report) => report.schedules.length > 0 || Boolean(report.code),
      View: CompareTab,
    },
  ],
} satisfies Plugin;
