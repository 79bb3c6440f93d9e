// From the line that the runtime logs for a failed AI Core to the instruction.
import { signal } from '@preact/signals';
import type { JSX } from 'preact';
import { activeTab, Button, Dialog, engine, Field, notify, onPagePaste, report, select, showError, t } from '../../kit';
import { baseName, type LocatedError } from './types';

const isAsking = signal(false);
const draft = signal('');
const problem = signal<string | undefined>(undefined);

function describe({ function: name, offset, frames, method, doubts }: LocatedError): string {
  const frame = frames.find((candidate) => candidate.is_charged);
  const place = `${name}+${offset}`;
  const heading = frame
    ? t('The error is at {place}, from line {line} of {file}.', { place, line: frame.line, file: baseName(frame.path) })
    : t('The error is at {place}.', { place });
  return [heading, method, ...doubts].join('\n');
}

async function jumpToError(text: string): Promise<void> {
  const found = await engine.request<LocatedError>({ query: 'locate_error', text });
  select({ address: found.address });
  if (activeTab.peek() !== 'source' || found.frames.length === 0) activeTab.value = 'code';
  notify(describe(found), found.doubts.length > 0 ? 'warning' : 'info');
}

/** An error line pasted anywhere but into a field needs no dialog. */
export function watchPastes(): void {
  onPagePaste((text) => {
    if (report.peek()?.source_lines && /pc\s+start|fixedPCOffset/i.test(text)) jumpToError(text).catch(showError);
  });
}

function submit(event: Event): void {
  event.preventDefault();
  jumpToError(draft.peek()).then(
    () => (isAsking.value = false),
    (error: Error) => (problem.value = error.message),
  );
}

function edit({ currentTarget }: JSX.TargetedEvent<HTMLTextAreaElement>): void {
  draft.value = currentTarget.value;
  problem.value = undefined;
}

export function LocateError(): JSX.Element {
  const hint = t('Paste the line with "pc start" and "current", and the lines after it if you have them.');
  return (
    <>
      <Button icon="warning" onClick={() => (isAsking.value = true)}>
        {t('Find an error')}
      </Button>
      {isAsking.value && (
        <Dialog title={t('Find the instruction of an AI Core error')} onClose={() => (isAsking.value = false)}>
          <form class="stack" onSubmit={submit}>
            <Field label={t('Error line')} hint={hint} error={problem.value}>
              <textarea class="mono" rows={7} autofocus spellcheck={false} value={draft.value} onInput={edit} />
            </Field>
            <Button kind="primary" type="submit">
              {t('Go to the instruction')}
            </Button>
          </form>
        </Dialog>
      )}
    </>
  );
}
