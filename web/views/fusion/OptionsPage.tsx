import type { JSX } from 'preact';
import { Button, showError, Field, FileButton, type FusionOptions, type InputFile } from '../../kit';
import { navigate, openSample, plainOptions, readText, receiveFiles, samples, Segmented, t } from '../../kit';
import { useRequest } from '../../kit';
import { canFuse, drawQueues, openKernelNames } from './opening';
import { OptionTable } from './OptionTable';
import { OptionText, SaveVendorJson, vendorJson } from './OptionText';
import { pageChip, pageNames, pageOptions } from './state';
import type { Written } from './types';

const change = (changes: Written): void => {
  pageOptions.value = { ...pageOptions.value, ...changes };
};

async function loadOptions([file]: InputFile[]): Promise<void> {
  change({ options: await readText(file), path: undefined });
}

async function addKernels(files: InputFile[]): Promise<void> {
  if (await receiveFiles(files, { joins: true })) navigate('superkernel');
}

function Queues({ canDraw }: { canDraw: boolean }): JSX.Element {
  const subject = canFuse();
  const sample = samples.find(({ name }) => name === 'fused');
  const draw = (): unknown => drawQueues({ path: undefined, ...pageOptions.value }).catch(showError);
  return (
    <section class="card stack" aria-label={t('Kernels')}>
      <h2>{t('Kernels')}</h2>
      <p class="muted">
        {t("To see the queues, open two or more kernels, a fused kernel's JSON, or sk_task_queue.json.")}
      </p>
      <div class="row wrap">
        {subject && (
          <Button kind="primary" disabled={!canDraw} onClick={draw}>
            {t('Draw the queues')}
          </Button>
        )}
        <FileButton icon="plus" onFiles={addKernels}>
          {t('Add files')}
        </FileButton>
        {sample && !subject && (
          <Button kind="quiet" onClick={() => openSample(sample)}>
            {t('Open the sample')}
          </Button>
        )}
      </div>
      <Field label={t('Further symbols to try the patterns on, one a line')}>
        <textarea
          rows={2}
          spellcheck={false}
          value={pageNames.value}
          onInput={(event) => (pageNames.value = event.currentTarget.value)}
        />
      </Field>
    </section>
  );
}

function Output({ explanation }: { explanation: FusionOptions }): JSX.Element {
  return (
    <section class="card stack" aria-label={t('Written out')}>
      <div class="row">
        <h2 class="grow">{t('Written out')}</h2>
        <SaveVendorJson explanation={explanation} />
      </div>
      <pre class="fusion-code">{explanation.text || t('All options have their defaults.')}</pre>
      {explanation.vendor_json && (
        <details>
          <summary>{t("The vendor's JSON form")}</summary>
          <pre class="fusion-code">{vendorJson(explanation)}</pre>
        </details>
      )}
    </section>
  );
}

export function OptionsPage(): JSX.Element {
  const names = [...pageNames.value.split(/[\s,]+/).filter(Boolean), ...openKernelNames()];
  const { data, error } = useRequest<FusionOptions>({
    query: 'fusion_explain',
    ...pageOptions.value,
    chip: pageChip.value,
    names,
  });
  return (
    <div class="tool">
      <div class="row wrap">
        <h1 class="grow">{t('SuperKernel options')}</h1>
        <span class="muted">{t('Chip')}</span>
        <Segmented
          label={t('Chip')}
          value={pageChip.value}
          options={plainOptions(['910B', '950'])}
          onChange={(name) => (pageChip.value = name)}
        />
      </div>
      <div class="tool-columns fusion-columns">
        <div class="stack">
          <section class="card stack" aria-label={t('As you wrote them')}>
            <div class="row">
              <h2 class="grow">{t('As you wrote them')}</h2>
              <FileButton kind="quiet" icon="upload" onFiles={loadOptions}>
                {t('From a file')}
              </FileButton>
            </div>
            <OptionText
              written={pageOptions.value}
              explanation={data}
              error={error?.message}
              rows={5}
              onChange={change}
            />
          </section>
          <Queues canDraw={!error} />
          {data && !error && <Output explanation={data} />}
        </div>
        {data && (
          <section class="card" aria-label={t('What they come to')}>
            <OptionTable
              explanation={data}
              isStale={Boolean(error)}
              onWrite={(options) => change({ options, path: data.path })}
            />
          </section>
        )}
      </div>
    </div>
  );
}
