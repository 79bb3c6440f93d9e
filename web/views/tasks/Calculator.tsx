// The cycles of one tile operation.
import type { JSX } from 'preact';
import { Await, BasisBadge, Field, formatCycles, Notice, plainOptions, Select, t, useRequest } from '../../kit';
import { pageState } from '../../kit';
import type { TileCost } from './types';

const form = pageState(
  'tasks.calculator',
  {
    op: 'ADD',
    dtype: 'FP32',
    shapes: '64x128; 64x128; 64x128',
    arch: 'A2A3',
    entry: 'PostSimulate',
    platform: 'ASCEND_910B2',
  },
  'tile-op',
);

function Result({ cost }: { cost: TileCost }): JSX.Element {
  if (cost.cycles === undefined) return <Notice tone="error">{cost.message}</Notice>;
  const { warnings = [], quirks = [] } = cost;
  return (
    <>
      <p class="row wrap" role="status">
        <strong class="tasks-cost" data-testid="tile-cycles">
          {formatCycles(cost.cycles)}
        </strong>
        <BasisBadge basis="modelled" />
        <span class="muted">
          {cost.formula === 'fitted' ? t('by the fit for this opcode') : t('by the generic formula')}
          {cost.pipe !== 'UNKNOWN' && ` · ${cost.pipe}`}
        </span>
      </p>
      <p class="muted small">{t('Operands: {shapes}', { shapes: cost.operands.join(', ') })}</p>
      {cost.pipe === 'UNKNOWN' && <Notice>{t('PyPTO’s simulator has no pipe for this opcode.')}</Notice>}
      {[...warnings, ...quirks.map(({ message }) => message)].map((message) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
    </>
  );
}

/** `frame` is its class: "pad" in a tab, and "card" on its own page. */
export function Calculator({ frame }: { frame: 'pad' | 'card' }): JSX.Element {
  const known = useRequest<{ ops: string[]; dtypes: string[]; entries: string[] }>({ query: 'tile_ops' }).data;
  const cost = useRequest<TileCost>({
    query: 'tile_op_cycles',
    name: t('Tile op'),
    ...form.value,
    op: form.value.op.trim(),
    platform: form.value.platform.trim(),
  });
  type Key = keyof typeof form.value;
  const set = (key: Key, value: string): void => void (form.value = { ...form.value, [key]: value });
  const text = (key: Key, list?: string): JSX.Element => (
    <input
      class={`tasks-${key}`}
      value={form.value[key]}
      list={list}
      spellcheck={false}
      onInput={(event) => set(key, event.currentTarget.value)}
    />
  );
  const choice = (key: Key, label: string, values = [form.value[key]]): JSX.Element => (
    <Field label={label}>
      <Select
        label={label}
        value={form.value[key]}
        options={plainOptions(values)}
        onChange={(value) => set(key, value)}
      />
    </Field>
  );
  return (
    <div class={`${frame} stack`}>
      <div class="tasks-calculator">
        <Field label={t('Opcode')}>{text('op', 'tile-opcodes')}</Field>
        {choice('dtype', t('Data type'), known?.dtypes)}
        <Field label={t('Shapes, inputs first')}>{text('shapes')}</Field>
        {choice('entry', t('Entry point'), known?.entries)}
        {form.value.entry === 'GetCyclesForPass' ? (
          <Field label={t('Platform')}>{text('platform')}</Field>
        ) : (
          choice('arch', t('Architecture'), ['A2A3', 'A5'])
        )}
      </div>
      <datalist id="tile-opcodes">
        {known?.ops.map((op) => (
          <option key={op} value={op} />
        ))}
      </datalist>
      <Await loaded={cost}>{(answer) => <Result cost={answer} />}</Await>
    </div>
  );
}

export function CalculatorPage(): JSX.Element {
  return (
    <div class="tool narrow">
      <h1>{t('Tile-op calculator')}</h1>
      <p class="muted">
        {t(
          'The cycles that PyPTO’s cost model gives one tile operation, with a warning where one of its quirks distorts them.',
        )}
      </p>
      <Calculator frame="card" />
    </div>
  );
}
