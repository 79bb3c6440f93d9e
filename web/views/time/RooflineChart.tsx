// Work for each byte of global memory against work for each cycle, both on logarithmic axes.
import type { JSX } from 'preact';
import { formatCount, pipeColour, type Report, type Roofline, t } from '../../kit';

const PLOT = { left: 46, right: 272, top: 16, bottom: 112 };

/** Whole powers of ten around the values. */
function axis(values: number[], from: number, to: number): { at(value: number): number; ticks: number[] } {
  const low = Math.floor(Math.log10(Math.min(...values) / 2));
  const high = Math.ceil(Math.log10(Math.max(...values) * 1.5));
  const every = Math.ceil((high - low) / 4);
  return {
    at: (value) => from + ((Math.log10(value) - low) / (high - low)) * (to - from),
    ticks: Array.from({ length: Math.floor((high - low) / every) + 1 }, (_, index) => 10 ** (low + index * every)),
  };
}

function tickText(value: number): string {
  if (value >= 1e6) return `${formatCount(value / 1e6)}M`;
  return value >= 1e3 ? `${formatCount(value / 1e3)}k` : String(Number(value.toPrecision(1)));
}

export function RooflineChart({ roofline, floor }: { roofline: Roofline; floor: Report['floor'] }): JSX.Element {
  const {
    per_byte: intensity,
    per_cycle: rate,
    peak_per_cycle: peak,
    memory_bytes_per_cycle: memory,
    l2_bytes_per_cycle: l2,
    unit,
  } = roofline;
  const { operations } = roofline;
  const ideal = floor?.bytes ? { intensity: operations / floor.bytes, rate: operations / floor.cycles } : undefined;
  const x = axis([intensity, ideal?.intensity ?? intensity, peak / l2, peak / memory], PLOT.left, PLOT.right);
  const y = axis([rate, ideal?.rate ?? rate, peak, x.ticks[0] * memory * 2], PLOT.bottom, PLOT.top);
  const roof = (bandwidth: number): string =>
    `M${PLOT.left} ${y.at(x.ticks[0] * bandwidth)}L${x.at(peak / bandwidth)} ${y.at(peak)}H${PLOT.right}`;
  return (
    <svg class="time-roofline" viewBox="0 0 284 142" role="img" aria-label={roofline.sentence}>
      {y.ticks.map((tick) => (
        <g key={tick}>
          <path class="grid" d={`M${PLOT.left} ${y.at(tick)}H${PLOT.right}`} />
          <text x={PLOT.left - 5} y={y.at(tick) + 3} text-anchor="end">
            {tickText(tick)}
          </text>
        </g>
      ))}
      {x.ticks.map((tick) => (
        <text key={tick} x={x.at(tick)} y={PLOT.bottom + 13} text-anchor="middle">
          {tickText(tick)}
        </text>
      ))}
      <text x={PLOT.left} y={9}>
        {t('{unit} per cycle', { unit })}
      </text>
      <text x={PLOT.right} y={139} text-anchor="end">
        {t('{unit} per byte', { unit })}
      </text>
      <path class="roof" d={roof(memory)} />
      {l2 > memory && <path class="l2" d={roof(l2)} />}
      {l2 > memory && (
        <text x={x.at(peak / l2) - 8} y={y.at(peak)} text-anchor="end">
          L2
        </text>
      )}
      {ideal && (
        <g class="ideal">
          <title>{floor?.sentence}</title>
          <path d={`M${x.at(intensity)} ${y.at(rate)}L${x.at(ideal.intensity)} ${y.at(ideal.rate)}`} />
          <circle cx={x.at(ideal.intensity)} cy={y.at(ideal.rate)} r={4.5} />
        </g>
      )}
      <circle cx={x.at(intensity)} cy={y.at(rate)} r={4.5} fill={pipeColour(roofline.pipe)} />
    </svg>
  );
}
