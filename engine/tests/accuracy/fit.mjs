// Fits a few constants by Gauss-Newton steps on log(predicted / measured). Each group of near-identical
// kernels weighs the same, large misses weigh less, and each constant is pulled toward its unfitted value.

const FITTED = ['latency_spread', 'latency_under_load', 'cache_write_back'];

const NOISE = 0.1; // of one measurement, as a logarithm
const FREEDOM = Math.log(2); // how far a constant is expected to be from its unfitted value
const STEPS = 7;
const PROBE = 0.05;

function solve(matrix, vector) {
  const rows = matrix.map((row, index) => [...row, vector[index]]);
  // The matrix is positive definite, so no pivoting is needed.
  for (const [index, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[index] / pivot[index];
      row.forEach((value, column) => (row[column] = value - factor * pivot[column]));
    }
  }
  return rows.map((row, index) => row.at(-1) / row[index]);
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

export const unfittedValues = ({ constants }) =>
  Object.fromEntries(constants.map(({ name, unfitted }) => [name, unfitted]));

export async function fit(engine, cases) {
  const unfitted = FITTED.map((name) => unfittedValues(engine)[name]);
  const valuesAt = (shifts) => Object.fromEntries(FITTED.map((name, i) => [name, unfitted[i] * Math.exp(shifts[i])]));
  const missesAt = async (shifts) =>
    (await engine.predict(cases, valuesAt(shifts))).map((time, i) => Math.log(time / cases[i].measured));
  const groupShare = cases.map(({ group }) => 1 / cases.filter((other) => other.group === group).length);

  let shifts = FITTED.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const misses = await missesAt(shifts);
    const weights = misses.map((miss, i) => groupShare[i] / NOISE / Math.max(NOISE, Math.abs(miss)));
    const slopes = [];
    for (const probed of FITTED.keys()) {
      const moved = await missesAt(shifts.map((shift, i) => shift + (i === probed ? PROBE : 0)));
      slopes.push(moved.map((miss, i) => (miss - misses[i]) / PROBE));
    }
    const weighted = (a, b) => sum(weights.map((weight, i) => weight * a[i] * b[i]));
    const curvature = slopes.map((a, i) => slopes.map((b, j) => weighted(a, b) + (i === j ? FREEDOM ** -2 : 0)));
    const change = solve(
      curvature,
      slopes.map((slope, i) => weighted(slope, misses) + shifts[i] / FREEDOM ** 2),
    );
    shifts = shifts.map((shift, i) => shift - Math.max(-0.5, Math.min(0.5, change[i] / (1 + step / 4))));
  }
  return Object.fromEntries(
    Object.entries(valuesAt(shifts)).map(([name, value]) => [name, Number(value.toPrecision(3))]),
  );
}

// Each case's time by a fit that never saw its group.
export async function heldOutTimes(engine) {
  const times = new Map();
  for (const group of new Set(engine.cases.map((entry) => entry.group))) {
    const held = engine.cases.filter((entry) => entry.group === group);
    const values = await fit(
      engine,
      engine.cases.filter((entry) => entry.group !== group),
    );
    (await engine.predict(held, values)).forEach((time, i) => times.set(held[i], time));
  }
  return engine.cases.map((entry) => times.get(entry));
}
