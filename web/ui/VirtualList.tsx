import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useSize } from './size';

// Browsers cap an element's height, so a longer list scrolls faster than its rows.
const MAX_HEIGHT = 8_000_000;

interface Props {
  label: string;
  count: number;
  rowHeight?: number;
  /** A row's cells. They must not be focusable: the list is one stop for the keyboard. */
  row(index: number): ComponentChildren;
  /** Scrolled into view when it changes. */
  selected?: number;
  /** The row at the top at first, if none is selected. */
  initial?: number;
  /** By a click or the arrow keys. */
  onSelect?(index: number): void;
  /** By a double click or Enter. */
  onActivate?(index: number): void;
  /** Which rows are in view, for fetching them; `end` is past the last. */
  onRange?(first: number, end: number): void;
  class?: string;
}

/** Any number of rows of one height. It fills a parent that is a flex column, such as `.fill`. */
export function VirtualList(props: Props): JSX.Element {
  const { count, rowHeight = 22, selected, onSelect, onActivate } = props;
  const id = useId();
  const ref = useRef<HTMLDivElement>(null);
  const { height } = useSize(ref);
  const [scrollTop, setScrollTop] = useState(0);
  const fullHeight = count * rowHeight;
  const speed = fullHeight > MAX_HEIGHT ? (fullHeight - height) / (MAX_HEIGHT - height) : 1;
  const top = Math.max(0, Math.min(scrollTop * speed, fullHeight - height));
  const first = Math.floor(top / rowHeight);
  const end = Math.min(count, Math.ceil((top + height) / rowHeight));

  useEffect(() => props.onRange?.(first, end), [first, end, selected]);
  useLayoutEffect(() => {
    if (selected === undefined && ref.current) ref.current.scrollTop = ((props.initial ?? 0) * rowHeight) / speed;
  }, []);
  useLayoutEffect(() => {
    if (selected === undefined || !ref.current || height === 0) return;
    const rowTop = selected * rowHeight;
    const nearest = Math.max(rowTop + rowHeight - height, Math.min(top, rowTop));
    const isFar = Math.abs(nearest - top) > 2 * rowHeight;
    ref.current.scrollTop = (isFar ? rowTop - (height - rowHeight) / 2 : nearest) / speed;
    setScrollTop(ref.current.scrollTop);
  }, [selected, height === 0]);

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && selected !== undefined) return onActivate?.(selected);
    const page = Math.max(1, end - first - 2);
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -count, End: count }[event.key];
    if (step === undefined || !onSelect || count === 0) return;
    event.preventDefault();
    onSelect(Math.max(0, Math.min(count - 1, (selected ?? first - 1) + step)));
  };
  const isSelectedShown = selected !== undefined && selected >= first && selected < end;
  return (
    <div
      ref={ref}
      class={`virtual-list ${props.class ?? ''}`}
      role="listbox"
      tabIndex={0}
      aria-label={props.label}
      aria-activedescendant={isSelectedShown ? `${id}-${selected}` : undefined}
      onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      onKeyDown={onKeyDown}
    >
      <div class="virtual-extent" style={{ height: Math.min(fullHeight, MAX_HEIGHT) }}>
        <div class="virtual-rows" style={{ height: Math.min(height, fullHeight) }}>
          {Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset).map((index) => (
            <div
              key={index}
              id={`${id}-${index}`}
              class="virtual-row"
              role="option"
              aria-selected={index === selected}
              aria-posinset={index + 1}
              aria-setsize={count}
              style={{ height: rowHeight, marginTop: index === first ? first * rowHeight - top : 0 }}
              onClick={() => onSelect?.(index)}
              onDblClick={() => onActivate?.(index)}
            >
              {props.row(index)}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}
