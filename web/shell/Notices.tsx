// What is said across the top of the page: the latest message, and whatever waits for an answer.
import { useComputed } from '@preact/signals';
import type { JSX } from 'preact';
import { t } from '../lib/i18n';
import { notice } from '../state/notices';
import { discard, giveTo } from '../state/opening';
import { navigate, route } from '../state/view';
import { nameOfDocument, visited, workspace } from '../state/workspace';
import { Button, Select } from '../ui/controls';
import { Notice } from '../ui/display';
import type { Waiting } from '../workspace/types';
import { titleOfPage } from './DocumentList';

const QUESTIONS_SHOWN = 2;

function Message(): JSX.Element | null {
  if (!notice.value) return null;
  const { tone, text, choices } = notice.value;
  return (
    <div class="page-notice">
      <Notice tone={tone} onClose={() => (notice.value = undefined)}>
        {text}
        {choices.map(({ label, run }) => (
          <Button key={label} kind="link" onClick={run}>
            {label}
          </Button>
        ))}
      </Notice>
    </div>
  );
}

function sentenceFor({ files: [{ path }], kernel, candidates }: Waiting): string {
  if (candidates.length > 0) return t('Which kernel does {path} belong to?', { path });
  if (kernel)
    return t('{path} is a launch of {kernel}, which is not open. It waits for that kernel.', { path, kernel });
  return t('{path} cannot be analysed alone. Now drop the file that it belongs to.', { path });
}

function Question({ waiting }: { waiting: Waiting }): JSX.Element {
  const options = waiting.candidates.map((id) => ({ value: String(id), label: nameOfDocument(id) }));
  return (
    <div class="page-notice page-question">
      <Notice tone="warning">
        {sentenceFor(waiting)}
        {options.length > 0 && (
          <Select
            label={t('Kernel of {path}', { path: waiting.files[0].path })}
            value=""
            options={[{ value: '', label: t('Choose…') }, ...options]}
            onChange={(id) => id && giveTo(Number(id), waiting)}
          />
        )}
        <Button kind="link" onClick={() => discard(waiting)}>
          {t('Leave it out')}
        </Button>
      </Notice>
    </div>
  );
}

function Visit(): JSX.Element | null {
  const title = useComputed(() => visited.value && titleOfPage(visited.value)).value;
  if (!title) return null;
  return (
    <div class="page-notice page-visit">
      <Notice>
        {t('This is {title}. What you had on this page is unchanged.', { title })}
        <Button kind="link" onClick={() => navigate(route.peek(), { own: true })}>
          {t('Show my own')}
        </Button>
      </Notice>
    </div>
  );
}

export function Notices(): JSX.Element {
  const waiting = useComputed(() => workspace.value.waiting).value;
  return (
    <>
      <Message />
      {waiting.slice(-QUESTIONS_SHOWN).map((entry) => (
        <Question key={entry.files[0].path} waiting={entry} />
      ))}
      <Visit />
    </>
  );
}
