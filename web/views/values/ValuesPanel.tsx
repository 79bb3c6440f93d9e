// What each buffer starts with and should end with, and whether it does.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { analysis, Button, download, engine, FileButton, fileStem, formatCount, Notice, NumberInput } from '../../kit';
import { type Report, Select, setup, showError, showInCode, t, useRequest } from '../../kit';
import { tell, tryChange } from '../launch/editing';
import type { LaunchAnswer } from '../launch/types';
import { TensorMap } from '../tensors/TensorMap';
import type { Port, Side } from './binding';
import { type Given, giveTensors, portsOf, withGiven } from './giving';
import { Steps } from './Steps';
import type { Check } from './types';
import './values.css';

// No path starts so.
const RANDOM = '/random';

async function saveTensor(name: string): Promise<void> {
  const { columns } = await engine.request<{ columns: Record<'npy_header' | 'elements', Uint8Array> }>({
    query: 'tensor',
    name,
  });
  download(`${fileStem(name)}.npy`, new Blob([columns.npy_header, columns.elements] as BlobPart[]));
}

function choiceOf(given: Given | undefined): string {
  const first = Array.isArray(given) ? given[0] : given;
  return typeof first === 'object' ? (first.file ?? RANDOM) : (first ?? '');
}

function Choice({ side, name }: { side: Side; name: string }): JSX.Element {
  const chosen = choiceOf(setup.value.data?.[side]?.[name]);
  const arrays = (analysis.value?.contents.files ?? []).filter(
    ({ kind, path }) => kind === 'npy' || path === chosen || (kind === 'unknown' && /^[^/]*\.(bin|npy)$/i.test(path)),
  );
  const plain =
    side === 'expect'
      ? [{ value: '', label: t('Not compared') }]
      : [
          { value: '', label: t('Zeros') },
          { value: RANDOM, label: t('Random') },
        ];
  const choose = (value: string): void =>
    tell(tryChange(({ data }) => ({ data: withGiven(data, side, name, value === RANDOM ? {} : value || undefined) })));
  return (
    <Select
      label={side === 'expect' ? t('Expected of {name}', { name }) : t('Input of {name}', { name })}
      value={chosen}
      options={[...plain, ...arrays.map(({ path }) => ({ value: path, label: path }))]}
      onChange={choose}
    />
  );
}

function PortRows({ port: { name, isRead, isWritten }, report }: { port: Port; report: Report }): JSX.Element {
  const { data } = setup.value;
  const isSaved = report.values?.is_complete && report.values.tensors.some((each) => each.name === name);
  return (
    <>
      {(isRead || data?.inputs?.[name]) && (
        <div class="values-port">
          <span class="mono clip">{name}</span>
          <span class="muted small">{t('starts as')}</span>
          <Choice side="inputs" name={name} />
        </div>
      )}
      {(isWritten || data?.expect?.[name]) && (
        <div class="values-port">
          <span class="mono clip">{name}</span>
          <span class="muted small">{t('should be')}</span>
          <Choice side="expect" name={name} />
          {isSaved && (
            <Button
              kind="quiet"
              icon="download"
              label={t('Save {name} as .npy', { name })}
              onClick={() => void saveTensor(name).catch(showError)}
            />
          )}
        </div>
      )}
    </>
  );
}

function Tolerance({ name, used }: { name: 'rtol' | 'atol'; used: number }): JSX.Element {
  return (
    <label class="row small mono">
      {name}
      <NumberInput
        label={name}
        step="any"
        placeholder={used ? used.toExponential() : '0'}
        value={setup.value.data?.[name]}
        onChange={(value) => tell(tryChange(({ data }) => ({ data: { ...data, [name]: value } })))}
      />
    </label>
  );
}

function Outcome({ check, report }: { check: Check; report: Report }): JSX.Element {
  const { name, wrong, different, worst, pattern = [] } = check;
  const [showsMap, setShowsMap] = useState(false);
  const counts = { name, wrong: formatCount(wrong), count: formatCount(check.elements) };
  const offset = report.findings.find(({ rule, tensor }) => rule === 'wrong-values' && tensor?.name === name)?.tensor
    ?.offset;
  if (wrong === 0)
    return (
      <Notice tone="success">
        {different > 0
          ? t('All {count} elements of {name} are within the tolerance.', counts)
          : t('All {count} elements of {name} are as expected.', counts)}
      </Notice>
    );
  return (
    <>
      <Notice tone="error">
        <strong>{t('{wrong} of the {count} elements of {name} are wrong.', counts)}</strong>{' '}
        {[t('At worst, {text}.', { text: worst?.text ?? '' }), ...pattern].join(' ')}{' '}
        {report.tensors && (
          <Button kind="link" aria-expanded={showsMap} onClick={() => setShowsMap(!showsMap)}>
            {t('Show where and why')}
          </Button>
        )}
      </Notice>
      {showsMap && <TensorMap key={offset} name={name} offset={offset} columns={32} rows={8} />}
    </>
  );
}

function Results({ report }: { report: Report }): JSX.Element {
  const { values } = report;
  if (!values)
    return (
      <p class="muted small">{t('Drop .npy files that are named after the buffers, and the kernel runs on them.')}</p>
    );
  return (
    <>
      {!values.is_complete && <Notice tone="warning">{t('The kernel does not end, so nothing is compared.')}</Notice>}
      {values.expected.map((check) => (
        <Outcome key={check.name} check={check} report={report} />
      ))}
      {values.expected.length > 0 && (
        <div class="row wrap">
          <Tolerance name="rtol" used={values.expected[0].rtol} />
          <Tolerance name="atol" used={values.expected[0].atol} />
        </div>
      )}
      {values.non_finite.map((trail) => (
        <details key={trail.sentence}>
          <summary class="small">{trail.sentence}</summary>
          <Steps trail={trail} />
        </details>
      ))}
      {values.rests_on.map(({ id, sentence, address }) => (
        <p key={id} class="muted small">
          {sentence}{' '}
          <Button kind="link" class="mono" title={t('Show in the code')} onClick={() => showInCode({ address })}>
            {address}
          </Button>
        </p>
      ))}
    </>
  );
}

export function ValuesPanel({ report }: { report: Report }): JSX.Element {
  const launch = useRequest<LaunchAnswer>(report.host ? undefined : { query: 'launch' }).data;
  return (
    <div class="stack values-panel" role="group" aria-label={t('Inputs and expected outputs')}>
      <Results report={report} />
      <div>
        {portsOf(report, launch).map((port) => (
          <PortRows key={port.name} port={port} report={report} />
        ))}
      </div>
      <FileButton icon="plus" onFiles={giveTensors}>
        {t('Add tensor files')}
      </FileButton>
    </div>
  );
}
