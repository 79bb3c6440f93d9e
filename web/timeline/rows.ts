// Where lanes stand, top to bottom. A core is a heading and a row for each lane, or one row of thin strips
// when it is collapsed. Lengths are CSS pixels from the top of the first row.
import type { Lane } from '../engine/types';
import { firstAbove } from './events';

const HEADING_HEIGHT = 20;
const LANE_HEIGHT = { minAlone: 16, min: 20, max: 30 };
// With more lanes than this, only a few cores start open.
const LANES_ALL_OPEN = 14;
const CORES_OPEN = 2;
// A core that works less than this share of the busiest one starts collapsed.
const NEARLY_IDLE = 0.05;

export interface Core {
  name: string;
  lanes: Lane[];
}

export interface Strip {
  lane: Lane;
  top: number;
  height: number;
  isThin: boolean;
}

export interface Row {
  /** 'lone' is the only lane of its core, which needs no heading. */
  kind: 'heading' | 'collapsed' | 'lane' | 'lone';
  core: Core;
  top: number;
  height: number;
  strips: Strip[];
}

export interface Layout {
  rows: Row[];
  strips: Map<Lane, Strip>;
  height: number;
}

/** Lanes with no event and no work are left out, unless they are `kept`. */
export function coresOf(lanes: readonly Lane[], kept: readonly Lane[] = []): Core[] {
  const cores: Core[] = [];
  for (const lane of lanes.filter((each) => each.count > 0 || each.busy > 0 || kept.includes(each))) {
    const last = cores.at(-1);
    if (last?.name === lane.group) last.lanes.push(lane);
    else cores.push({ name: lane.group, lanes: [lane] });
  }
  return cores;
}

const busyOf = ({ lanes }: Core): number => lanes.reduce((most, { busy }) => Math.max(most, busy), 0);

/** All if there are few; else the first that works of each make-up, such as one cube core and one vector core. */
export function initiallyOpen(cores: readonly Core[]): Set<string> {
  if (cores.reduce((sum, { lanes }) => sum + lanes.length, 0) <= LANES_ALL_OPEN)
    return new Set(cores.map(({ name }) => name));
  const firsts = new Map<string, string>();
  const busiest = cores.reduce((most, core) => Math.max(most, busyOf(core)), 0);
  for (const { name, lanes } of cores.filter((core) => busyOf(core) >= NEARLY_IDLE * busiest)) {
    const makeUp = lanes.map((lane) => lane.name).join();
    if (!firsts.has(makeUp)) firsts.set(makeUp, name);
  }
  return new Set([...firsts.values()].slice(0, CORES_OPEN));
}

function arrange(cores: readonly Core[], isOpen: (core: Core) => boolean, laneHeight: number): Layout {
  const rows: Row[] = [];
  let top = 0;
  const add = (kind: Row['kind'], core: Core, height: number, lanes: Lane[]): void => {
    const each = (height - 4) / lanes.length;
    const isThin = kind === 'collapsed';
    const strips = lanes.map((lane, place) => ({ lane, top: top + 2 + place * each, height: each, isThin }));
    rows.push({ kind, core, top, height, strips });
    top += height;
  };
  for (const core of cores) {
    if (core.lanes.length === 1) {
      add('lone', core, laneHeight, core.lanes);
    } else if (isOpen(core)) {
      add('heading', core, HEADING_HEIGHT, []);
      for (const lane of core.lanes) add('lane', core, laneHeight, [lane]);
    } else {
      add('collapsed', core, Math.max(HEADING_HEIGHT, 4 + 3 * Math.min(core.lanes.length, 8)), core.lanes);
    }
  }
  return {
    rows,
    strips: new Map(rows.flatMap(({ strips }) => strips.map((strip) => [strip.lane, strip]))),
    height: top,
  };
}

/** Lanes grow a little to use spare `room`. */
export function layOut(cores: readonly Core[], isOpen: (core: Core) => boolean, room: number): Layout {
  const min = cores.every(({ lanes }) => lanes.length === 1) ? LANE_HEIGHT.minAlone : LANE_HEIGHT.min;
  const tight = arrange(cores, isOpen, min);
  const laneRows = tight.rows.filter(({ kind }) => kind === 'lane' || kind === 'lone').length;
  const spare = Math.floor((room - tight.height) / Math.max(1, laneRows));
  return spare > 0 ? arrange(cores, isOpen, Math.min(LANE_HEIGHT.max, min + spare)) : tight;
}

export function rowsBetween({ rows }: Layout, top: number, bottom: number): Row[] {
  const first = firstAbove((row) => rows[row].top + rows[row].height, 0, rows.length, top);
  return rows.slice(
    first,
    firstAbove((row) => rows[row].top, first, rows.length, bottom),
  );
}

export function stripAt(layout: Layout, y: number): Strip | undefined {
  const strips = rowsBetween(layout, y, y)[0]?.strips ?? [];
  return strips.find(({ top, height }) => y < top + height) ?? strips.at(-1);
}
