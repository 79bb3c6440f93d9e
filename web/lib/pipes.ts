// One colour for each pipe, in every view and theme. The hues are Okabe and Ito's, which stay apart
// under the common kinds of colour blindness: blues load, green and red compute, amber and pink store.
const COLOURS: Record<string, string> = {
  SCALAR: '#9aa3b2',
  FLOWCTRL: '#7d8799',
  MTE2: '#2f8ad0',
  MTE1: '#7cc7f0',
  VECTOR: '#00a67a',
  VECTOR2: '#63cfae',
  CUBE: '#e06a1b',
  MTE3: '#e9ad1f',
  FIXP: '#cf82ae',
  MTE: '#6fa8bd',
  MTE4: '#6fa8bd',
  MTE5: '#6fa8bd',
};
const OTHER = '#9a94cf';

/** "#rrggbb". PIPE_INK is legible on each. */
export function pipeColour(pipe: string | undefined): string {
  return pipe && Object.hasOwn(COLOURS, pipe) ? COLOURS[pipe] : OTHER;
}

export const PIPE_INK = '#0b0f16';
