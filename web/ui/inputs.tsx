// Boxes of one line. `label` names each for screen readers.
import type { ComponentProps, JSX } from 'preact';
import { useState } from 'preact/hooks';

interface InputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  label: string;
  value: string | number | undefined;
  onChange(text: string): unknown;
}

/** Passes on each change as it is typed. */
export function TextInput({ label, value = '', onChange, ...rest }: InputProps): JSX.Element {
  const change = (event: JSX.TargetedEvent<HTMLInputElement>): unknown => onChange(event.currentTarget.value);
  return <input aria-label={label} value={value} spellcheck={false} autocomplete="off" onInput={change} {...rest} />;
}

export function SearchInput(props: InputProps): JSX.Element {
  return <TextInput type="search" placeholder={props.label} {...props} />;
}

/** Keeps what is being typed while answers arrive, and passes it on at Enter or when it is left. */
export function SettledInput({ label, value, onChange, ...rest }: InputProps): JSX.Element {
  const [draft, setDraft] = useState<string>();
  const settle = async (text: string): Promise<void> => {
    await onChange(text);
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

interface NumberProps extends Omit<InputProps, 'onChange'> {
  /** Gets undefined once the box is emptied. The engine says what is wrong with a number out of range. */
  onChange(value: number | undefined): unknown;
}

export function NumberInput({ onChange, ...rest }: NumberProps): JSX.Element {
  const change = (text: string): unknown => onChange(text.trim() === '' ? undefined : Number(text));
  return <SettledInput class="number-input" type="number" min={0} {...rest} onChange={change} />;
}
