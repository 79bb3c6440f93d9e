import { Fragment, type JSX } from 'preact';
import { active, Button, DraftInput, plainOptions, Select, t } from '../../kit';
import { withBreaks } from '../launch/ValueRow';
import { entryOf, placeOf, setAttribute, typedShapes } from './editing';
import { Refusal } from './Refusal';
import { READERS, textOf, valueOf } from './typed-values';
import type { Attribute } from './types';

function Value({ attribute: { name, type, value, is_assumed: isAssumed } }: { attribute: Attribute }): JSX.Element {
  const [text, read] = [textOf(value, type), READERS[type]];
  const set = (reading: string): Promise<void> => setAttribute(name, reading ? valueOf(reading, type) : undefined);
  if (type === 'bool') {
    const assumed = isAssumed ? [{ value: '', label: t('{value} (assumed)', { value: text }) }] : [];
    const options = [...assumed, ...plainOptions(['false', 'true'])];
    return <Select label={name} value={isAssumed ? '' : text} options={options} onChange={set} />;
  }
  if (!read) return <span class="mono">{text}</span>;
  return (
    <DraftInput
      class={isAssumed ? 'operator-box assumed' : 'operator-box'}
      label={name}
      title={isAssumed ? t('Assumed. Type the real value, or press Enter if this is it.') : undefined}
      value={text}
      owners={[active.value?.id]}
      confirms={isAssumed}
      read={read}
      apply={set}
      onFocus={(event) => event.currentTarget.select()}
    />
  );
}

function AttributeRow({ attribute }: { attribute: Attribute }): JSX.Element {
  const { name, type } = attribute;
  const typed = entryOf(typedShapes().attrs, name);
  const shown = typed === undefined ? attribute : { ...attribute, value: typed, is_assumed: false };
  return (
    <div class="operator-row operator-attribute">
      <span class="operator-name">
        {withBreaks(name)} <span class="launch-type">{type}</span>{' '}
        {shown.is_assumed && <span class="muted small">{t('assumed')}</span>}
      </span>
      <span class="launch-buttons">
        {typed !== undefined && (
          <Button
            kind="quiet"
            icon="undo"
            label={t('Take back {name}', { name })}
            tabIndex={-1}
            onClick={() => setAttribute(name, undefined)}
          />
        )}
      </span>
      <Value attribute={shown} />
    </div>
  );
}

export function Attributes({ attributes }: { attributes: Attribute[] }): JSX.Element | null {
  if (attributes.length === 0) return null;
  return (
    <div class="launch-group" role="group" aria-label={t('Attributes')}>
      <h3>{t('Attributes')}</h3>
      {attributes.map((attribute) => (
        <Fragment key={attribute.name}>
          <AttributeRow attribute={attribute} />
          <Refusal place={placeOf('attrs', attribute.name)} />
        </Fragment>
      ))}
    </div>
  );
}
