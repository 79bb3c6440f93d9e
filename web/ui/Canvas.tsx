import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { isDark } from '../lib/theme';
import type { Size } from './size';

interface Props extends Size {
  /** Called after each render, on a cleared canvas whose unit is the CSS pixel on any screen. */
  draw(context: CanvasRenderingContext2D): void;
  class?: string;
}

export function Canvas({ width, height, draw, class: className }: Props): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  const [pixelWidth, pixelHeight] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  useLayoutEffect(() => {
    const context = ref.current?.getContext('2d');
    if (!context || pixelWidth <= 0 || pixelHeight <= 0) return;
    context.clearRect(0, 0, pixelWidth, pixelHeight);
    context.save();
    context.scale(pixelWidth / width, pixelHeight / height);
    draw(context);
    context.restore();
  }, [draw, pixelWidth, pixelHeight, isDark.value]);
  const style = { width, height, display: 'block' };
  return (
    <canvas ref={ref} class={className} width={pixelWidth} height={pixelHeight} style={style} aria-hidden="true" />
  );
}
