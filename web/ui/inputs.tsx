// Boxes of one line. `label` names each for screen readers.
import type { ComponentProps, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from '../lib/i18n';
import { type NumberRange, type Reading, readNumber } from '../lib/typed-number';
import { readShape, shapeOf, shapeText } from '../lib/typed-shape';

interface BoxProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange' | 'ref'> {
  label: string;
  value: string | number | undefined;
}

interface InputProps extends BoxProps {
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

export interface DraftProps extends BoxProps {
  /** Is not asked about an empty box. */
  read(text: string): Reading;
  /** Gets '' once the box is emptied. It may give a refusal. */
  apply(value: string): Promise<string | undefined | void> | void;
  /** Enter applies the value even if nothing was typed. */
  confirms?: boolean;
  /** The up and down arrows add and take 1. */
  steps?: boolean;
  /** What the value belongs to. A draft is dropped when one of these changes. */
  owners?: readonly unknown[];
}

interface Draft {
  text: string;
  refusal?: string;
}

/**
 * What is typed is a draft, and is applied only at Enter or when the box is left. A draft that is refused stays, with
 * the reason after the box. Escape drops it, and so does a change of the value from elsewhere.
 */
export function DraftInput(props: DraftProps): JSX.Element {
  const { label, value = '', read, apply, confirms, steps, owners = [], ...rest } = props;
  const [draft, setDraft] = useState<Draft>();
  const box = useRef<HTMLInputElement>(null);
  const sent = useRef<{ draft: Draft; value: string }>();
  const refusalId = useId();

  // The answer to what the box itself applied must not wipe what has been typed since.
  useLayoutEffect(() => {
    const isAnswer = sent.current?.value === String(value) || sent.current?.value === '';
    if (!isAnswer) setDraft(undefined);
    sent.current = undefined;
  }, [value]);
  useLayoutEffect(() => setDraft(undefined), owners);

  const settle = async (settled: Draft): Promise<void> => {
    if (sent.current?.draft === settled) return;
    setDraft(settled);
    const reading = settled.text.trim() ? read(settled.text) : { value: '' };
    if (reading.value !== undefined) sent.current = { draft: settled, value: reading.value };
    const refusal = reading.value === undefined ? reading.refusal : await apply(reading.value);
    setDraft((now) => (now !== settled ? now : refusal ? { text: settled.text, refusal } : undefined));
  };
  const step = (text: string, by: number): void => {
    const next = String(Number(read(text).value) + by);
    if (!read(next).refusal) void settle({ text: next });
  };
  const onKeyDown = (event: JSX.TargetedKeyboardEvent<HTMLInputElement>): void => {
    if (event.isComposing) return;
    const { key, currentTarget } = event;
    if (key === 'Enter' && (draft || confirms)) void settle(draft ?? { text: currentTarget.value });
    else if (key === 'Escape' && draft) setDraft(undefined);
    else if (steps && (key === 'ArrowUp' || key === 'ArrowDown')) step(currentTarget.value, key === 'ArrowUp' ? 1 : -1);
    else return;
    event.preventDefault();
  };
  // A box keeps the caret while the user looks at another window, and is not left by being removed.
  const onBlur = (): void => {
    if (draft && !draft.refusal && box.current && box.current !== document.activeElement) void settle(draft);
  };
  return (
    <>
      <input
        {...rest}
        ref={box}
        aria-label={label}
        aria-invalid={Boolean(draft?.refusal)}
        aria-describedby={draft?.refusal && refusalId}
        data-is-draft={Boolean(draft)}
        title={draft ? t('Enter applies this, and Escape takes it back.') : rest.title}
        value={draft?.text ?? value}
        spellcheck={false}
        autocomplete="off"
        onInput={(event) => setDraft({ text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
        onBlur={onBlur}
      />
      {draft?.refusal && (
        <span id={refusalId} class="field-error refusal" role="alert">
          {draft.refusal}
        </span>
      )}
    </>
  );
}

/** A draft of any text. */
export function SettledInput({ onChange, ...rest }: InputProps): JSX.Element {
  const apply = async (text: string): Promise<void> => void (await onChange(text));
  return <DraftInput {...rest} read={(value) => ({ value })} apply={apply} />;
}

interface NumberProps extends Omit<BoxProps, keyof NumberRange>, Partial<NumberRange> {
  /** Gets only numbers in the range, and undefined once the box is emptied. */
  onChange(value: number | undefined): unknown;
}

export function NumberInput({ min = 0, max = 2 ** 32 - 1, step, onChange, ...rest }: NumberProps): JSX.Element {
  const apply = async (text: string): Promise<void> => void (await onChange(text ? Number(text) : undefined));
  return (
    <DraftInput
      class="number-input"
      {...rest}
      steps
      read={(text) => readNumber(text, { min, max, step })}
      apply={apply}
    />
  );
}

interface ShapeProps extends Omit<DraftProps, 'value' | 'read' | 'apply' | 'steps'> {
  value: readonly number[] | undefined;
  /** Gets undefined once the box is emptied. It may give a refusal. */
  apply(shape: number[] | undefined): ReturnType<DraftProps['apply']>;
}

export function ShapeInput({ value, apply, ...rest }: ShapeProps): JSX.Element {
  return (
    <DraftInput
      {...rest}
      value={value && shapeText(value)}
      read={readShape}
      apply={(text) => apply(text ? shapeOf(text) : undefined)}
    />
  );
}
