// The figures that a lesson's text may name. All come from the engine, so they follow the model.
import { type Chip, formatBytes, formatCount, formatPercent, type Report } from '../../kit';
import { busyShare, cyclesOf, type Runs, speedUp } from './lesson';

export type Figures = Record<string, string>;

function figuresOfRun(report: Report): Figures {
  const shares = report.schedules[0].pipes.map(({ name }) => [name, formatPercent(busyShare(report, name))] as const);
  const topo = report.tasks?.topo;
  return {
    ...Object.fromEntries(shares),
    cycles: formatCount(cyclesOf(report)),
    read: formatBytes(report.run?.gm_read_bytes ?? 0),
    ...(topo && {
      threshold: formatCount(topo.threshold),
      edges: formatCount(topo.edges_before),
      merged: formatCount(topo.edges_after),
      virtual: formatCount(topo.pure + topo.mixed),
    }),
  };
}

export function figuresOf(runs: Runs, chips: Chip[]): Figures {
  const figures: Figures = { speedup: formatCount(speedUp(runs), 2) };
  for (const version of ['start', 'solution'] as const)
    for (const [name, figure] of Object.entries(figuresOfRun(runs[version]))) figures[`${version}.${name}`] = figure;
  const chip = chips.find(({ name }) => name === runs.start.run?.chip);
  for (const [memory, bytes] of Object.entries(chip?.bytes ?? {})) figures[memory] = formatBytes(bytes);
  return figures;
}
