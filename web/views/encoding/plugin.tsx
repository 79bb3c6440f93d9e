import type { JSX } from 'preact';
import { Field, MAIN, type Plugin, Popover, Select, selection, t, viewState } from '../../kit';
import { Encoding } from './Encoding';

const CHIPS = ['910B', '950', '310B', '310P'];
const CONTEXTS = ['main', 'simd', 'simt'];
const CHIP_NAMES: Record<string, string> = {
  '910B': 'Ascend910B3',
  '950': 'Ascend950PR_9599',
  '310B': 'Ascend310B1',
  '310P': 'Ascend310P3',
};

const asked = viewState('encoding.word', { word: '0x85401008', chip: CHIP_NAMES['910B'], context: 'main' });

function EncodingPage(): JSX.Element {
  const { word, chip, context } = asked.value;
  const change = (changes: Partial<typeof asked.value>): void => void (asked.value = { ...asked.value, ...changes });
  return (
    <div class="encoding-page stack">
      <h1>{t('Encoding inspector')}</h1>
      <div class="row wrap">
        <Field label={t('Word, in hexadecimal')}>
          <input
            class="mono"
            size={36}
            spellcheck={false}
            value={word}
            onInput={(event) => change({ word: event.currentTarget.value })}
          />
        </Field>
        <Field label={t('Chip')}>
          <Select
            label={t('Chip')}
            value={chip}
            options={CHIPS.map((label) => ({ value: CHIP_NAMES[label], label }))}
            onChange={(next) => change({ chip: next })}
          />
        </Field>
        <Field label={t('Kind of code')}>
          <Select
            label={t('Kind of code')}
            value={context}
            options={CONTEXTS.map((value) => ({ value, label: value }))}
            onChange={(next) => change({ context: next })}
          />
        </Field>
      </div>
      <div class="card">
        <Encoding word={word} chip={chip} context={context} />
      </div>
    </div>
  );
}

function EncodingTool(): JSX.Element {
  const { address } = selection.value;
  return (
    <Popover title={t('Encoding')} width={560} button={{ kind: 'quiet', children: t('Encoding') }}>
      {() => (
        <div class="stack">
          {address ? <Encoding address={address} slot={MAIN} /> : <p>{t('Select an instruction to see its bits.')}</p>}
          <a href="#/encoding">{t('Inspect any word')}</a>
        </div>
      )}
    </Popover>
  );
}

export default {
  pages: [{ route: 'encoding', unlisted: true, title: () => t('Encoding inspector'), View: EncodingPage }],
  codeTools: [{ View: EncodingTool }],
} satisfies Plugin;
