import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { formatDuration, formatLarge, t, ticks, useSize } from '../../kit';
import type { SweepPoint } from './types';

const MARGIN = { left: 64, right: 28, top: 20, bottom: 22 };
const LABEL_WIDTH = 7;
// Values that span more than this many times are drawn on a logarithmic axis.
const LOGARITHMIC_SPAN = 100;

export const problemOf = (point: SweepPoint): string | undefined => point.problem ?? point.stop_cause;

interface Props {
  name: string;
  /** All of them, so that the axis holds still while points arrive. */
  values: string[];
  points: SweepPoint[];
  current?: string;
  onPick(point: SweepPoint): void;
}

function horizontalScale(values: number[], width: number): (value: string) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const doubles = values.length > 3 && values.every((value, index) => value === least * 2 ** index);
  const spread = least > 0 && (doubles || most / least > LOGARITHMIC_SPAN) ? Math.log2 : Number;
  const span = spread(most) - spread(least);
  const share = (value: number): number => (span ? (spread(value) - spread(least)) / span : 0.5);
  return (value) => MARGIN.left + 12 + share(Number(value)) * (width - MARGIN.left - MARGIN.right - 12);
}

function withRoom(values: string[], x: (value: string) => number): string[] {
  let free = -Infinity;
  return [...values]
    .sort((a, b) => x(a) - x(b))
    .filter((value) => {
      const half = ((value.length + 1) * LABEL_WIDTH) / 2;
      if (x(value) - half < free) return false;
      free = x(value) + half;
      return true;
    });
}

export function SweepChart({ name, values, points, current, onPick }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const x = horizontalScale(values.map(Number), width);
  const sound = points.filter((point) => !problemOf(point)).sort((a, b) => x(a.value) - x(b.value));
  const top = 1.05 * Math.max(10, ...sound.map(({ cycles = 0 }) => cycles));
  const floor = height - MARGIN.bottom;
  const y = (cycles = 0): number => floor - (cycles / top) * (floor - MARGIN.top);
  const levels = sound.length > 0 ? ticks([0, top], Math.max(2, height / 36)).values : [0];
  return (
    <div class="sweep-chart" ref={frame}>
      <svg width={width} height={height} role="img" aria-label={t('Cycles against {name}', { name })}>
        <text x={8} y={13}>
          {t('Cycles against {name}', { name })}
        </text>
        {levels.map((cycles) => (
          <g key={cycles}>
            <line x1={MARGIN.left} x2={width - 8} y1={y(cycles)} y2={y(cycles)} />
            <text x={MARGIN.left - 6} y={y(cycles) + 4} text-anchor="end">
              {formatLarge(cycles)}
            </text>
          </g>
        ))}
        {withRoom(values, x).map((value) => (
          <text key={value} x={x(value)} y={height - 5} text-anchor="middle">
            {value}
          </text>
        ))}
        <polyline points={sound.map(({ value, cycles }) => `${x(value)},${y(cycles)}`).join(' ')} />
        {points.map((point, index) => (
          <g
            key={index}
            transform={`translate(${x(point.value)} ${problemOf(point) ? floor : y(point.cycles)})`}
            onClick={() => onPick(point)}
          >
            <title>{`${point.value}: ${problemOf(point) ?? formatDuration(point.cycles ?? 0, point.mhz)}`}</title>
            <circle class={point.value === current ? 'sweep-target current' : 'sweep-target'} r={7} />
            {problemOf(point) ? <path d="m-4-4 8 8m0-8-8 8" /> : <circle r={3.5} />}
          </g>
        ))}
      </svg>
    </div>
  );
}
