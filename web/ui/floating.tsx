// Things that open above the page.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from '../lib/i18n';
import { Button, type ButtonProps } from './controls';

const MARGIN = 8;

interface PopoverProps {
  /** Names the opened box. */
  title: string;
  button: ButtonProps;
  width?: number;
  children(close: () => void): ComponentChildren;
}

/** A button that opens a box below it. Escape, or a click or focus elsewhere, closes it. */
export function Popover({ title, button, width = 340, children }: PopoverProps): JSX.Element {
  const anchor = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<JSX.CSSProperties>();
  const close = (): void => {
    setPlace(undefined);
    anchor.current?.querySelector('button')?.focus();
  };
  const open = ({ currentTarget }: JSX.TargetedEvent<HTMLElement>): void => {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    const fittedLeft = Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN));
    setPlace({ left: fittedLeft, top: bottom + 4, width, maxHeight: innerHeight - bottom - 2 * MARGIN });
  };
  useLayoutEffect(() => {
    if (!place) return;
    anchor.current?.querySelector<HTMLElement>('[autofocus]')?.focus();
    const opened = new AbortController();
    const leave = ({ target }: Event): unknown => anchor.current?.contains(target as Node) || setPlace(undefined);
    for (const type of ['pointerdown', 'focusin']) addEventListener(type, leave, { signal: opened.signal });
    addEventListener('keydown', ({ key }) => key === 'Escape' && close(), { signal: opened.signal });
    return () => opened.abort();
  }, [place]);
  return (
    <div class="popover-anchor" ref={anchor}>
      <Button {...button} aria-haspopup="dialog" aria-expanded={Boolean(place)} onClick={place ? close : open} />
      {place && (
        <div class="popover" role="dialog" aria-label={title} tabIndex={0} style={place}>
          {children(close)}
        </div>
      )}
    </div>
  );
}

/** Modal for as long as it is rendered. */
export function Dialog(props: { title: string; onClose(): void; children: ComponentChildren }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="dialog" aria-label={props.title} onClose={props.onClose}>
      <div class="stack">
        <div class="row">
          <h2 class="grow">{props.title}</h2>
          <Button kind="quiet" icon="close" label={t('Close')} onClick={() => dialog.current?.close()} />
        </div>
        {props.children}
      </div>
    </dialog>
  );
}
