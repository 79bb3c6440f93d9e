// A track's rows and events. A crowded lane is drawn as a band, with only its wide events on top.
import type { Lane } from '../engine/types';
import { PIPE_INK, pipeColour } from '../lib/pipes';
import { token } from '../lib/theme';
import { timeAt, xOf } from './axis';
import { type Band, drawBands } from './density';
import { firstAbove } from './events';
import { rowsBetween, type Strip } from './rows';
import { type Box, boxOfSpan, type Scene, spanOf, visiblePart } from './scene';

// A lane is crowded when its events average less room than this.
const PIXELS_PER_EVENT = 3;
// With less room than this, the notches of flags would hide the work.
const PIXELS_PER_FLAG = 14;
const NEIGHBOURS_SEEN = 8;
const WIDE_EVENT = 6;
const FONT_SIZE = 10.5;
const CHARACTER_WIDTH = FONT_SIZE * 0.61;
// In characters. Less of a name than this says nothing.
const SHORTEST_LABEL = 6;
const DIMMED = 0.25;

type Context = CanvasRenderingContext2D;

function hatch(context: Context, { x, y, width, height }: Box, colour: string): void {
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  context.clip();
  context.beginPath();
  for (let left = x - height; left < x + width; left += 6) {
    context.moveTo(left, y + height);
    context.lineTo(left + height, y);
  }
  context.strokeStyle = colour;
  context.globalAlpha *= 0.45;
  context.stroke();
  context.restore();
}

function tint(context: Context, { x, y, width, height }: Box, alpha: number): void {
  const outer = context.globalAlpha;
  context.globalAlpha = outer * alpha;
  context.fillRect(x, y, width, height);
  context.globalAlpha = outer;
}

function drawLabel(context: Context, label: string, box: Box, colour: string): void {
  const left = Math.max(0, box.x) + 4;
  const room = Math.floor((box.x + box.width - left - 2) / CHARACTER_WIDTH);
  if (room < Math.min(SHORTEST_LABEL, label.length) || box.height < FONT_SIZE) return;
  context.fillStyle = colour;
  context.fillText(
    label.length > room ? `${label.slice(0, room - 1)}…` : label,
    left,
    box.y + box.height / 2 + 0.5,
    room * CHARACTER_WIDTH,
  );
}

// Shorter events that start within this one are drawn over it.
function uncoveredPart(scene: Scene, lane: Lane, event: number, box: Box): Box {
  const { start, end } = scene.events;
  const past = Math.min(lane.first + lane.count, event + NEIGHBOURS_SEEN);
  let left = box.x;
  for (let next = event + 1; next < past && start[next] < end[event]; next++)
    if (end[next] > start[next] && end[next] < end[event]) left = Math.max(left, xOf(scene, end[next]));
  return { ...box, x: left, width: box.x + box.width - left };
}

// Work is solid, a flag is a notch, a stall is pale, and what is unknown or never ends is hatched.
function drawEvent(context: Context, scene: Scene, lane: Lane, event: number): void {
  const kind = scene.events.kindOf(event);
  // Work overlaps the work before it by its latency, and is drawn from where that ends.
  const [start, end] = spanOf(scene.events, event);
  const covered = kind === 'work' && event > lane.first ? scene.events.end[scene.events.furthest[event - 1]] : start;
  const box = visiblePart(boxOfSpan(scene, lane, [covered < end ? Math.max(start, covered) : start, end]), scene.width);
  const colour = kind === 'blocked' ? token('--error') : pipeColour(lane.pipe);
  if (box.width > 3) box.width -= 1;
  context.fillStyle = colour;
  if (kind === 'work') {
    context.fillRect(box.x, box.y, box.width, box.height);
  } else if (kind === 'sync') {
    if (box.width > 1) tint(context, box, 0.14);
    context.fillStyle = token('--muted');
    context.fillRect(box.x + box.width - 1, box.y + box.height * 0.6, 1, box.height * 0.4 + 1);
  } else {
    tint(context, box, kind === 'summary' ? 0.4 : 0.2);
    if (kind === 'unknown' || kind === 'blocked') hatch(context, box, colour);
  }
  drawLabel(
    context,
    scene.events.labelOf(event),
    uncoveredPart(scene, lane, event, box),
    kind === 'work' ? PIPE_INK : token('--text'),
  );
}

