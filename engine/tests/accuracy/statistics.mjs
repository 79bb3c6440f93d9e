// Interpolated between neighbours, as spreadsheets and NumPy do.
export function percentile(values, share) {
  const sorted = [...values].sort((a, b) => a - b);
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (sorted[Math.ceil(place)] - below) * (place % 1);
}

function ranks(values) {
  const count = (test) => values.filter(test).length;
  return values.map((value) => count((other) => other < value) + (count((other) => other === value) - 1) / 2);
}

export function spearman(a, b) {
  const middle = (a.length - 1) / 2;
  const [x, y] = [a, b].map((values) => ranks(values).map((rank) => rank - middle));
  const dot = (u, v) => u.reduce((total, value, i) => total + value * v[i], 0);
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}

export function summarise(predicted, measured) {
  const errors = predicted.map((time, i) => Math.abs(time / measured[i] - 1));
  return {
    count: errors.length,
    median: percentile(errors, 0.5),
    ninetieth: percentile(errors, 0.9),
    spearman: spearman(predicted, measured),
  };
}

export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export const factorOff = ({ heldOut, measured }) => Math.max(heldOut / measured, measured / heldOut) - 1;

// The share, in whole percent, that a further launch like these stays within 9 times in 10.
export function band(cases) {
  const sorted = cases.map(factorOff).sort((a, b) => a - b);
  return Math.ceil(100 * sorted[Math.min(Math.ceil(0.9 * (sorted.length + 1)), sorted.length) - 1]) / 100;
}
