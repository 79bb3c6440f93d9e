// `make accuracy` prints the tables and draws the plot. `make fit` passes --write, which first fits and stores.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/pipescope.mjs';
import { busyTimes, openTimedCases } from './cases.mjs';
import { FOLDS, measure } from './figures.mjs';
import { fit } from './fit.mjs';
import { plot } from './plot.mjs';
import { percent } from './statistics.mjs';

const row = (name, ...cells) => console.log(name.padEnd(46) + cells.map((cell) => `${cell}`.padStart(11)).join(''));
const beside = (time, measured) => [time.toFixed(2), percent(time / measured - 1)];

function print({ cases, classes, summaries }) {
  row('Launch (µs)', 'Class', 'Measured', 'Held out', 'Error', 'Shipped', 'Error');
  for (const { name, measured, heldOut, shipped, ...entry } of cases)
    row(name, entry.class, measured.toFixed(2), ...beside(heldOut, measured), ...beside(shipped, measured));
  row('\nBusy time (µs)', 'Measured', 'Shipped', 'Error');
  for (const { name, measured, predicted } of [...busyTimes(cases), ...busyTimes(cases, true)])
    row(name, measured.toFixed(2), ...beside(predicted, measured));
  row('\n', 'Count', 'Median', '90th', 'Spearman');
  for (const [title, { count, median, ninetieth, spearman }] of Object.entries(summaries))
    row(title, count, percent(median), percent(ninetieth), spearman.toFixed(3));
  row('\nClass, held out', 'Count', 'Median', '90th', 'Band');
  for (const { name, count, median, ninetieth, band } of classes)
    row(name, count, percent(median), percent(ninetieth), percent(band));
}

function store({ values, folds }, { classes, summaries }) {
  const { count, median, ninetieth } = summaries['Each group held out'];
  const lines = [
    '// Written by `make fit` from launches timed on boards (docs/accuracy.md). Do not edit.',
    ...Object.entries(values).map(([name, value]) => `FITTED(${name}, ${value})`),
    `HELD_OUT(${count}, ${median.toFixed(3)}, ${ninetieth.toFixed(3)})`,
    ...classes.map(({ name, count, band }) => `BAND(CLASS_${name.toUpperCase()}, ${count}, ${band})`),
  ];
  writeFileSync(join(root, 'engine/chip/fitted.def'), `${lines.join('\n')}\n`);
  writeFileSync(FOLDS, `${JSON.stringify(folds, null, 2)}\n`);
}

const engine = await openTimedCases();
const fitted = process.argv.includes('--write') ? await fit(engine) : undefined;
const figures = await measure(engine, fitted?.folds);
engine.close();

const picture = fitted ? 'docs/images/accuracy.svg' : 'build/accuracy.svg';
writeFileSync(join(root, picture), plot(figures.cases));
if (fitted) store(fitted, figures);
else print(figures);
console.log(`Predicted against measured: ${picture}`);
