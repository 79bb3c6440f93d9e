// What stands over the events: arrows from each cause, the selection, and what the pointer is on.
import { NONE } from '../engine/types';
import { token } from '../lib/theme';
import type { Span } from '../workspace/types';
import { xOf } from './axis';
import { isCrowded, visibleStrips } from './draw-events';
import { type Box, boxOf, boxOfSpan, type Scene, type Target, visiblePart } from './scene';

// Every event waits for its issue and for the one before it, so arrows for those would say nothing.
const SIGNALS = new Set(['flag', 'barrier', 'cross-core', 'unit-flag', 'poll', 'buffer-lock', 'dependency']);
const PIXELS_PER_ARROW = 14;
const MAX_EFFECTS = 200;
const HEAD = 4;

type Context = CanvasRenderingContext2D;

function drawArrow(context: Context, scene: Scene, event: number): void {
  const cause = scene.events.data.columns.cause[event];
  if (cause === NONE) return;
  const [from, to] = [boxOf(scene, cause), boxOf(scene, event)];
  if (from.y === to.y || to.x < 0) return;
  const down = Math.sign(to.y - from.y);
  const [fromX, fromY] = [Math.max(-scene.width, Math.min(from.x + from.width, to.x)), from.y + from.height / 2];
  const [toX, toY] = [Math.min(2 * scene.width, to.x), to.y + (down > 0 ? 0 : to.height)];
  context.beginPath();
  context.moveTo(fromX, fromY);
  context.bezierCurveTo(toX, fromY, toX, (fromY + toY) / 2, toX, toY - down * HEAD);
  context.stroke();
  context.beginPath();
  context.arc(fromX, fromY, 1.5, 0, 2 * Math.PI);
  context.moveTo(toX, toY + down);
  context.lineTo(toX - HEAD * 0.7, toY - down * HEAD);
  context.lineTo(toX + HEAD * 0.7, toY - down * HEAD);
  context.fill();
}

/** Those that start and end in view; none if they would be too many to follow. */
export function drawSignalArrows(context: Context, scene: Scene): void {
  const { reasons, columns } = scene.events.data;
  const isSignal = reasons.map(({ name }) => SIGNALS.has(name));
  const waiting: number[] = [];
  for (const strip of visibleStrips(scene)) {
    if (strip.isThin || isCrowded(scene, strip)) continue;
    const [first, past] = scene.events.within(strip.lane, scene.window);
    for (let event = first; event < past; event++) if (isSignal[columns.reason[event]]) waiting.push(event);
  }
  if (waiting.length * PIXELS_PER_ARROW > scene.width) return;
  context.save();
  context.strokeStyle = context.fillStyle = token('--muted');
  context.globalAlpha = 0.6;
  for (const event of waiting) {
    const cause = columns.cause[event];
    const y = cause === NONE ? -1 : boxOf(scene, cause).y;
    if (y >= 0 && y < scene.height) drawArrow(context, scene, event);
  }
  context.restore();
}

function outline(context: Context, scene: Scene, box: Box, lineWidth: number): void {
  const { x, y, width, height } = visiblePart(box, scene.width);
  context.lineWidth = lineWidth;
  context.strokeRect(x - lineWidth / 2, y - lineWidth / 2, width + lineWidth - Number(width > 3), height + lineWidth);
}

/** `effects` are the events that waited for it. */
export function drawSelected(context: Context, scene: Scene, event: number, effects: readonly number[]): void {
  context.strokeStyle = context.fillStyle = token('--text');
  outline(context, scene, boxOf(scene, event), 2);
  context.lineWidth = 1.4;
  for (const waiting of [event, ...effects.slice(0, MAX_EFFECTS)]) drawArrow(context, scene, waiting);
}

export function drawHovered(context: Context, scene: Scene, { lane, event, gap }: Target): void {
  context.save();
  context.strokeStyle = context.fillStyle = token('--text');
  context.lineWidth = 1;
  if (event !== undefined) drawArrow(context, scene, event);
  if (gap) context.setLineDash([3, 3]);
  outline(context, scene, gap ? boxOfSpan(scene, lane, gap) : boxOf(scene, event), 1);
  context.restore();
}

export function drawRange(context: Context, scene: Scene, [from, to]: Span): void {
  const left = xOf(scene, from);
  const { x, width } = visiblePart({ x: left, y: 0, width: xOf(scene, to) - left, height: 0 }, scene.width);
  context.fillStyle = token('--accent');
  for (const edge of [x, x + width - 1]) context.fillRect(edge, 0, 1, scene.height);
  context.globalAlpha = 0.12;
  context.fillRect(x, 0, width, scene.height);
  context.globalAlpha = 1;
}

export function drawCursor(context: Context, scene: Scene, time: number): void {
  context.fillStyle = token('--error');
  context.fillRect(Math.min(xOf(scene, time), scene.width + 2) - 0.75, 0, 1.5, scene.height);
}
