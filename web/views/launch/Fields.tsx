// The numbers of the launch, each with what it decides.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, RANGES, report, SearchInput, setup, showInCode, t } from '../../kit';
import { edit, editsOf, type Refusal, setField, showSweep, tell } from './editing';
import { readField } from './field-types';
import type { LaunchAnswer, LaunchField } from './types';
import { ValueRow } from './ValueRow';

const FEW_FIELDS = 12;

export function CodeLink({ address }: { address: string }): JSX.Element {
  // Out of the tab order, so that Tab goes from value to value.
  return (
    <Button kind="link" tabIndex={-1} onClick={() => showInCode({ address })}>
      {address}
    </Button>
  );
}

export function FieldButtons(props: { field: string; name: string; isEdited: boolean; sweeps: boolean }): JSX.Element {
  const { field, name } = props;
  return (
    <>
      {props.sweeps && report.value?.run?.cycles !== undefined && (
        <Button
          kind="quiet"
          icon="chart"
          label={t('Sweep {name}', { name })}
          tabIndex={-1}
          onClick={() => showSweep(field)}
        />
      )}
      {props.isEdited && (
        <Button
          kind="quiet"
          icon="undo"
          label={t('Take back {name}', { name })}
          tabIndex={-1}
          onClick={() => tell(setField(field, undefined))}
        />
      )}
    </>
  );
}

function FieldRow({ field, isStale }: { field: LaunchField; isStale: boolean }): JSX.Element {
  const { place, name, type, value, decides, assumed, used, matters } = field;
  const edited = editsOf(setup.value).values?.[place];
  return (
    <ValueRow
      name={name}
      detail={type}
      value={isStale ? String(edited ?? value) : value}
      takes={(text) => readField(text, field)}
      assumed={assumed && used}
      onValue={(text) => setField(place, text)}
      buttons={<FieldButtons field={place} name={name} isEdited={edited !== undefined} sweeps={matters} />}
    >
      {decides
        .split(/(0x[0-9a-f]+)/)
        .map((part, index) => (index % 2 ? <CodeLink key={index} address={part} /> : part))}
    </ValueRow>
  );
}

export function Matmul({
  shape,
  isStale,
}: {
  shape: NonNullable<LaunchAnswer['matmul']>;
  isStale: boolean;
}): JSX.Element {
  const edited = editsOf(setup.value).matmul?.match(/\d+|\?/g);
  const valueOf = (index: number): string => (isStale && Number(edited?.[index]) ? edited![index] : shape[index].value);
  const set = (index: number, text: string | undefined): Refusal =>
    edit(({ matmul }) => {
      const sizes = matmul?.split('x') ?? ['?', '?', '?'];
      return { matmul: sizes.map((size, other) => (other === index ? (text ?? '?') : size)).join('x') };
    });
  return (
    <div class="launch-group" role="group" aria-label={t('Matrix product')}>
      <h3>{t('Matrix product')}</h3>
      {['M', 'N', 'K'].map((name, index) => (
        <ValueRow
          key={name}
          name={name}
          value={valueOf(index)}
          takes={RANGES.matmulSize}
          assumed={shape[index].assumed}
          onValue={(text) => set(index, text)}
        />
      ))}
      <p class="muted small">
        {t('These three fill TCubeTiling, spread over the blocks. The vendor’s own tiling may be faster.')}
      </p>
    </div>
  );
}

/** `isStale`: the fields are from before the last edit. */
export function Fields({ fields, isStale }: { fields: LaunchField[]; isStale: boolean }): JSX.Element | null {
  const [filter, setFilter] = useState('');
  const [showsAll, setShowsAll] = useState(false);
  const values = editsOf(setup.value).values;
  const isLong = fields.length > FEW_FIELDS;
  const wanted = filter.trim().toLowerCase();
  const isShown = ({ name, place, decides, used }: LaunchField): boolean =>
    wanted
      ? `${name} ${place} ${decides}`.toLowerCase().includes(wanted)
      : !isLong || showsAll || (values && place in values) || used;
  const shown = fields.filter(isShown);
  const count = fields.length - shown.length;
  if (fields.length === 0) return null;
  return (
    <div class="launch-group" role="group" aria-label={t('Fields')}>
      {isLong && (
        <SearchInput
          label={t('Find a field')}
          placeholder={t('Find among {count} fields', { count: fields.length })}
          value={filter}
          onChange={setFilter}
        />
      )}
      {shown.map((field) => (
        <FieldRow key={field.place} field={field} isStale={isStale} />
      ))}
      {wanted && shown.length === 0 && <p class="muted small">{t('Nothing matches.')}</p>}
      {!wanted && (count > 0 || showsAll) && (
        <Button kind="link" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? t('Show fewer fields') : t('Show all {count} fields', { count: fields.length })}
        </Button>
      )}
    </div>
  );
}
