// The dialog in which an error log is pasted, and the buttons that open it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Dialog, Facts, Field, messageOf, Notice, t } from '../../kit';
import { answer, draft, isAsking, locateError, showsKernel } from './error-log';
import type { LoggedError } from './types';

function ErrorFacts({ error }: { error: LoggedError }): JSX.Element {
  return (
    <div class="stack source-error">
      <Facts
        rows={[
          [t('Place'), <strong key="place">{error.place}</strong>],
          [t('Cause'), error.cause],
          [t('Core'), error.reported_by],
          [t('How it was found'), error.method],
        ]}
      />
      {error.doubts.length > 0 && <Notice tone="warning">{error.doubts.join('\n')}</Notice>}
    </div>
  );
}

function Answer(): JSX.Element | null {
  if (!answer.value) return null;
  const { others, unlisted } = answer.value;
  return (
    <section class="stack" aria-label={t('What the log says')}>
      {[answer.value, ...others].map((error, index) => (
        <ErrorFacts key={index} error={error} />
      ))}
      {unlisted && <p class="muted">{unlisted}</p>}
      {!showsKernel() && (
        <p class="muted">{t('For the instruction and its source line, open the kernel and choose "Find an error".')}</p>
      )}
    </section>
  );
}

function LogForm(): JSX.Element {
  const [problem, setProblem] = useState<string>();
  const submit = (event: Event): void => {
    event.preventDefault();
    locateError(draft.peek()).catch((error) => setProblem(messageOf(error)));
  };
  const edit = ({ currentTarget }: JSX.TargetedEvent<HTMLTextAreaElement>): void => {
    draft.value = currentTarget.value;
    answer.value = undefined;
    setProblem(undefined);
  };
  const hint = t('Paste the line with "pc start" and "current", and the lines after it if you have them.');
  return (
    <form class="stack" onSubmit={submit}>
      <Field label={t('Error line')} hint={hint} error={problem}>
        <textarea class="mono" rows={7} autofocus spellcheck={false} value={draft.value} onInput={edit} />
      </Field>
      <Button kind="primary" type="submit">
        {showsKernel() ? t('Go to the instruction') : t('Read the log')}
      </Button>
    </form>
  );
}

export function ErrorDialog(): JSX.Element | null {
  if (!isAsking.value) return null;
  return (
    <Dialog title={t('Find the instruction of an AI Core error')} onClose={() => (isAsking.value = false)}>
      <LogForm />
      <Answer />
    </Dialog>
  );
}

export function LocateError(): JSX.Element {
  return (
    <Button icon="warning" onClick={() => (isAsking.value = true)}>
      {t('Find an error')}
    </Button>
  );
}

export function ErrorLogSection(): JSX.Element {
  return (
    <section class="stack">
      <h2>{t('Did a kernel fail on the board?')}</h2>
      <div class="row">
        <span class="grow muted">{t('Its log gives the cause and the place, even without the kernel.')}</span>
        <LocateError />
      </div>
    </section>
  );
}
