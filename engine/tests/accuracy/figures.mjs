// Every published figure, measured again from the constants that `make fit` stored for each held-out group.
import { readFileSync } from 'node:fs';
import { busyTimes } from './cases.mjs';
import { ONLY_WITNESS } from './fit.mjs';
import { band, summarise } from './statistics.mjs';

export const FOLDS = new URL('folds.json', import.meta.url);
export const CLASSES = ['short', 'cube', 'scalar', 'vector'];

const summariseBy = (rows, key) =>
  summarise(
    rows.map((row) => row[key]),
    rows.map((row) => row.measured),
  );

export async function measure(engine, folds = JSON.parse(readFileSync(FOLDS, 'utf8'))) {
  const heldOut = await engine.predict(engine.cases, ({ group }) => folds[group]);
  const witnesses = engine.cases.filter(({ group }) => group in ONLY_WITNESS);
  const unaided = await engine.predict(witnesses, ({ group }) => ({ ...folds[group], ...ONLY_WITNESS[group] }));
  const cases = engine.cases.map((entry, i) => ({
    ...entry,
    heldOut: heldOut[i],
    unaided: unaided[witnesses.indexOf(entry)] ?? heldOut[i],
  }));
  // A class has too few launches to claim less than all show, and a new kernel may need a mechanism that we lack.
  const leastBand = band(cases.map(({ unaided, measured }) => ({ heldOut: unaided, measured })));
  const classes = CLASSES.map((name) => {
    const members = cases.filter((entry) => entry.class === name);
    return { name, members, ...summariseBy(members, 'heldOut'), band: Math.max(band(members), leastBand) };
  });
  const summaries = {
    'Each group held out': summariseBy(cases, 'heldOut'),
    'The same, without what only that group shows': summariseBy(cases, 'unaided'),
    'As shipped': summariseBy(cases, 'shipped'),
    'Busy times of pipes': summariseBy(busyTimes(cases), 'predicted'),
    'Task Duration': summariseBy(busyTimes(cases, true), 'predicted'),
  };
  return { cases, classes, summaries };
}
