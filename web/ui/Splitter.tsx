import type { JSX } from 'preact';

const KEY_STEP = 0.04;

interface Props {
  label: string;
  /** Of the line itself. */
  orientation: 'horizontal' | 'vertical';
  /** How much of the parent lies before the line, from 0 to 1. */
  share: number;
  onChange(share: number): void;
}

/** A line between two panes of a flex box, moved by dragging or the arrow keys. */
export function Splitter({ label, orientation, share, onChange }: Props): JSX.Element {
  const change = (next: number): void => onChange(Math.min(0.9, Math.max(0.1, next)));
  const drag = ({ currentTarget, pointerId, clientX, clientY }: JSX.TargetedPointerEvent<HTMLElement>): void => {
    const box = currentTarget.parentElement?.getBoundingClientRect();
    if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
    change(orientation === 'horizontal' ? (clientY - box.top) / box.height : (clientX - box.left) / box.width);
  };
  const step = (event: KeyboardEvent): void => {
    const direction = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 }[event.key];
    if (direction) change(share + direction * KEY_STEP);
  };
  return (
    <div
      class={`splitter ${orientation}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(share * 100)}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
