// The ways in which a review arrives: the address bar, a saved page, a paste and a drop.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, engine, type InputFile, onPagePaste, openReview, readText, report, returned, route } from '../../kit';
import { t } from '../../kit';
import { embeddedReview } from './saved-page';

const MARK = '#review=';
const HEAD_BYTES = 8192;

export function watchForReviews(): void {
  const openAddress = (): boolean => location.hash.startsWith(MARK) && Boolean(openReview(location.hash));
  addEventListener('hashchange', openAddress);
  onPagePaste((text) => text.includes(MARK) && openReview(text));
  const embedded = embeddedReview();
  if (openAddress() || !embedded) return;
  void returned.then(() => {
    if (!report.peek() && route.peek() === '') void openReview(embedded, t('This page'));
  });
}

export async function takeReviewFile(files: readonly InputFile[]): Promise<boolean> {
  if (files.length !== 1) return false;
  const head = await readText({ ...files[0], bytes: files[0].bytes.subarray(0, HEAD_BYTES) });
  if (!head.includes(MARK)) return false;
  if ((await engine.inspect(files)).files[0]?.kind !== 'review') return false;
  await openReview(await readText(files[0]), files[0].path);
  return true;
}

export function PasteLink(): JSX.Element {
  const [text, setText] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    void openReview(text);
  };
  return (
    <section class="stack">
      <h2>{t('Were you sent a link?')}</h2>
      <form class="row" onSubmit={submit}>
        <input
          class="grow"
          aria-label={t('Link to a review')}
          placeholder={t('Paste it here. A review file can be dropped like any other.')}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <Button type="submit" disabled={text.trim() === ''}>
          {t('Open the link')}
        </Button>
      </form>
    </section>
  );
}
