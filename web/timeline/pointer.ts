// The mouse, the wheel and the finger.
import type { JSX } from 'preact';
import type { Controller } from './controller';

const DRAG_THRESHOLD = 4;
const PIXELS_PER_LINE = 16;
const ZOOM_PER_PIXEL = 1.004;

export interface Point {
  x: number;
  y: number;
}

export function pointIn(element: Element, { clientX, clientY }: MouseEvent): Point {
  const { left, top } = element.getBoundingClientRect();
  return { x: clientX - left, y: clientY - top };
}

interface Gesture {
  drag(to: Point, from: Point): void;
  click?(at: Point): void;
}

/** Follows a press until it is let go. One that hardly moved is a click. */
export function followPress(press: JSX.TargetedPointerEvent<HTMLElement>, gesture: Gesture): void {
  if (press.button !== 0) return;
  const element = press.currentTarget;
  const from = pointIn(element, press);
  const pressed = new AbortController();
  let isDrag = false;
  const move = (event: PointerEvent): void => {
    const to = pointIn(element, event);
    isDrag ||= Math.hypot(to.x - from.x, to.y - from.y) > DRAG_THRESHOLD;
    if (isDrag) gesture.drag(to, from);
  };
  const release = ({ type }: PointerEvent): void => {
    pressed.abort();
    if (!isDrag && type === 'pointerup') gesture.click?.(from);
  };
  addEventListener('pointermove', move, { signal: pressed.signal });
  addEventListener('pointerup', release, { signal: pressed.signal });
  addEventListener('pointercancel', release, { signal: pressed.signal });
}

/** Sideways pans. Up and down zooms with Ctrl, as a pinch does, or where it would have nothing to scroll. */
export function onWheel(
  wheel: JSX.TargetedWheelEvent<HTMLElement>,
  controller: Controller,
  alwaysZooms: boolean,
): void {
  const unit = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
  const { currentTarget: element, deltaX, deltaY } = wheel;
  if (wheel.shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
    controller.pan(((deltaX || deltaY) * unit) / element.clientWidth);
  else if (wheel.ctrlKey || wheel.metaKey || alwaysZooms)
    controller.zoom(ZOOM_PER_PIXEL ** (deltaY * unit), pointIn(element, wheel).x / element.clientWidth);
  else return;
  wheel.preventDefault();
}
