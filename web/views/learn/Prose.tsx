import type { JSX } from 'preact';
import { t } from '../../kit';
import type { Figures } from './figures';

const MARKED = /(`[^`]+`|\*\*[^*]+\*\*|\{[\w.]+\})/;

/** A lesson's text, with its figures filled in. They show as "…" until they have come. */
export function Prose({ text, figures }: { text: string; figures?: Figures }): JSX.Element {
  const parts = text.split(MARKED).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith('`')) return <code key={index}>{part.slice(1, -1)}</code>;
    if (part.startsWith('*')) return <strong key={index}>{part.slice(2, -2)}</strong>;
    return (
      <span key={index} class="learn-figure" title={t("From the engine's model of the chip")}>
        {figures?.[part.slice(1, -1)] ?? '…'}
      </span>
    );
  });
  return <>{parts}</>;
}
