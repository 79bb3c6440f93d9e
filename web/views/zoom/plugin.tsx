// A long launch: the way to any block and cycle and back, and what was counted at a steady rate.
import { effect } from '@preact/signals';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Field, formatCount, leaveZoom, MAIN, type Plugin, Popover, readNumber } from '../../kit';
import { type Report, selection, shownSchedules, showsZoom, t, TextInput } from '../../kit';
import { changeSetup, nextTrackStep, timeWindow, zoomInto } from '../../kit';

function GoToForm({ report: { run, schedules }, onDone }: { report: Report; onDone(): void }): JSX.Element {
  const [texts, setTexts] = useState(['', '']);
  const [wasSent, setWasSent] = useState(false);
  const boxes = [
    { label: t('Block'), max: (run?.blocks ?? 1) - 1, placeholder: t('one that runs at the cycle') },
    { label: t('From cycle'), max: Math.floor(schedules[0].cycles), placeholder: t('the start of the block') },
  ];
  const readings = boxes.map(({ max }, at) => (texts[at].trim() ? readNumber(texts[at], { min: 0, max }) : undefined));
  const send = (event: Event): void => {
    event.preventDefault();
    setWasSent(true);
    if (readings.some((reading) => reading?.refusal)) return;
    const [block, cycle] = readings.map((reading) => reading && Number(reading.value));
    onDone();
    void zoomInto({ block, cycle });
  };
  return (
    <form class="stack" onSubmit={send}>
      {boxes.map(({ label, max, placeholder }, at) => (
        <Field
          key={at}
          label={label}
          hint={t('{from} to {to}', { from: 0, to: formatCount(max) })}
          error={wasSent ? readings[at]?.refusal : undefined}
        >
          <TextInput
            label={label}
            autofocus={at === 0}
            placeholder={placeholder}
            value={texts[at]}
            onChange={(text) => setTexts((all) => all.map((old, index) => (index === at ? text : old)))}
          />
        </Field>
      ))}
      <Button kind="primary" type="submit">
        {t('Show its events')}
      </Button>
    </form>
  );
}

function GoTo({ report }: { report: Report }): JSX.Element {
  const title = t('Go to block / cycle');
  return (
    <Popover title={title} width={280} button={{ children: title }}>
      {(close) => <GoToForm report={report} onDone={close} />}
    </Popover>
  );
}

function Back(): JSX.Element {
  return (
    <Button icon="back" onClick={leaveZoom}>
      {t('Whole launch')}
    </Button>
  );
}

function Steady({ report: { run } }: { report: Report }): JSX.Element {
  return (
    <p class="muted small" data-testid="steady">
      {t('{count} of the cycles were counted at a steady rate.', { count: formatCount(run?.leapt_cycles ?? 0) })}{' '}
      <Button
        kind="link"
        title={t('Step through every trip and block (slower)')}
        onClick={() => changeSetup({ folding: 'off' })}
      >
        {t('Time each')}
      </Button>
    </p>
  );
}

// A finding or a table may select an event of the first timeline while the zoom alone is shown.
function followSelection(): void {
  effect(() => {
    const { analysis = MAIN, schedule, event } = selection.value;
    if (analysis !== MAIN || schedule !== undefined || event === undefined) return;
    if (!showsZoom.peek() || shownSchedules.peek().length > 1) return;
    shownSchedules.value = [];
    timeWindow.value = undefined;
    nextTrackStep.value = 'reveal';
  });
}

const canZoom = ({ subject, schedules: [first] }: Report): boolean =>
  subject.kind === 'kernel' && !!first?.is_partial && first.basis !== 'measured';

export default {
  timelineTools: [
    { order: 5, applies: () => showsZoom.value, View: Back },
    { order: 10, applies: canZoom, View: GoTo },
  ],
  verdict: [{ order: 60, applies: ({ run }) => !!run?.leapt_cycles, View: Steady }],
  start: followSelection,
} satisfies Plugin;
