import type { JSX } from 'preact';
import { Field, MAIN, plainOptions, type Plugin, Popover, Select, selection, t, pageState } from '../../kit';
import { Encoding } from './Encoding';

const CONTEXTS = ['main', 'simd', 'simt'];
const CHIPS = [
  { value: 'Ascend910B3', label: '910B' },
  { value: 'Ascend950PR_9599', label: '950' },
  { value: 'Ascend310B1', label: '310B' },
  { value: 'Ascend310P3', label: '310P' },
];

const asked = pageState('encoding.word', { word: '0x85401008', chip: CHIPS[0].value, context: 'main' });

function EncodingPage(): JSX.Element {
  const { word, chip, context } = asked.value;
  const change = (changes: Partial<typeof asked.value>): void => void (asked.value = { ...asked.value, ...changes });
  return (
    <div class="tool narrow">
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
          <Select label={t('Chip')} value={chip} options={CHIPS} onChange={(next) => change({ chip: next })} />
        </Field>
        <Field label={t('Kind of code')}>
          <Select
            label={t('Kind of code')}
            value={context}
            options={plainOptions(CONTEXTS)}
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
          {address ? (
            <Encoding address={address} analysis={MAIN} />
          ) : (
            <p>{t('Select an instruction to see its bits.')}</p>
          )}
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
