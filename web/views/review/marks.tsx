// The comments' numbers, on the timeline and in the code.
import type { JSX } from 'preact';
import { analyses, type CodeLine, MAIN, type Pin, showPanel, t, type TrackView } from '../../kit';
import { comments, foundPins, goTo } from './places';

const MARK_SIZE = 18;

// A range is marked along the top, and an event at its first corner.
function boxOf(pin: Pin, view: TrackView): { x: number; y: number; width: number } | undefined {
  const { analysis = MAIN, schedule, event, range } = foundPins.value.get(pin)?.selection ?? {};
  const id = schedule ?? analyses.value[analysis]?.report.schedules[0]?.id;
  if (analysis !== view.analysis || id !== view.data.id) return undefined;
  const box = event !== undefined && event in view.data.columns.start ? view.box(event) : undefined;
  return range ? { x: view.x(range[0]), y: box?.y ?? 0, width: view.x(range[1]) - view.x(range[0]) } : box;
}

export function TimelineMarks({ view }: { view: TrackView }): JSX.Element {
  const marks = comments.value.map(({ text, pin }, index) => {
    const box = pin && boxOf(pin, view);
    if (!pin || !box || box.x > view.width || box.x + box.width < 0 || box.y < 0 || box.y > view.height) return null;
    const left = Math.max(0, box.x);
    const show = (): void => {
      showPanel('comments');
      goTo(pin);
    };
    return (
      <span key={index}>
        {pin.range && (
          <span
            class="review-range"
            style={{ left, top: box.y, width: Math.min(view.width, box.x + box.width) - left }}
          />
        )}
        <button
          type="button"
          class="review-number review-pin"
          style={{ left: Math.min(left, view.width - MARK_SIZE), top: Math.max(0, box.y - MARK_SIZE + 4) }}
          title={text}
          aria-label={t('Comment {number}', { number: index + 1 })}
          onClick={show}
        >
          {index + 1}
        </button>
      </span>
    );
  });
  return <>{marks}</>;
}

export function CodeMarks({ line }: { line: CodeLine }): JSX.Element {
  const marks = comments.value.map(
    ({ text, pin }, index) =>
      pin?.address === line.address &&
      !pin.analysis && (
        <span key={index} class="review-number" title={text}>
          {index + 1}
        </span>
      ),
  );
  return <>{marks}</>;
}
