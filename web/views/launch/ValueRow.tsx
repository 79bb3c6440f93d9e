import type { ComponentChildren, JSX } from 'preact';
import { DraftInput, files, type NumberRange, type Reading, readNumber, t } from '../../kit';
import type { Refusal } from './editing';

interface Props {
  name: string;
  /** Small print after the name, such as a type. */
  detail?: string;
  value: string;
  /** The numbers that it takes, or its own reader. */
  takes: NumberRange | ((text: string) => Reading);
  placeholder?: string;
  assumed?: boolean;
  /** Gets a number in decimal, or undefined once the box is emptied. */
  onValue(value: string | undefined): Refusal;
  buttons?: ComponentChildren;
  /** The line below. */
  children?: ComponentChildren;
}

// A long name wraps between its words, as in hidDim|Compress|Num.
export const withBreaks = (name: string): ComponentChildren =>
  name.split(/(?<=[a-z])(?=[A-Z])|(?<=[_.])/).map((word, index) => [index > 0 && <wbr />, word]);

/** A named number. Enter makes an assumed value the user's own. */
export function ValueRow(props: Props): JSX.Element {
  const { name, detail, value, takes, placeholder, assumed, onValue, buttons, children } = props;
  return (
    <div class="launch-row">
      <span class="launch-name">
        {withBreaks(name)} {detail && <span class="launch-type">{detail}</span>}
      </span>
      <DraftInput
        class={assumed ? 'launch-value assumed' : 'launch-value'}
        label={name}
        title={assumed ? t('Assumed. Type the real value, or press Enter if this is it.') : undefined}
        value={value}
        placeholder={placeholder}
        owners={files.value}
        confirms={assumed}
        read={typeof takes === 'function' ? takes : (text) => readNumber(text, takes)}
        apply={(text) => onValue(text || undefined)}
        onFocus={(event) => event.currentTarget.select()}
      />
      <span class="launch-buttons">{buttons}</span>
      {children && <span class="launch-below muted">{children}</span>}
    </div>
  );
}
