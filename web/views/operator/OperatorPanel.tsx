import type { JSX } from 'preact';
import { Await, Button, chooseSubject, download, engine, Facts, fileStem, formatBytes, inTurn } from '../../kit';
import { type Report, Select, setup, showError, t, useRequest, withShortHashes } from '../../kit';
import { ChipChoice } from '../launch/ChipChoice';
import { Attributes } from './Attributes';
import { takeBackAll } from './editing';
import { Hunt } from './Hunt';
import { Overrides } from './Overrides';
import { Ports } from './Ports';
import { Refusal } from './Refusal';
import type { OperatorAnswer } from './types';

async function saveShapes(): Promise<void> {
  // The click may have left a box, whose value is then on its way.
  const { name, launch } = await inTurn(() => engine.request<OperatorAnswer>({ query: 'operator' }));
  download(`${fileStem(name)}.shapes.json`, `${JSON.stringify(launch, null, 2)}\n`, 'application/json');
}

function Heading({ answer: { name, operators }, report }: { answer: OperatorAnswer; report: Report }): JSX.Element {
  return (
    <div class="operator-heading">
      {operators.length > 1 ? (
        <Select
          label={t('Operator')}
          value={report.subject.id}
          options={operators.map(({ subject, name: label }) => ({ value: subject, label }))}
          onChange={(subject) => void chooseSubject(subject)}
        />
      ) : (
        <strong class="clip grow" title={name}>
          {name}
        </strong>
      )}
      {setup.value.shapes !== undefined && (
        <Button kind="quiet" icon="undo" label={t('Take back all shapes')} onClick={takeBackAll} />
      )}
      <Button
        kind="quiet"
        icon="download"
        label={t('Save the shapes and attributes as a launch file')}
        onClick={() => saveShapes().catch(showError)}
      />
    </div>
  );
}

function Answer({ host, wasRun }: { host: NonNullable<Report['host']>; wasRun: boolean }): JSX.Element {
  const { tiling_key: key, kernel, blocks, workspace, log, refusal } = host;
  return (
    <div class="launch-group" role="group" aria-label={t('The tiling function gives')}>
      <h3>{t('The tiling function gives')}</h3>
      {refusal && <p class="operator-note operator-log tone-warning">{refusal}</p>}
      {refusal && wasRun && (
        <p class="muted small">{t('The result shown is of a kernel on assumed arguments, and not of these shapes.')}</p>
      )}
      <Facts
        rows={[
          [t('Tiling key'), key],
          [t('Kernel function'), kernel && <span title={kernel}>{withShortHashes(kernel)}</span>],
          [t('Blocks'), blocks],
          [t('Workspace'), workspace === undefined ? undefined : formatBytes(workspace)],
          [
            t('Tiling data'),
            !wasRun && host.tiling_hex ? <span class="operator-log mono">{host.tiling_hex}</span> : undefined,
          ],
        ]}
      />
      {log && (
        <details class="small">
          <summary>{t('What it logged')}</summary>
          <p class="operator-log mono" tabIndex={0}>
            {log}
          </p>
        </details>
      )}
    </div>
  );
}

function Editor({ report }: { report: Report }): JSX.Element {
  const loaded = useRequest<OperatorAnswer>({ query: 'operator' });
  return (
    <Await loaded={loaded}>
      {(answer) => (
        <div class="launch operator">
          <Heading answer={answer} report={report} />
          <ChipChoice chip={answer.chip} isAssumed={!answer.launch.chip} />
          <Refusal />
          <Ports side="inputs" title={t('Inputs')} ports={answer.inputs} />
          <Attributes attributes={answer.attrs} />
          <Ports side="outputs" title={t('Outputs')} ports={answer.outputs} />
          <Overrides />
          <Hunt />
          {report.host && <Answer host={report.host} wasRun={!!report.run} />}
        </div>
      )}
    </Await>
  );
}

export function OperatorPanel({ report }: { report: Report }): JSX.Element {
  return <Editor key={report.subject.id} report={report} />;
}
