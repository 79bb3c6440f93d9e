// The type, shape and role of each buffer, by which the views name places in it.
import type { JSX } from 'preact';
import { type Edits, files, plainOptions, Select, setup, ShapeInput, t } from '../../kit';
import { edit, editsOf, type Refusal, tell } from './editing';
import type { LaunchAnswer, LaunchBuffer } from './types';

type TensorEdit = NonNullable<NonNullable<Edits['tensors']>[string]>;

/** An undefined member takes its edit back. */
function editTensor(name: string, change: TensorEdit): Refusal {
  return edit(({ tensors }) => ({ tensors: { ...tensors, [name]: { ...tensors?.[name], ...change } } }));
}

/** A shape that was given as text waits for the engine to read it. */
function withEdit(buffer: LaunchBuffer, change: TensorEdit | undefined): LaunchBuffer {
  const { shape, ...rest } = { ...buffer, ...change };
  return { ...rest, shape: typeof shape === 'string' ? buffer.shape : shape };
}

function usageOf({ read, written }: LaunchBuffer): string | undefined {
  if (read) return written ? t('read, written') : t('read');
  return written ? t('written') : undefined;
}

function TensorRow({ buffer, dtypes }: { buffer: LaunchBuffer; dtypes: string[] }): JSX.Element {
  const { name, dtype, shape, role } = buffer;
  const roles = { input: t('input'), output: t('output'), inout: t('input and output'), workspace: t('workspace') };
  return (
    <div class="launch-tensor">
      <span class="launch-name">
        {name} <span class="muted small">{usageOf(buffer)}</span>
      </span>
      <ShapeInput
        class="launch-value"
        label={t('Shape of {name}', { name })}
        placeholder={t('Shape')}
        value={shape}
        owners={files.value}
        apply={(sizes) => editTensor(name, { shape: sizes })}
        onFocus={(event) => event.currentTarget.select()}
      />
      <Select
        label={t('Role of {name}', { name })}
        value={role ?? ''}
        options={[
          { value: '', label: t('Role') },
          ...Object.entries(roles).map(([value, label]) => ({ value, label })),
        ]}
        onChange={(value) => tell(editTensor(name, { role: (value || undefined) as TensorEdit['role'] }))}
      />
      <Select
        label={t('Type of {name}', { name })}
        value={dtype ?? ''}
        options={[{ value: '', label: t('Type') }, ...plainOptions(dtypes)]}
        onChange={(value) => tell(editTensor(name, { dtype: value || undefined }))}
      />
      {shape && !dtype && <span class="launch-below muted">{t('Choose its type too.')}</span>}
    </div>
  );
}

/** `isStale`: the answer is from before the last edit. */
export function Tensors({ answer, isStale }: { answer: LaunchAnswer; isStale: boolean }): JSX.Element | null {
  const buffers = answer.buffers.filter(({ is_tiling }) => !is_tiling);
  const edited = isStale ? editsOf(setup.value).tensors : undefined;
  if (buffers.length === 0) return null;
  return (
    <div class="launch-group" role="group" aria-label={t('Tensors')}>
      <h3>{t('Tensors')}</h3>
      {buffers.map((buffer) => (
        <TensorRow key={buffer.name} buffer={withEdit(buffer, edited?.[buffer.name])} dtypes={answer.dtypes} />
      ))}
      <p class="muted small">
        {t('With a type and a shape, places are named by index, as in y[3, 0:2048]. The fields do not follow them.')}
      </p>
    </div>
  );
}
