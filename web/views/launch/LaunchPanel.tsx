import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Await, Button, chooseSubject, download, FileButton, fileStem, inTurn, type InputFile } from '../../kit';
import { engine, RANGES, type Report, Select, setup, showError, t, useRequest } from '../../kit';
import { TensorMaps } from '../tensors/TensorMaps';
import { Branches } from './Branches';
import { ChipChoice } from './ChipChoice';
import { edit, editsOf, setField, tell, tryChange } from './editing';
import { FieldButtons, Fields, Matmul } from './Fields';
import { Status } from './Status';
import { StructDialog } from './StructDialog';
import { Tensors } from './Tensors';
import type { LaunchAnswer } from './types';
import { ValueRow } from './ValueRow';

// Past the engine's limit, which then names the cause.
const MAX_TILING_BYTES_SENT = 1 << 17;

function takeTiling([{ path, bytes }]: InputFile[]): void {
  const tiling = Array.from(bytes.subarray(0, MAX_TILING_BYTES_SENT), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
  tell(edit({ tiling, tiling_name: path, values: undefined, matmul: undefined }));
}

function Target({ report, answer: { kernels, launch } }: { report: Report; answer: LaunchAnswer }): JSX.Element {
  const { blocks } = editsOf(setup.value);
  return (
    <>
      {kernels.length > 1 && !report.host && (
        <div class="launch-choice">
          <span>{t('Kernel')}</span>
          <Select
            label={t('Kernel')}
            value={report.subject.id}
            options={kernels.map(({ subject, title, tiling_key: key }) => ({
              value: subject,
              label: key === undefined ? title : t('Tiling key {key}: {title}', { key, title }),
            }))}
            onChange={(subject) => void chooseSubject(subject)}
          />
        </div>
      )}
      {!report.host && <ChipChoice chip={report.run?.chip} isAssumed={!launch.chip} family={report.code?.family} />}
      <ValueRow
        name={t('Blocks')}
        value={String(blocks ?? launch.blocks)}
        takes={RANGES.blocks}
        assumed={launch.blocks_assumed}
        onValue={(text) => setField('blocks', text)}
        buttons={<FieldButtons field="blocks" name={t('Blocks')} isEdited={blocks !== undefined} sweeps />}
      />
    </>
  );
}

async function saveLaunch(title: string): Promise<void> {
  // The click may have left a box, whose value is then on its way.
  const { launch } = await inTurn(() => engine.request<LaunchAnswer>({ query: 'launch' }));
  download(`${fileStem(title)}.launch.json`, `${JSON.stringify(launch, null, 2)}\n`, 'application/json');
}

function Sources({ answer: { takes_tiling }, title }: { answer: LaunchAnswer; title: string }): JSX.Element {
  const [isPasting, setPasting] = useState(false);
  const { struct } = editsOf(setup.value);
  return (
    <div class="launch-sources">
      {takes_tiling && (
        <>
          <Button onClick={() => setPasting(true)}>{struct ? t('Edit struct') : t('Paste struct')}</Button>
          <FileButton title={t('Open a file of tiling data')} onFiles={takeTiling}>
            tiling.bin
          </FileButton>
        </>
      )}
      <Button
        icon="download"
        title={t('Save this launch as a file')}
        onClick={() => saveLaunch(title).catch(showError)}
      >
        {t('Save')}
      </Button>
      {setup.value.edits !== undefined && (
        <Button
          kind="quiet"
          icon="undo"
          label={t('Take back all edits')}
          onClick={() => tell(tryChange(() => ({ edits: undefined })))}
        />
      )}
      {isPasting && <StructDialog onClose={() => setPasting(false)} />}
    </div>
  );
}

function Buffers({ buffers }: Pick<LaunchAnswer, 'buffers'>): JSX.Element {
  const names = (use: 'read' | 'written'): string =>
    buffers
      .filter((buffer) => buffer[use])
      .map(({ name }) => name)
      .join(', ');
  return (
    <div class="muted small">
      {names('read') && <p>{t('Reads {buffers}', { buffers: names('read') })}</p>}
      {names('written') && <p>{t('Writes {buffers}', { buffers: names('written') })}</p>}
    </div>
  );
}

function Editor({ report }: { report: Report }): JSX.Element {
  const loaded = useRequest<LaunchAnswer>({ query: 'launch' });
  return (
    <Await loaded={loaded}>
      {(answer) => (
        <div class="launch">
          {answer.launch.partial && <Status report={report} answer={answer} />}
          <Sources answer={answer} title={report.subject.title} />
          <Target report={report} answer={answer} />
          {answer.matmul && <Matmul shape={answer.matmul} isStale={loaded.loading} />}
          <Fields fields={answer.fields} isStale={loaded.loading} />
          {report.run && <Branches run={report.run} launch={answer.launch} />}
          {'host' in report ? (
            <Buffers buffers={answer.buffers} />
          ) : (
            <Tensors answer={answer} isStale={loaded.loading} />
          )}
          <TensorMaps report={report} />
        </div>
      )}
    </Await>
  );
}

export function LaunchPanel({ report }: { report: Report }): JSX.Element {
  return <Editor key={report.subject.id} report={report} />;
}
