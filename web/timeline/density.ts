// Lanes with more events than pixels. Each pixel is as opaque as its lane is busy during it, which takes one
// search for each pixel. All such lanes go into one small image, a line each, that is then stretched.
import type { Lane } from '../engine/types';
import { pipeColour } from '../lib/pipes';
import type { Span } from '../workspace/types';
import type { EventIndex } from './events';

// So that a lane that is hardly ever busy still differs from an idle one.
const MIN_ALPHA = 70;

export interface Band {
  events: EventIndex;
  /** They share a colour, and their mean is shown. */
  lanes: readonly Lane[];
  window: Span;
  y: number;
  height: number;
}

const lines = document.createElement('canvas');

function busyShares({ events, lanes, window: [from, to] }: Band, pixels: number): Float64Array {
  const shares = new Float64Array(pixels);
  const step = (to - from) / pixels;
  for (const lane of lanes) {
    let next = events.after(lane, from);
    let before = events.busyUntil(lane, from, next);
    for (let pixel = 0; pixel < pixels; pixel++) {
      const time = from + (pixel + 1) * step;
      next = events.after(lane, time, next);
      const busy = events.busyUntil(lane, time, next);
      shares[pixel] += (busy - before) / step / lanes.length;
      before = busy;
    }
  }
  return shares;
}

function fillLine({ data, width }: ImageData, line: number, band: Band): void {
  const colour = parseInt(pipeColour(band.lanes[0].pipe).slice(1), 16);
  const shares = busyShares(band, width);
  for (let pixel = 0, at = line * width * 4; pixel < width; pixel++, at += 4) {
    if (shares[pixel] < 1e-9) continue;
    data[at] = colour >> 16;
    data[at + 1] = (colour >> 8) & 255;
    data[at + 2] = colour & 255;
    data[at + 3] = MIN_ALPHA + (255 - MIN_ALPHA) * shares[pixel];
  }
}

export function drawBands(context: CanvasRenderingContext2D, bands: readonly Band[], width: number): void {
  if (bands.length === 0) return;
  const image = new ImageData(context.canvas.width, bands.length);
  bands.forEach((band, line) => fillLine(image, line, band));
  if (lines.width < image.width || lines.height < image.height)
    Object.assign(lines, { width: image.width, height: image.height });
  lines.getContext('2d')?.putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  bands.forEach(({ y, height }, line) => context.drawImage(lines, 0, line, image.width, 1, 0, y, width, height));
}
