import type { JSX } from 'preact';
import { Button, download, FileButton, type InputFile, Notice, report, Select } from '../../kit';
import { Sentences, t, useRequest } from '../../kit';
import { BuffersTab } from '../buffers/BuffersTab';
import { Buffers } from './Buffers';
import { Calls } from './Calls';
import { MemoryBudget } from './MemoryBudget';
import { readPlan } from './opening';
import { chip, compilerMessage, EXAMPLE_PLAN, plan } from './state';
import type { Budget, Catalogue, Plan } from './types';
import { Variables } from './Variables';

const wholePlan = (): Plan & { chip: string } => ({ chip: chip.value, ...plan.value });

async function loadPlan([file]: InputFile[]): Promise<void> {
  ({ chip: chip.value, ...plan.value } = await readPlan(file));
}

function toneOf({ fits, certain }: Budget): 'success' | 'warning' | 'error' {
  if (!fits) return 'error';
  return certain ? 'success' : 'warning';
}

function CompilerMessage({ isPlanValid }: { isPlanValid: boolean }): JSX.Element {
  const message = compilerMessage.value;
  const compared = isPlanValid ? wholePlan() : { chip: chip.value };
  const { data, error } = useRequest<Budget>(
    message.trim() ? { query: 'buffer_plan', plan: compared, message } : undefined,
  );
  return (
    <section class="card stack" aria-label={t("A compiler's overflow message")}>
      <h2>{t("A compiler's overflow message")}</h2>
      <textarea
        rows={2}
        aria-label={t('Paste the message')}
        aria-invalid={Boolean(error)}
        spellcheck={false}
        placeholder="ub overflow, requires 3072000 bits while 1572864 bits available"
        value={message}
        onInput={(event) => (compilerMessage.value = event.currentTarget.value)}
      />
      {error ? (
        <Notice tone="error">{error.message}</Notice>
      ) : (
        data?.message && <Sentences sentences={data.message.explanation} />
      )}
    </section>
  );
}

function ApiReserve(): JSX.Element {
  return (
    <Select
      label={t("The top 8 KiB of a 910B's UB")}
      value={String(plan.value.api_reserve)}
      options={[
        { value: 'undefined', label: t('Top 8 KiB: reserved if a call uses it') },
        { value: 'true', label: t('Top 8 KiB: always reserved') },
        { value: 'false', label: t('Top 8 KiB: never reserved') },
      ]}
      onChange={(choice) =>
        (plan.value = { ...plan.value, api_reserve: choice === 'undefined' ? undefined : choice === 'true' })
      }
    />
  );
}

function RealBuffers(): JSX.Element | null {
  const open = report.value;
  if (!open?.buffers?.length) return null;
  return (
    <section class="card stack" aria-label={t('The real buffers')}>
      <h2 class="clip">{t('What {kernel} really uses', { kernel: open.subject.title })}</h2>
      <div class="tiling-real">
        <BuffersTab report={open} />
      </div>
    </section>
  );
}

export function Planner({ catalogue }: { catalogue: Catalogue }): JSX.Element {
  const { data: budget, error } = useRequest<Budget>({ query: 'buffer_plan', plan: wholePlan() });
  const current = error ? undefined : budget;
  const save = (): void => download('plan.json', `${JSON.stringify(wholePlan(), undefined, 2)}\n`, 'application/json');
  return (
    <div class="tool-columns tiling-planner">
      <div class="stack">
        <Variables budget={current} />
        <Buffers catalogue={catalogue} />
        <Calls catalogue={catalogue} budget={current} />
        <CompilerMessage isPlanValid={!error} />
        <div class="row wrap">
          <Button icon="download" onClick={save}>
            {t('Save the plan')}
          </Button>
          <FileButton icon="upload" onFiles={loadPlan}>
            {t('Load a plan')}
          </FileButton>
          <Button kind="quiet" onClick={() => (plan.value = EXAMPLE_PLAN)}>
            {t('Start again')}
          </Button>
        </div>
      </div>
      <div class="stack tiling-results">
        <div class="tiling-verdict" data-testid="plan-verdict">
          {error ? (
            <Notice tone="error">{error.message}</Notice>
          ) : (
            budget && <Notice tone={toneOf(budget)}>{budget.verdict}</Notice>
          )}
        </div>
        {budget && (
          <section class={error ? 'card tiling-budget tiling-stale' : 'card tiling-budget'} aria-label={t('Budget')}>
            {budget.memories.map((memory) => (
              <MemoryBudget key={memory.name} memory={memory} />
            ))}
            {budget.notes.length > 0 && <Sentences sentences={budget.notes} />}
            {chip.value.includes('910') && (
              <div>
                <ApiReserve />
              </div>
            )}
          </section>
        )}
        <RealBuffers />
      </div>
    </div>
  );
}
