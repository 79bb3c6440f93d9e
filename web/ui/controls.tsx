// Buttons and fields. Plain <input>, <select> and <textarea> elements are styled too.
import type { ComponentChildren, ComponentProps, JSX } from 'preact';
import { Icon, type IconName } from './Icon';

export interface ButtonProps extends Omit<ComponentProps<'button'>, 'icon' | 'class' | 'label'> {
  kind?: 'plain' | 'primary' | 'quiet' | 'link';
  icon?: IconName;
  /** Names a button that shows only its icon. */
  label?: string;
  class?: string;
}

export function Button({
  kind = 'plain',
  icon,
  label,
  class: extra = '',
  children,
  ...rest
}: ButtonProps): JSX.Element {
  const classes = `button ${kind} ${children === undefined ? 'icon-only' : ''} ${extra}`;
  return (
    <button type="button" class={classes} aria-label={label} title={label} {...rest}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface FieldProps {
  label: string;
  hint?: ComponentChildren;
  error?: string;
  /** One input, select or textarea. */
  children: ComponentChildren;
}

export function Field({ label, hint, error, children }: FieldProps): JSX.Element {
  return (
    <div class="field">
      <label>
        <span class="field-label">{label}</span>
        {children}
      </label>
      {hint && <span class="field-hint">{hint}</span>}
      {error && (
        <span class="field-error" role="alert">
          {error}
        </span>
      )}
    </div>
  );
}

export interface ChoiceProps<Value extends string> {
  /** For screen readers. */
  label: string;
  value: Value;
  options: readonly { value: Value; label: string }[];
  onChange(value: Value): void;
}

export function Select<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): JSX.Element {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
      {options.map((option) => (
        <option key={option.value} value={option.value}>
          {option.label}
        </option>
      ))}
    </select>
  );
}

/** Options that read as their values. */
export const plainOptions = <Value extends string>(values: readonly Value[]): ChoiceProps<Value>['options'] =>
  values.map((value) => ({ value, label: value }));

/** A few choices, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>): JSX.Element {
  return (
    <div class="segmented" role="group" aria-label={label}>
      {options.map((option) => (
        <Button
          key={option.value}
          kind="quiet"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
        >
          {option.label}
        </Button>
      ))}
    </div>
  );
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): JSX.Element {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}
