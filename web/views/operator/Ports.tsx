// The inputs or the outputs, each with its tensors.
import type { JSX } from 'preact';
import { active, Button, DraftInput, plainOptions, Select, ShapeInput, t } from '../../kit';
import { withBreaks } from '../launch/ValueRow';
import { chooseDtype, changeTensor, changeTensors, placeOf, refused, typedShapes, typedTensors } from './editing';
import { Refusal } from './Refusal';
import { readContents, textOf, valueOf } from './typed-values';
import type { GivenTensor, Port, PortTensor, Side } from './types';

interface PortProps {
  side: Side;
  port: Port;
}

interface TensorProps extends PortProps {
  index: number;
  typed: GivenTensor;
}

const NOT_YET_THERE: PortTensor = { source: 'assumed' };

function Contents(props: { name: string; tensor: GivenTensor; set(changes: GivenTensor): Promise<void> }): JSX.Element {
  const { values, dtype = '' } = props.tensor;
  return (
    <div class="operator-contents">
      <span class="muted small">{t('Contents')}</span>
      <DraftInput
        class="operator-box"
        label={t('Contents of {name}', { name: props.name })}
        title={t('Needed only if the tiling function reads them.')}
        placeholder="[1, 2, …]"
        value={textOf(values, dtype)}
        owners={[active.value?.id]}
        read={(text) => readContents(text, dtype)}
        apply={(text) => props.set({ values: text ? (valueOf(text, dtype) as GivenTensor['values']) : undefined })}
      />
    </div>
  );
}

function originOf(side: Side, source: PortTensor['source']): string | undefined {
  if (source === 'assumed') return t('assumed');
  if (source === 'inferred') return t('inferred');
  return side === 'outputs' ? t('fixed') : undefined;
}

function hintOf(side: Side, source: PortTensor['source']): string | undefined {
  if (source === 'assumed') return t('Assumed. Type the real value, or press Enter if this is it.');
  if (source === 'inferred') return t('From the operator’s InferShape function. Type another if that is wrong.');
  return side === 'outputs' ? t('This shape stays when the inputs change.') : undefined;
}

function TensorRow({ side, port, index, typed }: TensorProps): JSX.Element {
  const tensor = { ...(port.tensors[index] ?? NOT_YET_THERE), ...typed };
  const source = typed.shape ? 'given' : tensor.source;
  const name = port.presence === 'dynamic' ? `${port.name}#${index}` : port.name;
  const dtypes = [...new Set([...port.dtypes, tensor.dtype ?? []].flat())];
  const set = (changes: GivenTensor): Promise<void> => changeTensor(side, port, index, changes);
  const mayGo = port.presence === 'optional' ? side === 'inputs' : typedTensors(typedShapes(), side, port).length > 1;
  // Only a refusal tells of an input that the function reads without declaring so, and it does not say which.
  const mayBeRead = side === 'inputs' && refused() && tensor.dtype?.includes('int');
  const remove = (): unknown => changeTensors(side, port, (before) => before.filter((_, at) => at !== index));
  return (
    <div class="operator-row">
      <span class="operator-name">
        {withBreaks(name)}{' '}
        <span class="muted small">{[tensor.format, originOf(side, source)].filter(Boolean).join(' · ')}</span>
      </span>
      <span class="launch-buttons">
        {mayGo && <Button kind="quiet" icon="close" label={t('Leave out {name}', { name })} onClick={remove} />}
        {(typed.shape || typed.dtype) && (
          <Button
            kind="quiet"
            icon="undo"
            label={t('Take back {name}', { name })}
            tabIndex={-1}
            onClick={() => set({ shape: undefined, dtype: undefined, format: undefined })}
          />
        )}
      </span>
      <span class="operator-dtype">
        {dtypes.length > 1 ? (
          <Select
            label={t('Data type of {name}', { name })}
            value={tensor.dtype ?? dtypes[0]}
            options={plainOptions(dtypes)}
            onChange={(dtype) => void chooseDtype(side, port, index, dtype)}
          />
        ) : (
          dtypes[0]
        )}
      </span>
      <ShapeInput
        class={`operator-box ${source}`}
        label={t('Shape of {name}', { name })}
        title={hintOf(side, source)}
        value={tensor.shape}
        owners={[active.value?.id]}
        confirms={source === 'assumed'}
        apply={(shape) => set({ shape })}
        onFocus={(event) => event.currentTarget.select()}
      />
      {(tensor.reads_values || tensor.values || mayBeRead) && <Contents name={name} tensor={tensor} set={set} />}
    </div>
  );
}

function PortRows({ side, port }: PortProps): JSX.Element {
  const { name, presence } = port;
  const tensors = typedTensors(typedShapes(), side, port);
  const add = (): unknown => changeTensors(side, port, (before) => [...before, before.at(-1) ?? {}]);
  return (
    <>
      {tensors.map((typed, index) => (
        <TensorRow key={index} side={side} port={port} index={index} typed={typed} />
      ))}
      {(presence === 'dynamic' || tensors.length === 0) && (
        <Button kind="link" icon="plus" class="operator-add" onClick={add}>
          {presence === 'dynamic' ? t('Add a tensor to {name}', { name }) : t('Put in the optional {name}', { name })}
        </Button>
      )}
      <Refusal place={placeOf(side, name)} />
    </>
  );
}

export function Ports({ side, title, ports }: { side: Side; title: string; ports: Port[] }): JSX.Element | null {
  if (ports.length === 0) return null;
  return (
    <div class="launch-group" role="group" aria-label={title}>
      <h3>{title}</h3>
      {ports.map((port) => (
        <PortRows key={port.name} side={side} port={port} />
      ))}
    </div>
  );
}
