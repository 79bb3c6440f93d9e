import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, Dialog, FileButton, plainOptions, Select } from '../../kit';
import { setup, t, useRequest } from '../../kit';
import { edit, editsOf } from './editing';
import { joined } from './headers';

const EXAMPLE = `BEGIN_TILING_DATA_DEF(TilingData)
  TILING_DATA_FIELD_DEF(uint32_t, totalLength);
  TILING_DATA_FIELD_DEF(uint32_t, tileNum);
END_TILING_DATA_DEF;`;

interface Struct {
  type: string;
  note?: string;
  bytes: number;
  fields: unknown[];
}

function summaryOf({ type, note, bytes, fields }: Struct): string {
  const sizes = t('Fields: {count}. Bytes: {bytes}.', { count: fields.length, bytes });
  return note ? `${note} ${sizes}` : type ? `${type}. ${sizes}` : sizes;
}

export function StructDialog({ onClose }: { onClose(): void }): JSX.Element {
  const edits = editsOf(setup.peek());
  const [text, setText] = useState(edits.struct ?? '');
  const [picked, setPicked] = useState(edits.struct_type ?? '');
  const [refusal, setRefusal] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const isEmpty = !text.trim();
  const listed = useRequest<{ structs: string[] }>(isEmpty ? undefined : { query: 'tiling_structs', text });
  const names = listed.data?.structs ?? [];
  // The command line may have left out the namespaces.
  const type = names.find((name) => name === picked) ?? names.find((name) => name.endsWith(`::${picked}`)) ?? '';
  const { data, error } = useRequest<Struct>(
    isEmpty ? undefined : { query: 'tiling_struct', analysis: 'main', text, type },
  );
  useEffect(() => box.current?.focus(), []);
  const change = (next: string): void => {
    setText(next);
    setRefusal(undefined);
  };
  const apply = async (): Promise<void> => {
    const message = await edit({
      struct: isEmpty ? undefined : text,
      struct_type: isEmpty ? undefined : type,
      struct_name: undefined,
    });
    if (message) setRefusal(message);
    else onClose();
  };
  const problem = refusal ?? error?.message;
  return (
    <Dialog title={t('Tiling struct')} onClose={onClose}>
      <p class="muted">
        {t('Paste it as plain C or as the vendor’s macros. It gives the fields their names and types.')}
      </p>
      <textarea
        ref={box}
        rows={14}
        wrap="off"
        spellcheck={false}
        aria-label={t('Text of the struct')}
        aria-invalid={Boolean(problem)}
        placeholder={EXAMPLE}
        value={text}
        onInput={(event) => change(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && void apply()}
      />
      <p class={problem ? 'field-error' : 'muted small'} role="status">
        {problem ?? (data && summaryOf(data))}
      </p>
      {(names.length > 1 || (names.length > 0 && (problem || type))) && (
        <Select
          label={t('Which struct')}
          value={type}
          options={[{ value: '', label: t('Struct: as the header says') }, ...plainOptions(names)]}
          onChange={(name) => {
            setPicked(name);
            setRefusal(undefined);
          }}
        />
      )}
      <div class="row wrap">
        <FileButton icon="file" onFiles={async (headers) => change(await joined(headers))}>
          {t('Open a header')}
        </FileButton>
        {!isEmpty && (
          <FileButton icon="plus" onFiles={async (headers) => change(`${text}\n${await joined(headers)}`)}>
            {t('Add an include')}
          </FileButton>
        )}
        <span class="grow" />
        <Button kind="primary" onClick={() => void apply()}>
          {t('Use this struct')}
        </Button>
      </div>
    </Dialog>
  );
}