function drawWideEvents(context: Context, scene: Scene, lane: Lane): void {
  const { events } = scene;
  const least = timeAt(scene, WIDE_EVENT) - scene.window[0];
  for (let x = 0, next = lane.first, drawn = -1; x <= scene.width; x += WIDE_EVENT) {
    next = events.after(lane, timeAt(scene, x), next);
    const event = next > lane.first ? events.furthest[next - 1] : drawn;
    if (event !== drawn && events.end[event] - events.start[event] >= least) drawEvent(context, scene, lane, event);
    drawn = event;
  }
}

export function visibleStrips(scene: Scene): Strip[] {
  return rowsBetween(scene.layout, scene.scrollTop, scene.scrollTop + scene.height).flatMap(({ strips }) => strips);
}

export function isCrowded(scene: Scene, { lane, isThin }: Strip): boolean {
  const [first, past] = scene.events.within(lane, scene.window);
  return (past - first) * PIXELS_PER_EVENT * (isThin ? 8 : 1) > scene.width;
}

function drawRows(context: Context, scene: Scene, gridTimes: readonly number[]): void {
  const rows = rowsBetween(scene.layout, scene.scrollTop, scene.scrollTop + scene.height);
  context.fillStyle = token('--sunken');
  for (const { kind, top, height } of rows)
    if (kind === 'heading') context.fillRect(0, top - scene.scrollTop, scene.width, height);
  context.fillStyle = token('--line');
  for (const { kind, top } of rows)
    if (kind !== 'lane' && top > 0) context.fillRect(0, top - scene.scrollTop, scene.width, 1);
  context.globalAlpha = 0.6;
  for (const time of gridTimes) context.fillRect(Math.round(xOf(scene, time)), 0, 1, scene.height);
}

// Of events that fall in one pixel, only the first is drawn.
function drawMatches(context: Context, scene: Scene, lane: Lane, matches: readonly number[]): void {
  const { events } = scene;
  const [first, past] = events.within(lane, scene.window);
  const pixel = timeAt(scene, 1) - scene.window[0];
  const placeOf = (event: number): number => firstAbove((at) => matches[at], 0, matches.length, event - 1);
  for (let at = placeOf(first); at < matches.length && matches[at] < past;) {
    const event = matches[at];
    drawEvent(context, scene, lane, event);
    at = placeOf(events.after(lane, events.start[event] + pixel, event + 1));
  }
}

/** If there are `matches`, in index order, all other events are dimmed. */
export function drawEvents(
  context: Context,
  scene: Scene,
  gridTimes: readonly number[],
  matches: readonly number[],
): void {
  const { events, window } = scene;
  const strips = visibleStrips(scene);
  const crowded = new Set(strips.filter((strip) => isCrowded(scene, strip)));
  const bandOf = ({ lane, top, height }: Strip): Band => ({
    events,
    lanes: [lane],
    window,
    y: top - scene.scrollTop,
    height,
  });
  context.font = `${FONT_SIZE}px ${token('--mono')}`;
  context.textBaseline = 'middle';
  drawRows(context, scene, gridTimes);
  context.globalAlpha = matches.length > 0 ? DIMMED : 1;
  drawBands(context, [...crowded].map(bandOf), scene.width);
  for (const strip of strips) {
    if (crowded.has(strip)) {
      drawWideEvents(context, scene, strip.lane);
      continue;
    }
    const [first, past] = events.within(strip.lane, window);
    const showsFlags = !strip.isThin && (past - first) * PIXELS_PER_FLAG < scene.width;
    for (let event = first; event < past; event++) {
      const isMinor = events.kindOf(event) === 'sync' && (strip.isThin || events.end[event] === events.start[event]);
      if (events.end[event] >= window[0] && (showsFlags || !isMinor)) drawEvent(context, scene, strip.lane, event);
    }
  }
  context.globalAlpha = 1;
  for (const { lane } of strips) drawMatches(context, scene, lane, matches);
}
