import type { ComponentChildren, JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { t } from '../../kit';
import type { Refusal } from './editing';

interface Props {
  name: string;
  /** Small print after the name, such as a type. */
  detail?: string;
  value: string;
  placeholder?: string;
  assumed?: boolean;
  /** Gets undefined once the box is emptied. */
  onValue(value: string | undefined): Refusal;
  buttons?: ComponentChildren;
  /** The line below. */
  children?: ComponentChildren;
}

// A long name wraps between its words, as in hidDim|Compress|Num.
const withBreaks = (name: string): ComponentChildren =>
  name.split(/(?<=[a-z])(?=[A-Z])|(?<=[_.])/).map((word, index) => [index > 0 && <wbr />, word]);

/** A named number that takes effect as it is typed. Enter makes an assumed value the user's own. */
export function ValueRow({
  name,
  detail,
  value,
  placeholder,
  assumed,
  onValue,
  buttons,
  children,
}: Props): JSX.Element {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const latest = useRef<Refusal>();
  const dropTyped = (): unknown => document.activeElement === input.current || setTyped(undefined);
  const send = async (text: string): Promise<void> => {
    setTyped(text);
    const refusal = (latest.current = onValue(text.trim() || undefined));
    const message = await refusal;
    if (latest.current !== refusal) return;
    latest.current = undefined;
    setError(message);
    if (!message) dropTyped();
  };
  const onKeyDown = ({ key, currentTarget }: JSX.TargetedKeyboardEvent<HTMLInputElement>): void => {
    if (key === 'Enter') void send(currentTarget.value);
    if (key !== 'Escape') return;
    setTyped(undefined);
    setError(undefined);
  };
  return (
    <div class="launch-row">
      <span class="launch-name">
        {withBreaks(name)} {detail && <span class="launch-type">{detail}</span>}
      </span>
      <input
        ref={input}
        class={assumed ? 'launch-value assumed' : 'launch-value'}
        aria-label={name}
        aria-invalid={Boolean(error)}
        title={assumed ? t('Assumed. Type the real value, or press Enter if this is it.') : undefined}
        value={typed ?? value}
        placeholder={placeholder}
        spellcheck={false}
        autocomplete="off"
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => void send(event.currentTarget.value)}
        onBlur={() => error || latest.current || setTyped(undefined)}
        onKeyDown={onKeyDown}
      />
      <span class="launch-buttons">{buttons}</span>
      {error ? (
        <span class="launch-below field-error" role="alert">
          {error}
        </span>
      ) : (
        children && <span class="launch-below muted">{children}</span>
      )}
    </div>
  );
}
