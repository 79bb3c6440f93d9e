import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button, decodeText, Dialog, FileButton, setup, t, useRequest } from '../../kit';
import { edit, editsOf } from './editing';

const EXAMPLE = `BEGIN_TILING_DATA_DEF(TilingData)
  TILING_DATA_FIELD_DEF(uint32_t, totalLength);
  TILING_DATA_FIELD_DEF(uint32_t, tileNum);
END_TILING_DATA_DEF;`;

export function StructDialog({ onClose }: { onClose(): void }): JSX.Element {
  const [text, setText] = useState(editsOf(setup.peek()).struct ?? '');
  const [refusal, setRefusal] = useState<string>();
  const box = useRef<HTMLTextAreaElement>(null);
  const isEmpty = !text.trim();
  const { data, error } = useRequest<{ bytes: number; fields: unknown[] }>(
    isEmpty ? undefined : { query: 'tiling_struct', text },
  );
  useEffect(() => box.current?.focus(), []);
  const change = (next: string): void => {
    setText(next);
    setRefusal(undefined);
  };
  const apply = async (): Promise<void> => {
    const message = await edit({ struct: isEmpty ? undefined : text, struct_name: undefined });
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
        {problem ?? (data && t('Fields: {count}. Bytes: {bytes}.', { count: data.fields.length, bytes: data.bytes }))}
      </p>
      <div class="row">
        <FileButton icon="file" onFiles={(read) => change(read.map(({ bytes }) => decodeText(bytes)).join('\n'))}>
          {t('Open a header')}
        </FileButton>
        <span class="grow" />
        <Button kind="primary" onClick={() => void apply()}>
          {t('Use this struct')}
        </Button>
      </div>
    </Dialog>
  );
}
