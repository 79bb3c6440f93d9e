// Which part of a graph is in view: a point of the graph is on screen at `point * scale + offset`.
import type { Box, Point } from './types';

export interface Camera extends Point {
  scale: number;
}

type Size = Pick<Box, 'width' | 'height'>;

const SCALE = { least: 0.02, legible: 0.6, comfortable: 0.85, fitMost: 1.25, most: 4 };
const MARGIN = 16;

function centredOn(box: Box, view: Size, scale: number): Camera {
  return {
    scale,
    x: view.width / 2 - (box.x + box.width / 2) * scale,
    y: view.height / 2 - (box.y + box.height / 2) * scale,
  };
}

export function fitted(graph: Size, view: Size): Camera {
  const scale = Math.min(view.width / graph.width, view.height / graph.height, SCALE.fitMost);
  return centredOn({ x: 0, y: 0, width: graph.width, height: graph.height }, view, scale);
}

/** All of the graph if it can then be read, else as much as fits around `focus`. */
export function firstLook(graph: Size, view: Size, focus: Box | undefined): Camera {
  const whole = fitted(graph, view);
  if (whole.scale >= SCALE.legible || !focus) return whole;
  const scale = Math.max(SCALE.legible, Math.min(SCALE.comfortable, view.width / graph.width));
  const { x, y } = centredOn(focus, view, scale);
  const filling = (offset: number, room: number): number => (room > 0 ? room / 2 : Math.min(0, Math.max(room, offset)));
  return { scale, x: filling(x, view.width - graph.width * scale), y: filling(y, view.height - graph.height * scale) };
}

/** The screen point `about` stays where it is. */
export function zoomed(camera: Camera, factor: number, about: Point): Camera {
  const scale = Math.min(SCALE.most, Math.max(Math.min(SCALE.least, camera.scale), camera.scale * factor));
  const ratio = scale / camera.scale;
  return { scale, x: about.x - (about.x - camera.x) * ratio, y: about.y - (about.y - camera.y) * ratio };
}

export function onScreen({ x, y, scale }: Camera, box: Box): Box {
  return { x: box.x * scale + x, y: box.y * scale + y, width: box.width * scale, height: box.height * scale };
}

/** Moves as little as brings the box into view, and comes closer if it could not be read. */
export function revealing(camera: Camera, box: Box, view: Size): Camera {
  if (camera.scale < SCALE.legible / 2) return centredOn(box, view, SCALE.comfortable);
  const { x, y, width, height } = onScreen(camera, box);
  const shift = (start: number, size: number, room: number): number =>
    start < 0 ? MARGIN - start : start + size > room ? room - MARGIN - start - size : 0;
  return { ...camera, x: camera.x + shift(x, width, view.width), y: camera.y + shift(y, height, view.height) };
}
