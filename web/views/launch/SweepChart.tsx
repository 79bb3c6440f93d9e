import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { formatCount, formatMicroseconds, t, ticks, useSize } from '../../kit';
import { problemOf, type Sweep, type SweepPoint } from './sweep-points';

const MARGIN = { left: 52, right: 32, top: 22, bottom: 22 };
const LABEL_WIDTH = 7;
const LEVEL_HEIGHT = 28;
// Values that span more than this many times are drawn on a logarithmic axis.
const LOGARITHMIC_SPAN = 100;

interface Props {
  sweep: Sweep;
  /** Of the axes. */
  names: string[];
  isOpen(point: SweepPoint): boolean;
  onPick(point: SweepPoint): void;
}

/** What a chart plots. */
interface Measure {
  title: string;
  of(point: SweepPoint): number;
  label(level: number): string;
  unit?: string;
  limits: { level: number; label: string }[];
}

function horizontalScale(values: number[], width: number): (value: string) => number {
  const positive = values.filter((value) => value > 0);
  const [least, most] = [Math.min(...positive), Math.max(...positive)];
  const grows =
    positive.length > 3 && positive.every((value, index) => value === least * (positive[1] / least) ** index);
  const isLogarithmic = values.every((value) => value >= 0) && (grows || most / least > LOGARITHMIC_SPAN);
  // A logarithmic axis has no place for 0, which goes one step before the least.
  const spread = isLogarithmic ? (value: number) => Math.log2(value || least / 4) : Number;
  const [start, end] = [spread(Math.min(...values)), spread(Math.max(...values))];
  const share = (value: number): number => (end > start ? (spread(value) - start) / (end - start) : 0.5);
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

function lineColour(index: number, count: number): JSX.CSSProperties {
  const share = (100 * index) / Math.max(1, count - 1);
  return { '--sweep-colour': `color-mix(in oklch decreasing hue, var(--accent), var(--critical) ${share}%)` };
}

function Chart({ sweep, measure, isOpen, onPick }: Props & { measure: Measure }): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  // All the values count, so that the axis holds still while points arrive.
  const [{ values }, second] = sweep.axes;
  const x = horizontalScale(values.map(Number), width);
  const sound = sweep.points.filter((point) => !problemOf(point));
  const top = 1.05 * Math.max(0.01, ...sound.map(measure.of), ...measure.limits.map(({ level }) => level));
  const floor = height - MARGIN.bottom;
  const y = (level: number): number => floor - (level / top) * (floor - MARGIN.top);
  const levels = sound.length > 0 ? ticks([0, top], Math.max(3, (floor - MARGIN.top) / LEVEL_HEIGHT)).values : [0];
  const lines = (second?.values ?? [undefined]).map((value) =>
    sweep.points.filter((point) => point.values[1] === value).sort((a, b) => x(a.value) - x(b.value)),
  );
  const place = (point: SweepPoint): string => `${x(point.value)},${problemOf(point) ? floor : y(measure.of(point))}`;
  const figure = (point: SweepPoint): string =>
    problemOf(point) ?? measure.label(measure.of(point)) + (measure.unit ?? '');
  return (
    <div class="sweep-chart" ref={frame}>
      <svg width={width} height={height} role="img" aria-label={measure.title}>
        <text x={8} y={13}>
          {measure.title}
        </text>
        {levels.map((level) => (
          <g key={level}>
            <line x1={MARGIN.left} x2={width - 8} y1={y(level)} y2={y(level)} />
            <text x={MARGIN.left - 6} y={y(level) + 4} text-anchor="end">
              {level ? measure.label(level) : 0}
            </text>
          </g>
        ))}
        {measure.limits.map(({ level, label }) => (
          <g key={label} class="sweep-limit">
            <line x1={MARGIN.left} x2={width - 8} y1={y(level)} y2={y(level)} />
            <text x={MARGIN.left + 4} y={y(level) + 12}>
              {label}
            </text>
          </g>
        ))}
        {withRoom(values, x).map((value) => (
          <text key={value} x={x(value)} y={height - 5} text-anchor="middle">
            {value}
          </text>
        ))}
        {lines.map((line, lineIndex) => (
          <g key={lineIndex} style={lineColour(lineIndex, lines.length)}>
            <polyline points={line.flatMap((point) => (problemOf(point) ? [] : place(point))).join(' ')} />
            {line.map((point, index) => (
              <g key={index} transform={`translate(${place(point)})`} onClick={() => onPick(point)}>
                <title>{`${point.values.join(' · ')}: ${figure(point)}`}</title>
                <circle class={isOpen(point) ? 'sweep-target current' : 'sweep-target'} r={7} />
                {problemOf(point) ? <path d="m-4-4 8 8m0-8-8 8" /> : <circle r={3} />}
              </g>
            ))}
          </g>
        ))}
      </svg>
    </div>
  );
}

const achieved = (point: SweepPoint): number => point.gb_per_second?.achieved ?? 0;

// The L2 cache's limit is far above the memory's, so it is drawn only once a point has passed that.
function bandwidthLimits(points: SweepPoint[]): Measure['limits'] {
  const chip = points.find((point) => point.gb_per_second)?.gb_per_second;
  if (!chip) return [];
  const memory = {
    level: chip.memory_limit,
    label: t('Memory: {rate} GB/s', { rate: formatCount(chip.memory_limit) }),
  };
  const l2 = { level: chip.l2_limit, label: t('L2 cache: {rate} GB/s', { rate: formatCount(chip.l2_limit) }) };
  return points.some((point) => achieved(point) > memory.level) ? [memory, l2] : [memory];
}

export function SweepCharts(props: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const [name, linesName] = props.names;
  const lines = props.sweep.axes.at(1)?.values;
  const time: Measure = {
    title: t('Time against {name}', { name }),
    of: ({ microseconds = 0 }) => microseconds,
    label: formatMicroseconds,
    limits: [],
  };
  const bandwidth: Measure = {
    title: t('GB/s against {name}', { name }),
    of: achieved,
    label: (rate) => formatCount(rate, 1),
    unit: ' GB/s',
    limits: bandwidthLimits(props.sweep.points),
  };
  return (
    <div class="sweep-plots">
      {lines && (
        <div class="sweep-legend muted small">
          {linesName}
          {lines.map((value, index) => (
            <span key={index} style={lineColour(index, lines.length)}>
              {value}
            </span>
          ))}
        </div>
      )}
      <div class={width < 2 * height ? 'sweep-charts stacked' : 'sweep-charts'} ref={frame}>
        <Chart {...props} measure={time} />
        <Chart {...props} measure={bandwidth} />
      </div>
    </div>
  );
}
