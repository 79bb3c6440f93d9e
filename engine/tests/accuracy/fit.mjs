// Fits a few constants by Gauss-Newton steps on log(predicted / measured). Each group of near-identical
// kernels weighs the same, large misses weigh less, and each constant is pulled toward its unfitted value.

const FITTED = [
  'latency_spread',
  'latency_under_load',
  'data_miss',
  'cache_write_back',
  'write_rate',
  'crowded_fetch',
  'half_bandwidth_cores',
];

// Mechanisms that one group alone shows, with the values that turn them off.
export const ONLY_WITNESS = {
  'vllm-rope': { crowded_fetch: 0 },
  aes: { ub_store_latency: 0 },
  'evo-stream': { half_bandwidth_cores: 0 },
  'matmul-add-c2v': { l2_write_cost: 1 },
};

const NOISE = 0.1; // of one measurement, as a logarithm
const FREEDOM = Math.log(2); // how far a constant is expected to be from its unfitted value
const ROUNDS = 2; // of timing every launch with each constant moved
const STEPS = 20;
const PROBE = 0.1;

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

// The shifts of the constants that suit these rows best. Each row's miss is taken to be straight about `around`.
function bestShifts(rows, around) {
  const votes = rows.map(({ group }) => 1 / rows.filter((other) => other.group === group).length);
  const slopes = FITTED.map((_, i) => rows.map((row) => row.slopes[i]));
  let shifts = FITTED.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const misses = rows.map((row) => row.miss + sum(row.slopes.map((slope, i) => slope * (shifts[i] - around[i]))));
    const weights = misses.map((miss, i) => votes[i] / NOISE / Math.max(NOISE, Math.abs(miss)));
    const weighted = (a, b) => sum(weights.map((weight, i) => weight * a[i] * b[i]));
    const curvature = slopes.map((a, i) => slopes.map((b, j) => weighted(a, b) + (i === j ? FREEDOM ** -2 : 0)));
    const change = solve(
      curvature,
      slopes.map((slope, i) => weighted(slope, misses) + shifts[i] / FREEDOM ** 2),
    );
    shifts = shifts.map((shift, i) => shift - change[i]);
  }
  return shifts;
}

// The constants fitted to all launches, and for each group those fitted to the others.
export async function fit(engine) {
  const { cases, constants } = engine;
  const listed = FITTED.map((name) => constants.find((constant) => constant.name === name));
  const valuesAt = (shifts) =>
    Object.fromEntries(
      listed.map(({ name, unfitted }, i) => [name, Number((unfitted * Math.exp(shifts[i])).toPrecision(3))]),
    );
  const missesAt = async (shifts) =>
    (await engine.predict(cases, () => valuesAt(shifts))).map((time, i) => Math.log(time / cases[i].measured));

  let rows, around;
  let shifts = FITTED.map(() => 0);
  for (let round = 0; round < ROUNDS; round++) {
    around = shifts;
    rows = (await missesAt(around)).map((miss, i) => ({ group: cases[i].group, miss, slopes: [] }));
    for (const probed of FITTED.keys()) {
      const moved = await missesAt(around.map((shift, i) => shift + (i === probed ? PROBE : 0)));
      rows.forEach((row, i) => row.slopes.push((moved[i] - row.miss) / PROBE));
    }
    shifts = bestShifts(rows, around);
  }
  const without = (group) =>
    valuesAt(
      bestShifts(
        rows.filter((row) => row.group !== group),
        around,
      ),
    );
  return { values: valuesAt(shifts), folds: Object.fromEntries(cases.map(({ group }) => [group, without(group)])) };
}
