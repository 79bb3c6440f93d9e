// Predicted against measured, on logarithmic axes.
const SIZE = 420;
const MARGIN = 56;
const TICKS = [1, 10, 100, 1000, 10000, 100000];
const [LEAST, MOST] = [0.7, 200000];
const BAND = 0.25;

const along = (value) => (Math.log(value / LEAST) / Math.log(MOST / LEAST)) * SIZE;
const x = (value) => (MARGIN + along(value)).toFixed(1);
const y = (value) => (16 + SIZE - along(value)).toFixed(1);

export function plot(cases) {
  const grid = TICKS.map(
    (tick) =>
      `<path d="M${x(tick)} ${y(LEAST)}V${y(MOST)}M${x(LEAST)} ${y(tick)}H${x(MOST)}" stroke="#e3e6ea"/>` +
      `<text x="${x(tick)}" y="${SIZE + 34}" text-anchor="middle">${tick}</text>` +
      `<text x="${MARGIN - 8}" y="${y(tick)}" dy="4" text-anchor="end">${tick}</text>`,
  );
  const corners = [
    [LEAST, LEAST],
    [LEAST, LEAST * (1 + BAND)],
    [MOST / (1 + BAND), MOST],
    [MOST, MOST],
    [MOST, MOST * (1 - BAND)],
    [LEAST / (1 - BAND), LEAST],
  ];
  const points = cases.map(
    ({ name, measured, heldOut }) =>
      `<circle cx="${x(measured)}" cy="${y(heldOut)}" r="3" fill="#0072b2" fill-opacity=".7"><title>${name}</title></circle>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE + MARGIN + 16}" height="${SIZE + 64}" font-family="sans-serif" font-size="12" fill="#333">
<rect width="100%" height="100%" fill="#fff"/>
${grid.join('\n')}
<polygon points="${corners.map(([a, b]) => `${x(a)},${y(b)}`).join(' ')}" fill="#0072b2" fill-opacity=".1"/>
<path d="M${x(LEAST)} ${y(LEAST)}L${x(MOST)} ${y(MOST)}" stroke="#888"/>
${points.join('\n')}
<text x="${MARGIN + SIZE / 2}" y="${SIZE + 54}" text-anchor="middle">Measured on a board (µs); the band is ±${100 * BAND}%</text>
<text transform="translate(16 ${16 + SIZE / 2}) rotate(-90)" text-anchor="middle">Predicted, group held out (µs)</text>
</svg>
`;
}
