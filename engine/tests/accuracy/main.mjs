// `make accuracy` prints the table and draws the plot. `make fit` passes --write, which also stores the fit.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/pipescope.mjs';
import { openTimedCases } from './cases.mjs';
import { fit, heldOutTimes, unfittedValues } from './fit.mjs';
import { plot } from './plot.mjs';
import { heldOutLine, percent, summarise } from './statistics.mjs';

function printCases(cases, heldOut, shipped) {
  const row = (name, ...cells) => console.log(name.padEnd(28) + cells.map((cell) => cell.padStart(13)).join(''));
  row('Launch (µs)', 'Measured', 'Held out', 'Error', 'As shipped', 'Error');
  cases.forEach(({ name, measured }, i) => {
    const columns = [heldOut[i], shipped[i]].flatMap((time) => [time.toFixed(2), percent(time / measured - 1)]);
    row(name, measured.toFixed(2), ...columns);
  });
}

function printSummary(title, { median, ninetieth, spearman }) {
  console.log(
    `${title.padEnd(28)}median ${percent(median)}, 90th percentile ${percent(ninetieth)}, Spearman ${spearman.toFixed(3)}`,
  );
}

function writeFit(values, launches, heldOut) {
  const lines = [
    '// Written by `make fit` from launches timed on boards (docs/accuracy.md). Do not edit.',
    ...Object.entries(values).map(([name, value]) => `FITTED(${name}, ${value})`),
    heldOutLine(launches, heldOut),
  ];
  writeFileSync(join(root, 'engine/chip/fitted.def'), `${lines.join('\n')}\n`);
}

const writes = process.argv.includes('--write');
const engine = await openTimedCases();
const { cases } = engine;
const measured = cases.map((entry) => entry.measured);
const values = writes ? await fit(engine, cases) : {};
const heldOut = await heldOutTimes(engine);
const shipped = await engine.predict(cases, values);

printCases(cases, heldOut, shipped);
console.log();
printSummary('Each group held out', summarise(heldOut, measured));
printSummary('As shipped, fitted to all', summarise(shipped, measured));
printSummary('Nothing fitted', summarise(await engine.predict(cases, unfittedValues(engine)), measured));
engine.close();

const picture = writes ? 'docs/images/accuracy.svg' : 'build/accuracy.svg';
writeFileSync(join(root, picture), plot(cases, heldOut));
console.log(`Predicted against measured: ${picture}`);
if (writes) {
  writeFit(values, cases.length, summarise(heldOut, measured));
  console.log(values);
}
