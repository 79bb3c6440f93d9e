// The figures that a lesson's text may name. All come from the engine, so they follow the model.
import { type Chip, formatBytes, formatCount, formatPercent, type Report } from '../../kit';
import { busyShare, cyclesOf, type Runs, speedUp } from './lesson';

export type Figures = Record<string, string>;

function figuresOfRun(report: Report): Figures {
  const pipes = report.schedules.at(0)?.pipes ?? [];
  const shares = pipes.map(({ name }) => [name, formatPercent(busyShare(report, name))] as const);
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

/** `attempt` is the run of the program in the editor. */
export function figuresOf(runs: Runs, attempt: Report | undefined, chips: Chip[]): Figures {
  const figures: Figures = { speedup: formatCount(speedUp(runs), 2) };
  for (const [version, report] of Object.entries({ ...runs, ...(attempt && { attempt }) }))
    for (const [name, figure] of Object.entries(figuresOfRun(report))) figures[`${version}.${name}`] = figure;
  const chip = chips.find(({ name }) => name === runs.start.run?.chip);
  for (const [memory, bytes] of Object.entries(chip?.bytes ?? {})) figures[memory] = formatBytes(bytes);
  return figures;
}
