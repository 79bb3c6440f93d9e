import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Analysis } from '../engine/client';
import type { InputFile } from '../engine/messages';
import { formatBytes, formatCount } from '../lib/format';
import { t } from '../lib/i18n';
import { closeDocument, removeFile, setEncoding } from '../state/commands';
import { active } from '../state/workspace';
import { Button, Select } from '../ui/controls';
import { Badge } from '../ui/display';
import { FileButton } from '../ui/FileButton';
import { Popover } from '../ui/floating';
import { takeFiles } from './DropTarget';

const FILES_AT_A_TIME = 200;

const ENCODINGS = [
  { value: '', label: 'UTF-8' },
  { value: 'gb18030', label: 'GB18030' },
  { value: 'big5', label: 'Big5' },
];
const KINDS_WITHOUT_TEXT = ['kernel', 'host'];

function FileList({ analysis }: { analysis: Analysis }): JSX.Element {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  const kinds = new Map(analysis.contents.files.map(({ path, kind }) => [path, kind]));
  const beside = new Set(active.value?.build.beside);
  const ownFirst = [...analysis.files].sort((a, b) => Number(beside.has(a)) - Number(beside.has(b)));
  const row = (file: InputFile): JSX.Element => (
    <li key={file.path} class="row">
      <span class="clip grow" title={file.path}>
        {file.path}
      </span>
      {!KINDS_WITHOUT_TEXT.includes(kinds.get(file.path) ?? '') && (
        <Select
          label={t('Encoding of {path}', { path: file.path })}
          value={file.encoding ?? ''}
          options={ENCODINGS}
          onChange={(encoding) => void setEncoding(file, encoding || undefined)}
        />
      )}
      <Badge>{kinds.get(file.path)}</Badge>
      <span class="muted small">{formatBytes(file.bytes.length)}</span>
      <Button
        kind="quiet"
        icon="close"
        label={t('Remove {path}', { path: file.path })}
        onClick={() => removeFile(file)}
      />
    </li>
  );
  return (
    <>
      <ul class="file-list">{ownFirst.slice(0, shown).map(row)}</ul>
      <div class="row">
        <FileButton icon="plus" onFiles={(files) => takeFiles(files, true)}>
          {t('Add files')}
        </FileButton>
        {shown < analysis.files.length && (
          <Button onClick={() => setShown(shown + FILES_AT_A_TIME)}>{t('Show more')}</Button>
        )}
        <span class="grow" />
        <Button onClick={() => closeDocument(active.peek()!.id)}>{t('Close this document')}</Button>
      </div>
    </>
  );
}

export function OpenFiles({ analysis }: { analysis: Analysis }): JSX.Element {
  const count = analysis.files.length;
  const children = count === 1 ? t('1 file') : t('{count} files', { count: formatCount(count) });
  return (
    <Popover
      title={t('Files of this document')}
      width={560}
      button={{ kind: 'quiet', icon: 'file', class: 'muted-button', children }}
    >
      {() => <FileList analysis={analysis} />}
    </Popover>
  );
}
