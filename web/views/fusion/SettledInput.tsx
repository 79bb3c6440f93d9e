import type { ComponentProps, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface Props extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string | number;
  onSettle(text: string): unknown;
}

/** Keeps what is being typed while answers arrive, and passes it on at Enter or when it is left. */
export function SettledInput({ label, value, onSettle, ...rest }: Props): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const settle = async (text: string): Promise<void> => {
    await onSettle(text);
    setDraft((now) => (now === text ? undefined : now));
  };
  return (
    <input
      aria-label={label}
      value={draft ?? value}
      spellcheck={false}
      autocomplete="off"
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => void settle(event.currentTarget.value)}
      {...rest}
    />
  );
}
