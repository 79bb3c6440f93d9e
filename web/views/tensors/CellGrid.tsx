// Draws cells and moves among them. What a cell means is the painter's business.
import type { JSX } from 'preact';

/** A sign or a pattern must say all that the colour does. */
export interface Paint {
  look: string;
  sign?: string;
  title?: string;
}

interface Props {
  label: string;
  columns: number;
  paints: Paint[];
  chosen?: number;
  onChoose(index: number): void;
  onZoom(isInward: boolean): void;
}

export function Swatch({ paint: { look, sign } }: { paint: Paint }): JSX.Element {
  return (
    <span class={`tensors-cell ${look}`} aria-hidden="true">
      {sign}
    </span>
  );
}

export function CellGrid({ label, columns, paints, chosen, onChoose, onZoom }: Props): JSX.Element {
  const onKeyDown = (event: KeyboardEvent): void => {
    const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in steps) {
      const next = chosen === undefined ? 0 : chosen + steps[event.key];
      if (paints[next]) onChoose(next);
    } else if (['+', '=', 'Enter', '-'].includes(event.key)) onZoom(event.key !== '-');
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <div
      class="tensors-grid"
      style={{ gridTemplateColumns: `repeat(${columns}, minmax(0, 24px))` }}
      role="application"
      aria-label={label}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onDblClick={() => onZoom(true)}
    >
      {paints.map(({ look, sign, title }, index) => (
        <span
          key={index}
          class={`tensors-cell ${look} ${index === chosen ? 'chosen' : ''}`}
          title={title}
          aria-hidden="true"
          onClick={() => onChoose(index)}
        >
          {sign}
        </span>
      ))}
    </div>
  );
}
