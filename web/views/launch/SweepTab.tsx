// Time and bandwidth against a dimension, an attribute, a field or the block count, with a line for each value of another.
import type { JSX } from 'preact';
import { Badge, BasisBadge, Button, bytesWritten, download, Notice, type Report, t, viewState } from '../../kit';
import { sweptField, sweptValues, tell } from './editing';
import { findChoice, type SweepChoice, useSweepChoices } from './sweep-choices';
import { openPoint, sweepAsCsv, type SweepPoint, useSweep } from './sweep-points';
import { SweepAxisBoxes } from './SweepAxisBoxes';
import { SweepCharts } from './SweepChart';
import { SweepTable } from './SweepTable';
import { TuneButton, TuneResult, useTuner } from './Tune';
import './sweep.css';

const linesField = viewState('sweep.lines.field', '');
const linesValues = viewState('sweep.lines.values', '');

function othersThan(taken: SweepChoice | undefined, choices: SweepChoice[]): SweepChoice[] {
  return choices.filter(({ field }) => !taken?.field.split(',').includes(field));
}

export function SweepTab({ report }: { report: Report }): JSX.Element {
  const choices = useSweepChoices(report);
  const tuner = useTuner();
  const stored = findChoice(choices, sweptField.value);
  const across = { chosen: stored ?? choices.at(0), text: stored ? sweptValues.value : '' };
  const others = othersThan(across.chosen, choices);
  const lines = { chosen: findChoice(others, linesField.value), text: linesValues.value };
  const axes = [across, lines].flatMap(({ chosen, text }) => (chosen ? [{ ...chosen, text }] : []));
  const sweep = useSweep(
    report.subject.id,
    axes.map(({ field, text }) => ({ field, values: text.trim() || undefined })),
  );
  const { points, grid, notes, error } = sweep;
  const shown = {
    sweep,
    names: axes.map(({ name }) => name),
    isOpen: ({ values }: SweepPoint) => values.every((value, index) => Number(value) === Number(axes[index]?.value)),
    onPick: (point: SweepPoint) => tell(openPoint(sweep.axes, point)),
  };
  return (
    <>
      <div class="toolbar">
        <SweepAxisBoxes
          labels={{ field: t('What to vary'), values: t('Values to try') }}
          choices={choices}
          {...across}
          onChange={(field, text) => {
            sweptField.value = field;
            sweptValues.value = text;
          }}
        />
        <SweepAxisBoxes
          labels={{ field: t('A line for each value of'), values: t('Values of the lines') }}
          none={t('One line')}
          choices={others}
          {...lines}
          onChange={(field, text) => {
            linesField.value = field;
            linesValues.value = text;
          }}
        />
        <BasisBadge basis="modelled" />
        {points.some(({ assumptions }) => assumptions) && <Badge tone="warning">{t('with assumed values')}</Badge>}
        <span class="sweep-status muted small clip" role="status">
          {points.length < grid.length
            ? t('{done} of {count} points', { done: points.length, count: grid.length })
            : t('Pick a point to use its value.')}
        </span>
        <TuneButton tuner={tuner} />
        <Button kind="quiet" icon="download" onClick={() => download('sweep.csv', sweepAsCsv(sweep), 'text/csv')}>
          CSV
        </Button>
      </div>
      {tuner.search && <TuneResult search={tuner.search} />}
      {error && <Notice tone="error">{error}</Notice>}
      {notes.length > 0 && <p class="sweep-notes muted small">{notes.join(' ')}</p>}
      {grid.length > 0 && (
        <div class="sweep">
          <SweepCharts {...shown} />
          <SweepTable {...shown} written={bytesWritten(report.run)} />
        </div>
      )}
    </>
  );
}
